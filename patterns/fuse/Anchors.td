// Starts a group at each op that has a kernel of its own, and is no up op.

include "IR/Lines.td"
include "fuse/Groups.td"

def StartScatter : Rule<(where (GenericOp:$op etc), (isScatter $op), (isEvaluable $op)), (group scatterKind, $op)>;
def StartWindow : Rule<(where (WithRoles:$op), (isWindow $op)), (group windowKind, $op)>;
def StartContraction : Rule<(WithRoles:$op), (group contractionKind, $op)>;
def StartLines : Rule<
  (where (OneOfThese<[Cpu_ScanOp, Cpu_SortOp, Cpu_SelectOp, Cpu_FourierOp]>:$op), (isEvaluable $op)),
  (group linesKind, $op)>;

def hasStorableTensors : Guard<"::upraise::compiler::hasStorableTensors", [aValue], "Graph/Complex.h">;
def StartReinterpret : Rule<(where (Cpu_ReinterpretOp:$op etc), (hasStorableTensors $op)),
                            (group reinterpretKind, $op)>;
