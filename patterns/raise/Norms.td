// Layer norm and RMS norm. A scale, a bias and casts are taken in one by one.

include "raise/Reductions.td"

def Centred : Fragment<(ins $x, $axes), (sum $x, (minus (MeanAlong $x, $axes)))>;
def MeanSquare : Fragment<(ins $x, $axes),
  (oneOf (MeanAlong (Squared $x), $axes), (PlainSum (Arith_MulFOp (Arith_DivFOp $x, (count $axes)), $x), $axes))>;

// mean((x - mean)^2) = mean(x^2) - mean^2. The second can cancel, to below zero too.
def Moments : Fragment<(ins $x, $axes), (sum (MeanSquare $x, $axes), (minus (Squared (MeanAlong $x, $axes))))>;
def Spread : Fragment<(ins $x, $axes),
  (oneOf (MeanSquare (Centred $x, $axes), $axes), (Moments $x, $axes), (PositivePart (Moments $x, $axes)))>;

def Parameter : Fragment<(ins $v, $axes), (where $v, (variesOnlyAlong $v, $axes))>;
defvar Scale = [(Parameter $scale, $axes)];

// factors / sqrt(statistic + epsilon)
def InverseRoot : Fragment<(ins $v), (oneOf (Math_RsqrtOp $v), (Math_PowFOp $v, Real<"-0.5">))>;
def SquareRoot : Fragment<(ins $v), (oneOf (Math_SqrtOp $v), (Math_PowFOp $v, Real<"0.5">))>;
class OverRoot<Fragment of, list<dag> factors> : Fragment<(ins $x, $epsilon, $axes, $scale), ?> {
  defvar square = (sum (MaybeWider<of> $x, $axes), (rest $epsilon));
  let body = (oneOf (product (InverseRoot square), factors), (product (over (SquareRoot square)), factors));
}
class Standardized<list<dag> factors> : OverRoot<Spread, [(Centred $x, $axes)] # factors>;
class Normalized<list<dag> factors> : OverRoot<MeanSquare, [(product $x)] # factors>;

// Adding -0 changes nothing, not even a zero.
defvar NoBias = Real<"-0">;
defvar Epsilon = (Arith_MulFOp (constant $epsilon), 1, (atLeastF32 $x));

// (x - mean) / sqrt(variance + epsilon) * scale + bias
def LayerNorm : Rule<(Standardized<[]> $x, $epsilon, $axes, $_),
                     (Up_LayerNormOp $x, 1, NoBias, Epsilon, $axes), Rounding>;
def LayerNormScaled : Rule<(Standardized<Scale> $x, $epsilon, $axes, $scale),
                           (Up_LayerNormOp $x, (along $axes, $scale), NoBias, Epsilon, $axes), Rounding>;
def ScaleOfLayerNorm : Rule<
  (Arith_MulFOp (Up_LayerNormOp $x, 1, NoBias, $epsilon, $axes), (Parameter $scale, $axes)),
  (Up_LayerNormOp $x, (along $axes, $scale), NoBias, $epsilon, $axes), Rounding>;
def BiasOfLayerNorm : Rule<
  (Arith_AddFOp (Up_LayerNormOp $x, $scale, NoBias, $epsilon, $axes), (Parameter $bias, $axes)),
  (Up_LayerNormOp $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes), Rounding>;
// Centring twice takes out the rounding of the first mean, which the op does too.
def LayerNormOfCentred : Rule<
  (where (Up_LayerNormOp (Centred $x, $axes), $scale, $bias, $epsilon, $axes), (lessOrEqual 0, $epsilon)),
  (Up_LayerNormOp $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes), Rounding>;
def LayerNormThroughF32 : ThroughF32<
  (Up_LayerNormOp (InF32 $wide, $x), (Extended $scale), (Extended $bias), $epsilon, $axes),
  (Up_LayerNormOp $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes)>;

// x / sqrt(mean(x^2) + epsilon) * scale. Of a centred x, that is a layer norm.
let priority = -1 in {
  def RmsNorm : Rule<(Normalized<[]> $x, $epsilon, $axes, $_),
                     (Up_RmsNormOp $x, 1, Epsilon, $axes), Rounding>;
  def RmsNormScaled : Rule<(Normalized<Scale> $x, $epsilon, $axes, $scale),
                           (Up_RmsNormOp $x, (along $axes, $scale), Epsilon, $axes), Rounding>;
}
def ScaleOfRmsNorm : Rule<(Arith_MulFOp (Up_RmsNormOp $x, 1, $epsilon, $axes), (Parameter $scale, $axes)),
                          (Up_RmsNormOp $x, (along $axes, $scale), $epsilon, $axes), Rounding>;
def RmsNormThroughF32 : ThroughF32<(Up_RmsNormOp (InF32 $wide, $x), (Extended $scale), $epsilon, $axes),
                                   (Up_RmsNormOp $x, (along $axes, $scale), $epsilon, $axes)>;
