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
                (where (Holding:$sum (Convolution $x, $filter, $out)), (usuallyRunsAtLeast "H", 24, $sum))),
         (isFloat $x), (isFloat $filter), (lessOrEqual (bitWidth $x), 32), (lessOrEqual (bitWidth $filter), 32),
         (hasType $out, "f32"), (isFixed $filter), SuitsWinograd),
  (kernel winograd), Rounding>;

// One column would leave all lanes of a tile but one idle.
def OneColumn : Rule<
  (where (Holding (GenericOp:$sum (variadic $a, $b), $_, $_, $_)), (runsAtMost "nR", 1, $sum),
         (hasType $a, "f32"), (hasType $b, "f32"), (hasType $sum, "f32")),
  (kernel product_loops)>;

// For a few rows, packing a factor that is no weight would take longer than the product. Dynamic rows may be few
// in any call. A dot step needs the packing, and pays for it sooner.
def TimesNoWeight : Private<(ins),
  (where (Holding (GenericOp:$sum (variadic $_, $b), $_, $_, $_)),
         (not (isFixed $b)), (isFloat $sum), (lessOrEqual 32, (bitWidth $sum)))>;
def Dots : Rule<
  (oneOf (where (TimesNoWeight:$g), (usuallyHasRowsAtMost 16, $g)),
         (where (TimesNoWeight:$g), (usuallyHasRowsAtMost 64, $g), (runsAtMost "R", 1, $g), (not (hasDotStep $g))),
         (where (TimesNoWeight:$g), (not (runsAtLeast "M", 0, $g)), (runsAtLeast "kn", 256, $g),
                (runsAtMost "R", 1, $g), (not (hasDotStep $g)))),
  (kernel dots)>;

// The same where each row has its own matrix. Tiny ones would leave panels mostly empty, and the rows are not worth
// sorting by very many keys.
def hasRowsPerKeyAtMost : GateGuard<[anInteger, aValue]>;
def Routed : Private<(ins $sum, $table),
  (where (Holding (GenericOp:$sum (variadic $_, $table, $_), $_, $_, $_)), (hasGate $sum), (hasType $sum, "f32"))>;
def RoutedLoops : Rule<
  (oneOf (where (Routed $sum, $table), (not (isFixed $table)), (hasRowsPerKeyAtMost 2, $sum)),
         (where (Routed $sum, $table), (runsAtMost "n", 4, $sum)),
         (where (Routed $sum, $table), (runsAtLeast "e", 4096, $sum))),
  (kernel product_loops)>;

// sum((a - y) s * (b - z) t) = s sum over the groups of (t sum((a - y)(b - z)))
def GroupedTile : Rule<(where (Open<contractionKind>:$g), (hasGroupedLevels $g)), (kernel grouped), Rounding>;

def IntegerTile : Rule<(where (Open<contractionKind>:$g), (hasDotStep $g), (isInteger $g)), (kernel tile, 1, 1)>;
def BFloat16Tile : Rule<(where (Open<contractionKind>:$g), (hasDotStep $g)), (kernel tile, 1, 1), Rounding>;
def Tile : Rule<(Open<contractionKind>), (kernel tile, 1, 0)>;

def Scatter : Rule<(Open<scatterKind>), (kernel scatter_loops)>;
// One channel would fill one lane, so the vectors run along the image.
def OneChannel : Rule<
  (where (Up_GroupOp windowKind, $_, (yields (GenericOp:$sum (variadic $a, $b), $_, $_, $_))), (runsAtMost "c", 1, $sum),
         (hasType $a, "f32"), (hasType $b, "f32"), (hasType $sum, "f32")),
  (kernel product_loops)>;
def Window : Rule<(Open<windowKind>), (kernel window)>;
def Rows : Rule<(Open<rowsKind>), (kernel rows)>;

def BFloat16Attention : Rule<(where (Open<attentionKind>:$g), (hasDotStep $g)), (kernel fusedAttention, 1), Rounding>;
def FusedAttention : Rule<(Open<attentionKind>), (kernel fusedAttention, 0)>;

// No code: the result is the input's memory.
def View : Rule<(where (Open<moveKind>:$g), (onlyReshapes $g)), (kernel view)>;
def Reinterpret : Rule<(Open<reinterpretKind>), (kernel view)>;

def VectorLoops
    : Rule<(oneOf (Open<moveKind>), (Open<mapKind>), (Open<spliceKind>), (Open<loopsKind>)), (kernel loops)>;
