// Starts a group at each other op that a kernel can evaluate.

include "fuse/Groups.td"

def Generic : Fragment<(ins), (where (GenericOp:$op etc), (isEvaluable $op))>;

def StartMove : Rule<(where (Generic:$op), (isMove $op)), (group moveKind, $op)>;
def StartWidening : Rule<(where (Generic:$op), (hasEncoding $op)), (group moveKind, $op)>;
def StartReduction : Rule<(where (Generic:$op), (hasReduction $op)), (group loopsKind, $op)>;
def StartMap : Rule<(Generic:$op), (group mapKind, $op)>;

def StartSplice : Rule<
  (where (OneOfThese<[Tensor_PadOp, Tensor_ConcatOp, Tensor_InsertSliceOp]>:$op), (isEvaluable $op)),
  (group spliceKind, $op)>;
def StartView : Rule<
  (where (OneOfThese<[Tensor_ExpandShapeOp, Tensor_CollapseShapeOp, Tensor_CastOp, Tensor_ExtractSliceOp]>:$op),
         (isEvaluable $op)),
  (group moveKind, $op)>;
