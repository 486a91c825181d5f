// Starts a group at each linalg op that has a kernel of its own.

include "fuse/Groups.td"

def StartWindow : Rule<(where (WithRoles:$op), (isWindow $op)), (group "window", $op)>;
def StartContraction : Rule<(WithRoles:$op), (group "contraction", $op)>;
