// Takes work out of the loops of contractions and pools, to where it is done once.

include "fuse/Groups.td"
include "upraise/Algebra.td"

def variesByColumn : Guard<"::upraise::compiler::variesByColumn", [aValue, aValue], "Graph/Fold.h">;
def Folded : Hook<"::upraise::compiler::buildFolded", "Graph/Fold.h">;
def PooledKeys : Hook<"::upraise::compiler::buildPooledKeys", "Graph/Pools.h">;

// (init + sum(x * w)) + b = (init + b) + sum(x * w): a bias, or the mean of a batch norm.
// A scale stays after the sum. In w it could overflow, or turn an infinite result into inf - inf.
def Products : Private<(ins), (GenericOp (yields (addf $_, (mulf $_, $_))), etc)>;
def FoldShift : Rule<
  (where (structured:$tail "I,*->I", (Products:$sums), $b, $out, (oneOf (addf $sums, $b), (subf $sums, $b))),
         (hasRoles $sums), (not (hasRoles $b)), (less 16, (bitWidth $sums)), (hasSizesOf $tail, $sums),
         (isOnlyUsedBy $sums, $tail), (variesByColumn $tail, $sums)),
  (Folded $sums), Rounding>;

// A maximum of floats takes several instructions, for NaNs and the signs of zeros. One of integers takes one.
def PoolKeys : Rule<
  (where (structured:$pool Pooling, $image, $window, (Lowest:$out), (maximumf $out, $image)),
         (hasRoles $pool), (lessOrEqual 16, (bitWidth $pool)), (lessOrEqual (bitWidth $pool), 32)),
  (PooledKeys)>;
