// Which code generator runs each group. lib/Compiler/Kernels has them. A group with an anchor gets its
// kernel while it still holds nothing else.

include "lower/Backend.td"

def : FirstRuleWins;

class Open<GroupKind kind> : Fragment<(ins), (Up_GroupOp kind, (attr "kernel", absent), etc)>;
def Holding : Private<(ins $anchor), (Up_GroupOp contractionKind, $_, (yields $anchor))>;

// A dot step is twice as fast as f32 and reads a tenth of the bytes, so against one the image must be larger.
def Convolution : Private<(ins $x, $filter, $out),
  (structured "{Mk(h+q)(w+r)},{nkqr}->{Mnhw}", $x, $filter, $out, etc)>;
def Winograd : Rule<
  (where (oneOf (where (Holding:$sum (Convolution $x, $filter, $out)), (not (hasDotStep $sum))),
                (where (Holding:$sum (Convolution $x, $filter, $out)), (runsAtLeast "H", 24, $sum))),
         (isFloat $x), (isFloat $filter), (lessOrEqual (bitWidth $x), 32), (lessOrEqual (bitWidth $filter), 32),
         (hasType $out, "f32"), (isFixed $filter), SuitsWinograd),
  (kernel winograd), Rounding>;

// A wider tile has fewer rows, and keeps the units busy when there are few.
multiclass Tiles<int steps, list<dag> guards, Fidelity how = Exact> {
  def Wide # NAME
      : Rule<(where (Open<contractionKind>:$g), (hasRowsAtMost 2, $g), guards), (kernel tile, 2, steps), how>;
  def "" : Rule<(where (Open<contractionKind>:$g), guards), (kernel tile, 1, steps), how>;
}
defm IntegerTile : Tiles<1, [(hasDotStep $g), (isInteger $g)]>;
defm BFloat16Tile : Tiles<1, [(hasDotStep $g)], Rounding>;
def WideTile : Rule<(where (Open<contractionKind>:$g), (hasRowsAtMost 2, $g)), (kernel tile, 2, 0)>;
def Tile : Rule<(Open<contractionKind>), (kernel tile, 1, 0)>;

def Window : Rule<(Open<windowKind>), (kernel window)>;
def Rows : Rule<(Open<rowsKind>), (kernel rows)>;

def BFloat16Attention : Rule<(where (Open<attentionKind>:$g), (hasDotStep $g)), (kernel fusedAttention, 1), Rounding>;
def FusedAttention : Rule<(Open<attentionKind>), (kernel fusedAttention, 0)>;

// No code: the result is the input's memory.
def View : Rule<(where (Open<moveKind>:$g), (onlyReshapes $g)), (kernel view)>;

def VectorLoops
    : Rule<(oneOf (Open<moveKind>), (Open<mapKind>), (Open<spliceKind>), (Open<loopsKind>)), (kernel loops)>;
