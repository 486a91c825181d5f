// What each up op means, as the rule that expands it. These are the rules of
// --up-expand.

include "Orders.td"

foreach o = UpstreamOrders in {
  def DefineMax_ # o.order : Rule<(Up_MaxOp o.order, $a, $b), (o.max $a, $b)>;
  def DefineMin_ # o.order : Rule<(Up_MinOp o.order, $a, $b), (o.min $a, $b)>;
}
foreach o = SelectOrders in {
  def DefineMax_ # o.order
      : Rule<(Up_MaxOp o.order, $a, $b), (SelectOp (Arith_CmpFOp o.greater, $a, $b), $a, $b)>;
  def DefineMin_ # o.order
      : Rule<(Up_MinOp o.order, $a, $b), (SelectOp (Arith_CmpFOp o.less, $a, $b), $a, $b)>;
}

foreach row = [["keep_zero", "olt"], ["flip_zero", "ole"]] in
  def DefineAbs_ # row[0]
      : Rule<(Up_AbsOp row[0], $x), (SelectOp (Arith_CmpFOp row[1], $x, 0), (Arith_NegFOp $x), $x)>;

def DefineRelu : Rule<(Up_ReluOp $order, $x), (Up_MaxOp $order, $x, 0)>;

def DefineClamp_upper : Rule<(Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi),
                             (Up_MinOp $upper, (Up_MaxOp $lower, $x, $lo), $hi)>;
def DefineClamp_lower : Rule<(Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi),
                             (Up_MaxOp $lower, (Up_MinOp $upper, $x, $hi), $lo)>;

//===----------------------------------------------------------------------===//
// Saturation
//===----------------------------------------------------------------------===//

class Between<string order> : Fragment<(ins $x, $lo, $hi),
                                       (Up_ClampOp order, order, "upper", $x, $lo, $hi)>;

def DefineNarrowSigned : Rule<(Up_CastSatOp:$r "signed", "signed", $x),
  (Arith_TruncIOp (Between<"signed"> $x, (signedMin $r), (signedMax $r)))>;
def DefineNarrowToUnsigned : Rule<(Up_CastSatOp:$r "signed", "unsigned", $x),
  (Arith_TruncIOp (Between<"signed"> $x, 0, (unsignedMax $r)))>;
def DefineNarrowToSigned : Rule<(Up_CastSatOp:$r "unsigned", "signed", $x),
  (Arith_TruncIOp (Arith_MinUIOp $x, (signedMax $r)))>;
def DefineNarrowUnsigned : Rule<(Up_CastSatOp:$r "unsigned", "unsigned", $x),
  (Arith_TruncIOp (Arith_MinUIOp $x, (unsignedMax $r)))>;
def DefineFloatToSigned : Rule<(Up_CastSatOp:$r "float", "signed", $x),
  (Arith_FPToSIOp (Between<"nan_rhs_tie_rhs"> $x, (signedMin $r), (signedMax $r)))>;
def DefineFloatToUnsigned : Rule<(Up_CastSatOp:$r "float", "unsigned", $x),
  (Arith_FPToUIOp (Between<"nan_rhs_tie_rhs"> $x, 0, (unsignedMax $r)))>;

// The op in a type that it cannot overflow, then narrowed.
class DefineSaturating<Op named, string signedness, Op op, Op widen, string wideSignedness>
    : Rule<(named signedness, $a, $b),
           (Up_CastSatOp wideSignedness, signedness,
                         (op (widen $a, (twiceAsWide $a)), (widen $b, (twiceAsWide $a))))>;
def DefineAddSat_signed : DefineSaturating<Up_AddSatOp, "signed", Arith_AddIOp, Arith_ExtSIOp, "signed">;
def DefineSubSat_signed : DefineSaturating<Up_SubSatOp, "signed", Arith_SubIOp, Arith_ExtSIOp, "signed">;
def DefineAddSat_unsigned
    : DefineSaturating<Up_AddSatOp, "unsigned", Arith_AddIOp, Arith_ExtUIOp, "unsigned">;
def DefineSubSat_unsigned
    : DefineSaturating<Up_SubSatOp, "unsigned", Arith_SubIOp, Arith_ExtUIOp, "signed">;

//===----------------------------------------------------------------------===//
// Real functions. Types narrower than f32 compute in f32.
//===----------------------------------------------------------------------===//

def Wide : Fragment<(ins $x), (Arith_ExtFOp $x, (atLeastF32 $x))>;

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

def Total : Fragment<(ins $v, $axes), (reduce Arith_AddFOp, $v, $axes, 0)>;
def Mean : Fragment<(ins $v, $axes), (Arith_DivFOp (Total $v, $axes), (count $axes))>;

// e / sum(e), where e = exp(x - max(x))
def Shifted : Fragment<(ins $x, $axes),
  (Arith_SubFOp $x, (reduce Arith_MaximumFOp, $x, $axes, Real<"-inf">))>;
def Share : Fragment<(ins $e, $axes), (Arith_DivFOp $e, (Total $e, $axes))>;
def DefineSoftmax : Rule<(Up_SoftmaxOp $x, $axes),
                         (Arith_TruncFOp (Share (Math_ExpOp (Shifted (Wide $x), $axes)), $axes))>;

// d * rsqrt(mean(d^2) + epsilon) * scale + bias, where d = x - mean(x)
def Deviation : Fragment<(ins $x, $axes), (Arith_SubFOp $x, (Mean $x, $axes))>;
def Standardized : Fragment<(ins $d, $epsilon, $axes),
  (Arith_MulFOp $d, (Math_RsqrtOp (Arith_AddFOp (Mean (Arith_MulFOp $d, $d), $axes), $epsilon)))>;
def DefineLayerNorm : Rule<
  (Up_LayerNormOp $x, $scale, $bias, $epsilon, $axes),
  (Arith_TruncFOp
    (Arith_AddFOp (Arith_MulFOp (Standardized (Deviation (Wide $x), $axes), (Wide $epsilon), $axes),
                                (Wide (along $axes, $scale))),
                  (Wide (along $axes, $bias))))>;
