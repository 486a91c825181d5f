// Sigmoid and silu, and their piecewise linear twins.

include "raise/Nans.td"

def OnePlusExp : Fragment<(ins $x), (sum 1, (Math_ExpOp $x))>;

// factors * sigmoid(x), where sigmoid(x) = 1 / (1 + exp(-x)) = (1 + tanh(x / 2)) / 2
def HalfTanh : Fragment<(ins $x), (Math_TanhOp (product $x, Real<"0.5">))>;
class Logistic<list<dag> factors> : Fragment<(ins $x),
  (oneOf (product factors, (over (OnePlusExp (Opposite $x)))),
         (product factors, Real<"0.5">, (sum 1, (HalfTanh $x))))>;

def Sigmoid : Rule<(oneOf (Logistic<[]> $x), (sum Real<"0.5">, (product Real<"0.5">, (HalfTanh $x)))),
                   (Up_SigmoidOp $x), Rounding>;

// x >= 0 ? sigmoid(x) : e / (1 + e), where e = exp(x). Either side may use -|x|.
def Either : Fragment<(ins $x), (oneOf $x, (Magnitude $x))>;
def Falling : Fragment<(ins $x), (Math_ExpOp (oneOf $x, (Opposite (Magnitude $x))))>;
def SigmoidByHalves : Rule<
  (Past $x, (Zero), (oneOf (Up_SigmoidOp (Either $x)), (Logistic<[]> (Either $x))),
                    (product (Falling $x), (over (sum 1, (Falling $x))))),
  (Up_SigmoidOp $x), Rounding>;

def Silu : Rule<(oneOf (product $x, (Up_SigmoidOp $x)), (Logistic<[(product $x)]> $x)),
                (Up_SiluOp $x), Rounding>;

// clamp(x + 3, 0, 6) / 6 = (clamp(x, -3, 3) + 3) / 6 = clamp(x / 6 + 1/2, 0, 1)
defvar Sixth = Roughly<"0.16666666666666666">;
def Rising : Fragment<(ins $x),
  (oneOf (sum (product $x, Sixth), Real<"0.5">), (product (sum $x, 3), Sixth))>;
def ClampedAs : Fragment<(ins $nan, $x, $lo, $hi),
  (oneOf (with $nan, "nan", (ClampKeepingNan $x, $lo, $hi)), (with $nan, "lowest", (ClampLoweringNan $x, $lo, $hi)),
         (with $nan, "highest", (ClampRaisingNan $x, $lo, $hi)))>;
def Hardsigmoid : Rule<
  (oneOf (product (oneOf (ClampedAs $nan, (sum $x, 3), (Zero), 6), (sum (ClampedAs $nan, $x, -3, 3), 3)), Sixth),
         (ClampedAs $nan, (Rising $x), (Zero), 1), (Rising (ClampedAs $nan, $x, -3, 3))),
  (Up_HardsigmoidOp $x, AsNan), Rounding>;

// The factor x keeps a NaN, whatever the clamp does.
def SixfoldRamp : Fragment<(ins $x), (oneOf (Clamped (sum $x, 3), (Zero), 6), (sum (Clamped $x, -3, 3), 3))>;
def Hardswish : Rule<
  (oneOf (product $x, (Up_HardsigmoidOp $x, AsNan)), (product $x, (SixfoldRamp $x), Sixth)),
  (Up_HardswishOp $x), Rounding>;

// x < -3 ? 0 : x > 3 ? x : x (x + 3) / 6, with the tests in either order
def Bowl : Fragment<(ins $x), (oneOf (product $x, (sum $x, 3), Sixth), (product $x, (Rising $x)))>;
def OffTheFloor : Fragment<(ins $nan, $x, $above),
  (oneOf (with $nan, "nan", (PastWithNanAbove $x, -3, $above, (Zero))),
         (with $nan, "lowest", (PastWithNanBelow $x, -3, $above, (Zero))))>;
def HardswishByPieces : Rule<
  (oneOf (OffTheFloor $nan, $x, (Past $x, 3, $x, (Bowl $x))),
         (PastWithNanBelow $x, 3, $x, (OffTheFloor $nan, $x, (Bowl $x))),
         (with $nan, "nan", (PastWithNanAbove $x, 3, $x, (Past $x, -3, (Bowl $x), (Zero))))),
  (Up_HardswishOp $x, AsNan, (attr "pieces", "gt")), Rounding>;

class CurveThroughF32<Op op, list<dag> options = []> : ThroughF32<(op (InF32 $wide, $x), options), (op $x, options)>;
def ThroughF32_sigmoid : CurveThroughF32<Up_SigmoidOp>;
def ThroughF32_silu : CurveThroughF32<Up_SiluOp>;
def ThroughF32_hardsigmoid : CurveThroughF32<Up_HardsigmoidOp, [AsNan]>;
def ThroughF32_hardswish : CurveThroughF32<Up_HardswishOp, [AsNan, InPieces]>;
