// Which code generator runs each group. lib/Compiler/Kernels has them.

include "fuse/Groups.td"

// The parameter is how many times wider than the target's usual tile it is. A
// wider one has fewer rows, and keeps the FMA units busy when there are few.
def WideTile : Rule<(where (Group<"contraction">:$g), (hasRowsAtMost 2, $g)), (kernel "tile", 2)>;
def Tile : Rule<(Group<"contraction">), (kernel "tile", 1)>;

// No code: the result is the input's memory.
def View : Rule<(where (Group<"move">:$g), (onlyReshapes $g)), (kernel "view")>;

def VectorLoops : Rule<(oneOf (Group<"move">), (Group<"map">), (Group<"loops">)), (kernel "loops")>;
