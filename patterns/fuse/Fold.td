// Moves what follows a contraction into its weights, where it is computed once.

include "fuse/Groups.td"

def scalesAndShifts : Guard<"::upraise::compiler::scalesAndShifts", [aValue, aValue], "Graph/Fold.h">;
def Folded : Hook<"::upraise::compiler::buildFolded", "Graph/Fold.h">;

// (init + sum(x * w)) * a + b = (init * a + b) + sum(x * (w * a)): batch norm, a scale, a bias.
def FoldScaleAndShift : Rule<
  (where (GenericOp:$tail (anyOperand (OneOfThese<Contractions # Depthwise>:$sums))),
         (isOnlyUsedBy $sums, $tail), (scalesAndShifts $tail, $sums)),
  (Folded $sums), Rounding>;
