include "upraise/Rules.td"

// x / (1 + exp(-x))
def Swish : Rule<(product $x, (over (sum 1, (Math_ExpOp (Arith_NegFOp $x))))),
                 (group "swish"), Rounding>;
