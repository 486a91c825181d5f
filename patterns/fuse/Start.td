// Starts a group at each other op that a kernel can evaluate.

include "fuse/Groups.td"

def Generic : Fragment<(ins), (where (GenericOp:$op etc), (isEvaluable $op))>;

def StartMove : Rule<(where (Generic:$op), (onlyMoves $op)), (group "move", $op)>;
def StartReduction : Rule<(where (Generic:$op), (hasReduction $op)), (group "loops", $op)>;
def StartMap : Rule<(Generic:$op), (group "map", $op)>;

def StartPad : Rule<(where (Tensor_PadOp:$op etc), (isEvaluable $op)), (group "loops", $op)>;
def StartReshape : Rule<
  (where (oneOf:$op (Tensor_ExpandShapeOp etc), (Tensor_CollapseShapeOp etc)),
         (isEvaluable $op)),
  (group "move", $op)>;
