// Which code generator runs each group. lib/Compiler/Kernels has them.

include "fuse/Groups.td"

// The parameter is the side of a tile. Larger ones multiply less, but overhang small images more.
class Winograd<int side, int image> : Rule<
  (where (Group<"contraction">:$g), (isDenseThreeByThree $g), (hasSidesAtLeast image, $g)),
  (kernel "winograd", side), Rounding>;
// Both go before any plain tile, and the larger where it fits.
let priority = 2 in def Winograd4 : Winograd<4, 12>;
let priority = 1 in def Winograd2 : Winograd<2, 4>;

// The parameter is how many times wider than the target's usual tile it is. A
// wider one has fewer rows, and keeps the FMA units busy when there are few.
def WideTile : Rule<(where (Group<"contraction">:$g), (hasRowsAtMost 2, $g)), (kernel "tile", 2)>;
def Tile : Rule<(Group<"contraction">), (kernel "tile", 1)>;

def Window : Rule<(Group<"window">), (kernel "window")>;
def Rows : Rule<(Group<"rows">), (kernel "rows")>;
def FusedAttention : Rule<(Group<"attention">), (kernel "attention")>;

// No code: the result is the input's memory.
def View : Rule<(where (Group<"move">:$g), (onlyReshapes $g)), (kernel "view")>;

def VectorLoops : Rule<(oneOf (Group<"move">), (Group<"map">), (Group<"splice">), (Group<"loops">)),
                       (kernel "loops")>;
