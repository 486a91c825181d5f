include "upraise/Algebra.td"

def Normalize : NamedOp<"normalize", (ins $x, $axes),
                        (divf $x, (sqrt (reduce addf, (mulf $x, $x), $axes, 0)))>;
