// Starts a group at each named linalg op that has a kernel of its own.

include "fuse/Groups.td"

def StartContraction : Rule<(where (OneOfThese<Contractions>:$op), (fitsRegisterTile $op)),
                            (group "contraction", $op)>;
def StartWindow : Rule<(where (OneOfThese<Depthwise # Pools>:$op), (slidesOverChannels $op)),
                       (group "window", $op)>;
