include "upraise/Rules.td"

assert !ge(RuleLanguageVersion, 1), "these rules need version 1";

// a + b - min(a, b) = max(a, b)
def SumLessMin : Rule<(Arith_SubIOp (Arith_AddIOp $a, $b), (Arith_MinSIOp $a, $b)),
                      (Arith_MaxSIOp $a, $b)>;

// a % 2^n = a & (2^n - 1)
def Mask : Rule<(where (Arith_RemUIOp I32:$a, $c), (isPowerOfTwo $c), (not (equal $c, 1)),
                       (less (bitWidth $a), 64)),
                (Arith_AndIOp $a, (Arith_SubIOp $c, 1))>;

// |x * x| = x * x
def Squared : Fragment<(ins $v), (oneOf (Arith_MulFOp $v, $v), (Math_FPowIOp $v, 2))>;
let priority = 1 in
def PositiveSquare : Rule<(Math_AbsFOp (Squared $x)), (Arith_MulFOp $x, $x)>;

// x < 0 ? 0 : x
def Rectify : Rule<(SelectOp (Arith_CmpIOp "slt", $x, 0), 0, $x), (Up_ReluOp "signed", $x)>;

// x / (1 + exp(-x))
def Swish : Rule<(product $x, (over (sum 1, (Math_ExpOp (Arith_NegFOp $x))))),
                 (group "swish"), Rounding>;

def Half : Matcher<(Arith_MulFOp:$op $x, Real<"0.5">)>;
