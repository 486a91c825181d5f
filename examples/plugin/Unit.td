include "upraise/Algebra.td"

// x / sqrt(sum(x * x))
def Unit : Rule<(divf $x, (sqrt (reduce addf, (mulf $x, $x), $axes, 0))), (group "unit")>;
