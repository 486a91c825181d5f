// Moves what follows a contraction into its bias, where it is computed once.

include "fuse/Groups.td"

def shiftsColumns : Guard<"::upraise::compiler::shiftsColumns", [aValue, aValue], "Graph/Fold.h">;
def Folded : Hook<"::upraise::compiler::buildFolded", "Graph/Fold.h">;

// (init + sum(x * w)) + b = (init + b) + sum(x * w): a bias, or the mean of a batch norm.
// A scale stays after the sum. In w it could overflow, or turn an infinite result into inf - inf.
def FoldShift : Rule<
  (where (GenericOp:$tail (anyOperand (OneOfThese<Contractions # Depthwise>:$sums))),
         (isOnlyUsedBy $sums, $tail), (shiftsColumns $tail, $sums)),
  (Folded $sums), Rounding>;
