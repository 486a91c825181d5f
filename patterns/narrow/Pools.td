// Pools narrow numbers as they are.

#ifndef UPRAISE_PATTERNS_NARROW_POOLS_TD
#define UPRAISE_PATTERNS_NARROW_POOLS_TD

include "narrow/Roles.td"
include "narrow/Widen.td"

def poolsLevelsOf : Guard<"::upraise::compiler::poolsLevelsOf", [aValue, aValue], "Graph/Pools.h">;
def PooledLevels : Hook<"::upraise::compiler::buildPooledLevels", "Graph/Pools.h">;

// max((q - z) s) = (max(q) - z) s, for s > 0
def Image : Private<(ins $levels),
  (oneOf $levels, (where (Tensor_PadOp:$pad $levels, $_, $_, $_, $_, (yields Real<"-inf">)), (isEvaluable $pad)))>;
def PoolLevels : Rule<
  (where (structured:$pool Pooling, (Image:$image (Widened:$w)), $window, (Lowest:$out), (maximumf $out, $image)),
         (hasRoles $pool), (poolsLevelsOf $pool, $w)),
  (PooledLevels $w)>;

#endif // UPRAISE_PATTERNS_NARROW_POOLS_TD
