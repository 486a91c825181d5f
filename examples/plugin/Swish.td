include "upraise/Algebra.td"

// x / (1 + exp(-x))
def Swish : Rule<(product $x, (over (sum 1, (exp (negf $x))))),
                 (group "swish"), Rounding>;
