// Real functions of one element.

include "lower/define/Wide.td"

// The op `named`, with the fragment `curve` computed in the wide type.
class DefineCurve<Op named, Fragment curve> : Rule<(named $x), (Arith_TruncFOp (curve (Wide $x)))>;

// max(x, 0) + min(x, 0) * slope, where a zero keeps its sign
def DefineLeakyRelu : Rule<(Up_LeakyReluOp $x, $slope),
  (Arith_TruncFOp (Arith_AddFOp (Up_ReluOp "nan_lhs_tie_lhs", (Wide $x)),
                                (Arith_MulFOp (Up_MinOp "nan_lhs_tie_lhs", (Wide $x), 0), (WideLike $slope, $x))))>;

// x > 0 ? x : (exp(x) - 1) * alpha
def Rectified : Fragment<(ins $x, $below), (SelectOp (Arith_CmpFOp "ogt", $x, 0), $x, $below)>;
def DefineElu : Rule<(Up_EluOp $x, $alpha),
  (Arith_TruncFOp (Rectified (Wide $x), (Arith_MulFOp (Math_ExpM1Op (Wide $x)), (WideLike $alpha, $x))))>;

// numerator / (1 + exp(-x))
def Logistic : Fragment<(ins $numerator, $x),
  (Arith_DivFOp $numerator, (Arith_AddFOp (Math_ExpOp (Arith_NegFOp $x)), 1))>;
def DefineSigmoid : DefineCurve<Up_SigmoidOp, Fragment<(ins $x), (Logistic 1, $x)>>;
def DefineSilu : DefineCurve<Up_SiluOp, Fragment<(ins $x), (Logistic $x, $x)>>;

// clamp(x + 3, 0, 6) / 6
def Ramp : Fragment<(ins $x),
  (Arith_DivFOp (Up_ClampOp "nan_lhs_tie_rhs", "nan_lhs_tie_rhs", "upper", (Arith_AddFOp $x, 3), 0, 6), 6)>;
def DefineHardsigmoid : DefineCurve<Up_HardsigmoidOp, Ramp>;
def DefineHardswish : DefineCurve<Up_HardswishOp, Fragment<(ins $x), (Arith_MulFOp $x, (Ramp $x))>>;

// With pieces, a select chooses the side of the bend.
foreach test = ["gt", "ge"] in {
  def DefineLeakyRelu_ # test : Rule<(Up_LeakyReluOp $x, $slope, (attr "pieces", test)),
    (Arith_TruncFOp (SelectOp (Arith_CmpFOp "u" # test, (Wide $x), 0), (Wide $x),
                              (Arith_MulFOp (Wide $x), (WideLike $slope, $x))))>;
  def DefineHardswish_ # test : Rule<(Up_HardswishOp $x, (attr "pieces", test)),
    (Arith_TruncFOp (SelectOp (Arith_CmpFOp "u" # test, (Wide $x), -3), (Arith_MulFOp (Wide $x), (Ramp (Wide $x))), 0))>;
}

// The same op, on a number in the place of a NaN.
foreach row = [["zero", "0"], ["lowest", "-inf"], ["highest", "inf"]] in {
  defvar nan = (attr "nan", row[0]);
  defvar pieces = (attr "pieces", $pieces);
  defvar number = (SelectOp (Arith_CmpFOp "uno", $x, $x), Real<row[1]>, $x);
  def DefineLeakyRelu_ # row[0]
      : Rule<(Up_LeakyReluOp $x, $slope, nan, pieces), (Up_LeakyReluOp number, $slope, pieces)>;
  def DefineElu_ # row[0] : Rule<(Up_EluOp $x, $alpha, nan), (Up_EluOp number, $alpha)>;
  def DefineHardsigmoid_ # row[0] : Rule<(Up_HardsigmoidOp $x, nan), (Up_HardsigmoidOp number)>;
  def DefineHardswish_ # row[0] : Rule<(Up_HardswishOp $x, nan, pieces), (Up_HardswishOp number, pieces)>;
}

// log(1 + exp(x)) = max(x, 0) + log(1 + exp(-|x|)), which cannot overflow
def Smooth : Fragment<(ins $x),
  (Arith_AddFOp (Up_ReluOp "nan_lhs_tie_rhs", $x), (Math_Log1pOp (Math_ExpOp (Arith_NegFOp (Math_AbsFOp $x)))))>;
def Overflowing : Fragment<(ins $x), (Math_Log1pOp (Math_ExpOp $x))>;
class CurveBelow<Fragment curve> : Fragment<(ins $x, $beta, $threshold),
  (SelectOp (Arith_CmpFOp "ogt", (Arith_MulFOp $x, $beta), $threshold), $x,
            (Arith_DivFOp (curve (Arith_MulFOp $x, $beta)), $beta))>;
class DefineSoftplusBy<string shift, Fragment curve> : Rule<(Up_SoftplusOp $x, $beta, $threshold, (attr "shift", shift)),
  (Arith_TruncFOp (CurveBelow<curve> (Wide $x), (WideLike $beta, $x), (WideLike $threshold, $x)))>;
def DefineSoftplus : DefineSoftplusBy<"maximum", Smooth>;
def DefineUnshiftedSoftplus : DefineSoftplusBy<"none", Overflowing>;
def DefineMish : DefineCurve<Up_MishOp, Fragment<(ins $x), (Arith_MulFOp $x, (Math_TanhOp (Smooth $x)))>>;

// x/2 * (1 + curve)
def Gated : Fragment<(ins $x, $curve),
                     (Arith_MulFOp (Arith_MulFOp $x, Real<"0.5">), (Arith_AddFOp $curve, 1))>;
def ErfGelu : Fragment<(ins $x), (Gated $x, (Math_ErfOp (Arith_MulFOp $x, Real<"0.7071067811865476">)))>;
def Cubic : Fragment<(ins $x),
  (Arith_AddFOp $x, (Arith_MulFOp (Arith_MulFOp (Arith_MulFOp $x, $x), $x), Real<"0.044715">))>;
def TanhGelu : Fragment<(ins $x),
  (Gated $x, (Math_TanhOp (Arith_MulFOp (Cubic $x), Real<"0.7978845608028654">)))>;
def SigmoidGelu : Fragment<(ins $x),
  (Arith_DivFOp $x, (Arith_AddFOp (Math_ExpOp (Arith_MulFOp $x, Real<"-1.702">)), 1))>;

def DefineGelu_erf : Rule<(Up_GeluOp "erf", $x), (Arith_TruncFOp (ErfGelu (Wide $x)))>;
def DefineGelu_tanh : Rule<(Up_GeluOp "tanh", $x), (Arith_TruncFOp (TanhGelu (Wide $x)))>;
def DefineGelu_sigmoid : Rule<(Up_GeluOp "sigmoid", $x), (Arith_TruncFOp (SigmoidGelu (Wide $x)))>;
