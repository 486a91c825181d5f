// Cheaper equals of some ops. What is left is expanded by its definition.

include "upraise/Rules.td"

// Against +0 these orders are a single compare and select.
foreach row = [["propagate_nan", "nan_lhs_tie_rhs"], ["nan_any_tie_lhs", "nan_lhs_tie_lhs"],
               ["nan_any_tie_rhs", "nan_lhs_tie_rhs"], ["ignore_nan", "nan_rhs_tie_rhs"],
               ["prefer_number", "nan_rhs_tie_rhs"], ["nan_both_tie_lhs", "nan_rhs_tie_lhs"],
               ["nan_both_tie_rhs", "nan_rhs_tie_rhs"]] in
  def Relu_ # row[0] : Rule<(Up_ReluOp row[0], $x), (Up_ReluOp row[1], $x)>;

// Either zero will do, so clear the sign.
def AbsOfEitherZero : Rule<(Up_AbsOp "either_zero", $x), (Math_AbsFOp $x)>;

// Taken apart this early, its softmax gets a kernel.
def LogOfSoftmax : Rule<(Up_LogSoftmaxOp $x, $axes, (attr "log_of", "quotient")), (Math_LogOp (Up_SoftmaxOp $x, $axes))>;

// Upstream's own expansion of this op is wrong.
def ClampF : Rule<(Math_ClampFOp $x, $lo, $hi), (Arith_MaximumFOp (Arith_MinimumFOp $x, $hi), $lo)>;

// The exponent is signed, so in two bits these are negative.
class WholePower<int n> : Fragment<(ins $x), (where (Math_FPowIOp $x, n:$exponent), (less 2, (bitWidth $exponent)))>;
def Square : Rule<(oneOf (WholePower<2> $x), (Math_PowFOp $x, 2)), (Arith_MulFOp $x, $x)>;
def Cube : Rule<(WholePower<3> $x), (Arith_MulFOp (Arith_MulFOp $x, $x), $x), Rounding>;

class F32Rule<dag from, dag to> : Rule<(where from, (hasType $x, "f32")), to, Rounding>;

// gelu(x) = x * (x > 0 ? 1 - q : q), where q = Phi(-|x|) is 2 to a polynomial in |x|. That is fitted
// for the least absolute error of the result, 7e-7, and falls to -inf.
def Tail : Fragment<(ins $a), (Math_Exp2Op !foldl(
  (Math_FmaOp $a, Real<"-5.028707964e-4">, Real<"7.300679675e-3">),
  [Real<"-5.238806483e-2">, Real<"-0.4593681844">, Real<"-1.151070165">, Real<"-1">], sum, term,
  (Math_FmaOp sum, $a, term)))>;
def Reflected : Fragment<(ins $x, $q), (SelectOp (Arith_CmpFOp "ogt", $x, 0), (Arith_SubFOp 1, $q), $q)>;
let ulps = 16 in
def FastGelu : F32Rule<(Up_GeluOp "erf", $x), (Arith_MulFOp $x, (Reflected $x, (Tail (Math_AbsFOp $x))))>;

// x/2 * (1 + tanh(u)) = x / (1 + 2^(-2 log2(e) u))
def FastTanhGelu : F32Rule<(Up_GeluOp "tanh", $x),
  (Arith_DivFOp $x, (Arith_AddFOp (Math_Exp2Op (Arith_MulFOp $x,
    (Math_FmaOp (Arith_MulFOp $x, $x), Real<"-0.1029432396">, Real<"-2.302208198">))), 1))>;

// clamp(x + 3, 0, 6) / 6 = clamp(x / 6 + 1/2, 0, 1), with no division
def UnitRamp : Fragment<(ins $x), (Up_ClampOp "nan_lhs_tie_rhs", "nan_lhs_tie_rhs", "upper",
                                   (Arith_MulFOp (Arith_AddFOp $x, 3), Real<"0.16666667">), 0, 1)>;
def FastHardsigmoid : F32Rule<(Up_HardsigmoidOp $x), (UnitRamp $x)>;
def FastHardswish : F32Rule<(Up_HardswishOp $x), (Arith_MulFOp $x, (UnitRamp $x))>;

// Upstream has no lowering for it.
def IsInf : Rule<(Math_IsInfOp $x), (Arith_CmpFOp "oeq", (Math_AbsFOp $x), Real<"inf">)>;
