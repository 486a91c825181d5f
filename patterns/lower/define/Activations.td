// Real functions of one element.

include "lower/define/Wide.td"

// The op `named`, with the fragment `curve` computed in the wide type.
class DefineCurve<Op named, Fragment curve> : Rule<(named $x), (truncf (curve (Wide $x)))>;

// max(x, 0) + min(x, 0) * slope, where a zero keeps its sign
def DefineLeakyRelu : Rule<(Up_LeakyReluOp $x, $slope),
  (truncf (addf (relu "nan_lhs_tie_lhs", (Wide $x)),
                                (mulf (min "nan_lhs_tie_lhs", (Wide $x), 0), (WideLike $slope, $x))))>;

// x > 0 ? x : (exp(x) - 1) * alpha
def Rectified : Private<(ins $x, $below), (select (ogt $x, 0), $x, $below)>;
def DefineElu : Rule<(Up_EluOp $x, $alpha),
  (truncf (Rectified (Wide $x), (mulf (expm1 (Wide $x)), (WideLike $alpha, $x))))>;

// numerator / (1 + exp(-x))
def Logistic : Private<(ins $numerator, $x),
  (divf $numerator, (addf (exp (negf $x)), 1))>;
def DefineSigmoid : DefineCurve<sigmoid, Fragment<(ins $x), (Logistic 1, $x)>>;
def DefineSilu : DefineCurve<Up_SiluOp, Fragment<(ins $x), (Logistic $x, $x)>>;

// clamp(x + 3, 0, 6) / 6
def Ramp : Private<(ins $x),
  (divf (clamp "nan_lhs_tie_rhs", "nan_lhs_tie_rhs", "upper", (addf $x, 3), 0, 6), 6)>;
def DefineHardsigmoid : DefineCurve<Up_HardsigmoidOp, Ramp>;
def DefineHardswish : DefineCurve<Up_HardswishOp, Fragment<(ins $x), (mulf $x, (Ramp $x))>>;

// With pieces, a select chooses the side of the bend.
foreach test = ["gt", "ge"] in {
  def DefineLeakyRelu_ # test : Rule<(Up_LeakyReluOp $x, $slope, (attr "pieces", test)),
    (truncf (select (cmpf "u" # test, (Wide $x), 0), (Wide $x),
                              (mulf (Wide $x), (WideLike $slope, $x))))>;
  def DefineHardswish_ # test : Rule<(Up_HardswishOp $x, (attr "pieces", test)),
    (truncf (select (cmpf "u" # test, (Wide $x), -3), (mulf (Wide $x), (Ramp (Wide $x))), 0))>;
}

// The same op, on a number in the place of a NaN.
foreach row = [["zero", "0"], ["lowest", "-inf"], ["highest", "inf"]] in {
  defvar nan = (attr "nan", row[0]);
  defvar pieces = (attr "pieces", $pieces);
  defvar number = (select (uno $x, $x), Real<row[1]>, $x);
  def DefineLeakyRelu_ # row[0]
      : Rule<(Up_LeakyReluOp $x, $slope, nan, pieces), (Up_LeakyReluOp number, $slope, pieces)>;
  def DefineElu_ # row[0] : Rule<(Up_EluOp $x, $alpha, nan), (Up_EluOp number, $alpha)>;
  def DefineHardsigmoid_ # row[0] : Rule<(Up_HardsigmoidOp $x, nan), (Up_HardsigmoidOp number)>;
  def DefineHardswish_ # row[0] : Rule<(Up_HardswishOp $x, nan, pieces), (Up_HardswishOp number, pieces)>;
}

// log(1 + exp(x)) = max(x, 0) + log(1 + exp(-|x|)), which cannot overflow
def Smooth : Private<(ins $x),
  (addf (relu "nan_lhs_tie_rhs", $x), (log1p (exp (negf (absf $x)))))>;
def Overflowing : Private<(ins $x), (log1p (exp $x))>;
class CurveBelow<Fragment curve> : Private<(ins $x, $beta, $threshold),
  (select (ogt (mulf $x, $beta), $threshold), $x,
            (divf (curve (mulf $x, $beta)), $beta))>;
class DefineSoftplusBy<string shift, Fragment curve> : Rule<(softplus $x, $beta, $threshold, (attr "shift", shift)),
  (truncf (CurveBelow<curve> (Wide $x), (WideLike $beta, $x), (WideLike $threshold, $x)))>;
def DefineSoftplus : DefineSoftplusBy<"maximum", Smooth>;
def DefineUnshiftedSoftplus : DefineSoftplusBy<"none", Overflowing>;
def DefineMish : DefineCurve<Up_MishOp, Fragment<(ins $x), (mulf $x, (tanh (Smooth $x)))>>;

// x/2 * (1 + curve)
def Gated : Private<(ins $x, $curve),
                     (mulf (mulf $x, Real<"0.5">), (addf $curve, 1))>;
def ErfGelu : Private<(ins $x), (Gated $x, (erf (mulf $x, Real<"0.7071067811865476">)))>;
def Cubic : Private<(ins $x),
  (addf $x, (mulf (mulf (mulf $x, $x), $x), Real<"0.044715">))>;
def TanhGelu : Private<(ins $x),
  (Gated $x, (tanh (mulf (Cubic $x), Real<"0.7978845608028654">)))>;
def SigmoidGelu : Private<(ins $x),
  (divf $x, (addf (exp (mulf $x, Real<"-1.702">)), 1))>;

def DefineGelu_erf : Rule<(gelu "erf", $x), (truncf (ErfGelu (Wide $x)))>;
def DefineGelu_tanh : Rule<(gelu "tanh", $x), (truncf (TanhGelu (Wide $x)))>;
def DefineGelu_sigmoid : Rule<(gelu "sigmoid", $x), (truncf (SigmoidGelu (Wide $x)))>;
