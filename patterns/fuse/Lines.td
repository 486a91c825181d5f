// Starts a group at each of the back end's own ops. Users' rules cannot name those.

include "IR/Lines.td"
include "fuse/Groups.td"

def StartLines : Rule<
  (where (OneOfThese<[Cpu_ScanOp, Cpu_SortOp, Cpu_SelectOp, Cpu_FourierOp]>:$op), (isEvaluable $op)),
  (group linesKind, $op)>;

def hasStorableTensors : Guard<"::upraise::compiler::hasStorableTensors", [aValue], "Graph/Complex.h">;
def StartReinterpret : Rule<(where (Cpu_ReinterpretOp:$op etc), (hasStorableTensors $op)),
                            (group reinterpretKind, $op)>;
