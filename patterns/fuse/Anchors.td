// Starts a group at each linalg op that has a kernel of its own.

include "fuse/Groups.td"

def StartScatter : Rule<(where (GenericOp:$op etc), (isScatter $op), (isEvaluable $op)), (group scatterKind, $op)>;
def StartWindow : Rule<(where (WithRoles:$op), (isWindow $op)), (group windowKind, $op)>;
def StartContraction : Rule<(WithRoles:$op), (group contractionKind, $op)>;
