// Sigmoid and silu, and their piecewise linear twins.

include "raise/Nans.td"

// factors * sigmoid(x), where sigmoid(x) = 1 / (1 + exp(-x)) = (1 + tanh(x / 2)) / 2
def HalfTanh : Private<(ins $x), (tanh (product $x, Real<"0.5">))>;
class Logistic<list<dag> factors> : Private<(ins $x),
  (oneOf (product factors, (over (sum 1, (exp (Opposite $x))))),
         (product factors, Real<"0.5">, (sum 1, (HalfTanh $x))))>;

def Sigmoid : Rule<(oneOf (Logistic<[]> $x), (sum Real<"0.5">, (product Real<"0.5">, (HalfTanh $x)))),
                   (sigmoid $x), Rounding>;

// x >= 0 ? sigmoid(x) : e / (1 + e), where e = exp(x). Either side may use -|x|.
def Either : Private<(ins $x), (oneOf $x, (Magnitude $x))>;
def Falling : Private<(ins $x), (exp (oneOf $x, (Opposite (Magnitude $x))))>;
def SigmoidByHalves : Rule<
  (Past $x, (Zero), (oneOf (sigmoid (Either $x)), (Logistic<[]> (Either $x))),
                    (product (Falling $x), (over (sum 1, (Falling $x))))),
  (sigmoid $x), Rounding>;

def Silu : Rule<(oneOf (product $x, (sigmoid $x)), (Logistic<[(product $x)]> $x)),
                (Up_SiluOp $x), Rounding>;

// clamp(x + 3, 0, 6) / 6 = (clamp(x, -3, 3) + 3) / 6 = clamp(x / 6 + 1/2, 0, 1)
defvar Sixth = Roughly<"0.16666666666666666">;
def Rising : Private<(ins $x),
  (oneOf (sum (product $x, Sixth), Real<"0.5">), (product (sum $x, 3), Sixth))>;
def Hardsigmoid : Rule<
  (oneOf (product (oneOf (ClampedAs $nan, (sum $x, 3), (Zero), 6), (sum (ClampedAs $nan, $x, -3, 3), 3)), Sixth),
         (ClampedAs $nan, (Rising $x), (Zero), 1), (Rising (ClampedAs $nan, $x, -3, 3))),
  (Up_HardsigmoidOp $x, AsNan), Rounding>;

// The factor x keeps a NaN, whatever the clamp does.
def SixfoldRamp : Private<(ins $x), (oneOf (Clamped (sum $x, 3), (Zero), 6), (sum (Clamped $x, -3, 3), 3))>;
def Hardswish : Rule<
  (oneOf (product $x, (Up_HardsigmoidOp $x, AsNan)), (product $x, (SixfoldRamp $x), Sixth)),
  (Up_HardswishOp $x), Rounding>;

// x < -3 ? 0 : x > 3 ? x : x (x + 3) / 6, with the tests in either order
def Bowl : Private<(ins $x), (oneOf (product $x, (sum $x, 3), Sixth), (product $x, (Rising $x)))>;
def OffTheFloor : Private<(ins $nan, $x, $above),
  (choose (oneOf (with $nan, "nan", (Passes "above", $x, -3)), (with $nan, "lowest", (Passes "below", $x, -3))),
          $above, (Zero))>;
def HardswishByPieces : Rule<
  (oneOf (OffTheFloor $nan, $x, (Past $x, 3, $x, (Bowl $x))),
         (choose (Passes "below", $x, 3), $x, (OffTheFloor $nan, $x, (Bowl $x))),
         (with $nan, "nan", (choose (Passes "above", $x, 3), $x, (Past $x, -3, (Bowl $x), (Zero))))),
  (Up_HardswishOp $x, AsNan, (attr "pieces", "gt")), Rounding>;

class CurveThroughF32<Op op, list<dag> options = []> : ThroughF32<(op (InF32 $wide, $x), options), (op $x, options)>;
def ThroughF32_sigmoid : CurveThroughF32<sigmoid>;
def ThroughF32_silu : CurveThroughF32<Up_SiluOp>;
def ThroughF32_hardsigmoid : CurveThroughF32<Up_HardsigmoidOp, [AsNan]>;
def ThroughF32_hardswish : CurveThroughF32<Up_HardswishOp, [AsNan, InPieces]>;
