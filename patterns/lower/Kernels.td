// Which code generator runs each group. lib/Compiler/Kernels has them. A group with an anchor gets its
// kernel while it still holds nothing else.

include "fuse/Groups.td"
include "upraise/Forms.td"

def : FirstRuleWins;

class Open<string kind> : Fragment<(ins), (Up_GroupOp kind, (attr "kernel", absent), etc)>;
def Holding : Private<(ins $anchor), (Up_GroupOp "contraction", $_, (yields $anchor))>;

// A dot step is twice as fast as f32 and reads a tenth of the bytes, so against one the image must be larger.
def Convolution : Private<(ins $x, $filter, $out),
  (structured "{Mk(h+q)(w+r)},{nkqr}->{Mnhw}", $x, $filter, $out, etc)>;
def Winograd : Rule<
  (where (oneOf (where (Holding:$sum (Convolution $x, $filter, $out)), (not (hasDotStep $sum))),
                (where (Holding:$sum (Convolution $x, $filter, $out)), (runsAtLeast "H", 24, $sum))),
         (isFloat $x), (isFloat $filter), (lessOrEqual (bitWidth $x), 32), (lessOrEqual (bitWidth $filter), 32),
         (hasType $out, "f32"), (isFixed $filter), SuitsWinograd),
  (kernel "winograd"), Rounding>;

// The first parameter is how many times wider than the target's usual tile it is. A wider one has fewer rows, and
// keeps the units busy when there are few. The second allows a dot step. One on floats flushes subnormal numbers.
multiclass Tiles<int steps, list<dag> guards, Fidelity how = Exact> {
  def Wide # NAME : Rule<(where (Open<"contraction">:$g), (hasRowsAtMost 2, $g), guards), (kernel "tile", 2, steps), how>;
  def "" : Rule<(where (Open<"contraction">:$g), guards), (kernel "tile", 1, steps), how>;
}
defm IntegerTile : Tiles<1, [(hasDotStep $g), (isInteger $g)]>;
defm BFloat16Tile : Tiles<1, [(hasDotStep $g)], Rounding>;
def WideTile : Rule<(where (Open<"contraction">:$g), (hasRowsAtMost 2, $g)), (kernel "tile", 2, 0)>;
def Tile : Rule<(Open<"contraction">), (kernel "tile", 1, 0)>;

def Window : Rule<(Open<"window">), (kernel "window")>;
def Rows : Rule<(Open<"rows">), (kernel "rows")>;

// The parameter allows a dot step.
def BFloat16Attention : Rule<(where (Open<"attention">:$g), (hasDotStep $g)), (kernel "attention", 1), Rounding>;
def FusedAttention : Rule<(Open<"attention">), (kernel "attention", 0)>;

// No code: the result is the input's memory.
def View : Rule<(where (Open<"move">:$g), (onlyReshapes $g)), (kernel "view")>;

def VectorLoops : Rule<(oneOf (Open<"move">), (Open<"map">), (Open<"splice">), (Open<"loops">)), (kernel "loops")>;
