// Cheaper equals of some ops. What is left is expanded by its definition.

include "Orders.td"

// Against +0 these orders are a single compare and select.
foreach row = [["propagate_nan", "nan_lhs_tie_rhs"], ["nan_any_tie_lhs", "nan_lhs_tie_lhs"],
               ["nan_any_tie_rhs", "nan_lhs_tie_rhs"], ["ignore_nan", "nan_rhs_tie_rhs"],
               ["prefer_number", "nan_rhs_tie_rhs"], ["nan_both_tie_lhs", "nan_rhs_tie_lhs"],
               ["nan_both_tie_rhs", "nan_rhs_tie_rhs"]] in
  def Relu_ # row[0] : Rule<(relu row[0], $x), (relu row[1], $x)>;

// Either zero will do, so clear the sign.
def AbsOfEitherZero : Rule<(abs "either_zero", $x), (absf $x)>;

// Taken apart this early, its softmax gets a kernel.
def SplitLogOfSoftmax : Rule<(log_softmax $x, $axes, (attr "log_of", "quotient")), (log (softmax $x, $axes))>;

// Upstream's own expansion of this op is wrong.
def ClampF : Rule<(Math_ClampFOp $x, $lo, $hi), (maximumf (minimumf $x, $hi), $lo)>;

// The exponent is signed, so in two bits these are negative.
class WholePower<int n> : Private<(ins $x), (where (fpowi $x, n:$exponent), (less 2, (bitWidth $exponent)))>;
def Square : Rule<(oneOf (WholePower<2> $x), (powf $x, 2)), (mulf $x, $x)>;
def Cube : Rule<(WholePower<3> $x), (mulf (mulf $x, $x), $x), Rounding>;

class F32Rule<dag from, dag to> : Rule<(where from, (hasType $x, "f32")), to, Rounding>;

// gelu(x) = x * (x > 0 ? 1 - q : q), where q = Phi(-|x|) is 2 to a polynomial in |x|. That is fitted
// for the least absolute error of the result, 7e-7, and falls to -inf.
def Tail : Private<(ins $a),
  (exp2 (fma (fma (fma (fma (fma $a, Real<"-5.028707964e-4">, Real<"7.300679675e-3">), $a, Real<"-5.238806483e-2">),
                       $a, Real<"-0.4593681844">), $a, Real<"-1.151070165">), $a, -1))>;
def Reflected : Private<(ins $x, $q), (select (ogt $x, 0), (subf 1, $q), $q)>;
let ulps = 16 in
def FastGelu : F32Rule<(gelu "erf", $x), (mulf $x, (Reflected $x, (Tail (absf $x))))>;

// x/2 * (1 + tanh(u)) = x / (1 + 2^(-2 log2(e) u))
def FastTanhGelu : F32Rule<(gelu "tanh", $x),
  (divf $x, (addf (exp2 (mulf $x,
    (fma (mulf $x, $x), Real<"-0.1029432396">, Real<"-2.302208198">))), 1))>;

// clamp(x + 3, 0, 6) / 6 = clamp(x / 6 + 1/2, 0, 1), with no division
def UnitRamp : Private<(ins $x), (clamp "nan_lhs_tie_rhs", "nan_lhs_tie_rhs", "upper",
                                   (mulf (addf $x, 3), Real<"0.16666667">), 0, 1)>;
def FastHardsigmoid : F32Rule<(Up_HardsigmoidOp $x), (UnitRamp $x)>;
def FastHardswish : F32Rule<(Up_HardswishOp $x), (mulf $x, (UnitRamp $x))>;

// On 16 bits these are defined through f32, so they get the rules above too.
class OnSixteenBits<dag narrow, dag wide> : Rule<(where narrow, (equal (bitWidth $x), 16)), (truncf wide)>;
defvar SixteenBitsInF32 = (extf $x, (typeOf F32));
def WideGelu : OnSixteenBits<(gelu $approximation, $x), (gelu $approximation, SixteenBitsInF32)>;
def WideHardsigmoid : OnSixteenBits<(Up_HardsigmoidOp $x), (Up_HardsigmoidOp SixteenBitsInF32)>;
def WideHardswish : OnSixteenBits<(Up_HardswishOp $x), (Up_HardswishOp SixteenBitsInF32)>;

// max(-min(least, 0), max(largest, 0)) is the largest |x|, with which a row is quantized. Without their signs, floats
// are in the order of their bits, and a NaN is above all others.
defvar Extremes = (maximumf (negf (minimumf (reduce minimumf, $x, $row, Real<"inf">), 0)),
                            (relu "propagate_nan", (reduce maximumf, $x, $row, Real<"-inf">)));
def LargestMagnitude : Rule<(element (where Extremes, (hasType $x, "f32"))),
                            (bitcast (reduce maxsi, (bitcast (absf $x), (typeOf I32)), $row, 0))>;

// The lower bound of an unsigned level takes a NaN to zero, with no test of its own.
class UnsignedLevel<string nan, dag zero> {
  dag of = (Up_QuantizeOp "unsigned", $scaling, $rounding, nan, $x, $scale, zero, (variadic));
}
def NanToLowestLevel : Rule<UnsignedLevel<"zero", (variadic $zero)>.of,
                            UnsignedLevel<"lowest", (variadic $zero)>.of>;
def NoZeroPoint : Rule<UnsignedLevel<"lowest", (variadic 0)>.of, UnsignedLevel<"lowest", (variadic)>.of>;

// Upstream has no lowering for it.
def IsInf : Rule<(Math_IsInfOp $x), (oeq (absf $x), Real<"inf">)>;

// The first extreme is at the least position that holds the extreme. Both passes are plain reductions, so they run on
// vectors. Where no element beats the start, the unsigned least is -1, and the position is 0. It is an i64,
// so an op with other positions is left to its definition.
def FirstWhere : Private<(ins $holds, $axis),
  (maxsi (reduce minui, (select $holds, (index_cast (index $axis), (typeOf I64)), -1), $axis, -1), 0)>;
multiclass FirstExtreme<Op named, Op ofFloats, Op ofIntegers> {
  defvar best = (reduce ofFloats, $x, $axis, $start);
  // The other orders may give the other zero.
  def OfFloats : Rule<
    (oneOf (named "propagate_nan", "first_nan", $x, $start, $axis),
           (where (named:$op $order, "first_nan", (Given<OwnKeepingNan> $order, $x), $start, $axis),
                  (isResultUnused $op, 0))),
    (results best, (FirstWhere (select (uno $x, $x), (ord $start, $start), (andi (oeq $x, best), (une $x, $start))),
                               $axis))>;
  defvar whole = (reduce ofIntegers, $x, $axis, $start);
  def OfIntegers : Rule<(named "signed", "first", $x, $start, $axis),
                        (results whole, (FirstWhere (andi (eq $x, whole), (ne $x, $start)), $axis))>;
}
defm FirstMaximum : FirstExtreme<Up_ArgMaxOp, maximumf, maxsi>;
defm FirstMinimum : FirstExtreme<Up_ArgMinOp, minimumf, minsi>;
