// Layer norm, RMS norm and group norm. A scale, a bias and casts are taken in one by one.

include "raise/Reductions.td"

def Centred : Private<(ins $x, $axes), (sum $x, (minus (MeanAlong $x, $axes)))>;
def MeanSquare : Private<(ins $x, $axes),
  (oneOf (MeanAlong (Squared $x), $axes), (PlainSum (mulf (divf $x, (count $axes)), $x), $axes))>;

// mean((x - mean)^2) = mean(x^2) - mean^2. The second can cancel, to below zero too.
def Moments : Private<(ins $x, $axes), (sum (MeanSquare $x, $axes), (minus (Squared (MeanAlong $x, $axes))))>;
def Spread : Private<(ins $x, $axes),
  (oneOf (MeanSquare (Centred $x, $axes), $axes), (Moments $x, $axes), (PositivePart (Moments $x, $axes)))>;

def Parameter : Private<(ins $v, $axes), (where $v, (variesOnlyAlong $v, $axes))>;
defvar Scale = [(Parameter $scale, $axes)];

// factors / sqrt(statistic + epsilon)
def InverseRoot : Private<(ins $v), (oneOf (rsqrt $v), (powf $v, Real<"-0.5">))>;
def SquareRoot : Private<(ins $v), (oneOf (sqrt $v), (powf $v, Real<"0.5">))>;
class OverRoot<Fragment of, list<dag> factors> : Fragment<(ins $x, $epsilon, $axes, $scale), ?> {
  defvar square = (sum (MaybeWider<of> $x, $axes), (rest $epsilon));
  let body = (oneOf (product (InverseRoot square), factors), (product (over (SquareRoot square)), factors));
}
class Standardized<list<dag> factors> : OverRoot<Spread, [(Centred $x, $axes)] # factors>;
class Normalized<list<dag> factors> : OverRoot<MeanSquare, [(product $x)] # factors>;

// Adding -0 changes nothing, not even a zero.
defvar NoBias = Real<"-0">;
defvar Epsilon = (mulf (constant $epsilon), 1, (atLeastF32 $x));

// (x - mean) / sqrt(variance + epsilon) * scale + bias
def LayerNorm : Rule<(Standardized<[]> $x, $epsilon, $axes, $_),
                     (layer_norm $x, 1, NoBias, Epsilon, $axes), Rounding>;
def LayerNormScaled : Rule<(Standardized<Scale> $x, $epsilon, $axes, $scale),
                           (layer_norm $x, (along $axes, $scale), NoBias, Epsilon, $axes), Rounding>;
def ScaleOfLayerNorm : Rule<
  (mulf (layer_norm $x, 1, NoBias, $epsilon, $axes), (Parameter $scale, $axes)),
  (layer_norm $x, (along $axes, $scale), NoBias, $epsilon, $axes), Rounding>;
def BiasOfLayerNorm : Rule<
  (addf (layer_norm $x, $scale, NoBias, $epsilon, $axes), (Parameter $bias, $axes)),
  (layer_norm $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes), Rounding>;
// Centring twice takes out the rounding of the first mean, which the op does too.
def LayerNormOfCentred : Rule<
  (where (layer_norm (Centred $x, $axes), $scale, $bias, $epsilon, $axes), (lessOrEqual 0, $epsilon)),
  (layer_norm $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes), Rounding>;
def LayerNormThroughF32 : ThroughF32<
  (layer_norm (InF32 $wide, $x), (Extended $scale), (Extended $bias), $epsilon, $axes),
  (layer_norm $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes)>;

// x / sqrt(mean(x^2) + epsilon) * scale. Of a centred x that is a layer norm, which goes first.
let priority = -1 in {
  def RmsNorm : Rule<(Normalized<[]> $x, $epsilon, $axes, $_),
                     (rms_norm $x, 1, Epsilon, $axes), Rounding>;
  def RmsNormScaled : Rule<(Normalized<Scale> $x, $epsilon, $axes, $scale),
                           (rms_norm $x, (along $axes, $scale), Epsilon, $axes), Rounding>;
}
def ScaleOfRmsNorm : Rule<(mulf (rms_norm $x, 1, $epsilon, $axes), (Parameter $scale, $axes)),
                          (rms_norm $x, (along $axes, $scale), $epsilon, $axes), Rounding>;
def RmsNormThroughF32 : ThroughF32<(rms_norm (InF32 $wide, $x), (Extended $scale), $epsilon, $axes),
                                   (rms_norm $x, (along $axes, $scale), $epsilon, $axes)>;

// A layer norm of each group of channels, from which a reshape makes one dimension again.
def PerChannel : Private<(ins $v, $x), (where $v, (not (variesWithin $x, $v)))>;
defvar Plain = (layer_norm $x, 1, NoBias, $epsilon, $axes);
def GroupNorm : Rule<(regrouped Plain), (Up_GroupNormOp $x, 1, NoBias, $epsilon, $axes), Rounding>;
def GroupNormScaled : Rule<(regrouped (mulf Plain, (PerChannel $scale, $x))),
                           (Up_GroupNormOp $x, $scale, NoBias, $epsilon, $axes), Rounding>;
def GroupNormAffine : Rule<(regrouped (addf (mulf Plain, (PerChannel $scale, $x)), (PerChannel $bias, $x))),
                           (Up_GroupNormOp $x, $scale, $bias, $epsilon, $axes), Rounding>;
def ScaleOfGroupNorm : Rule<(regrouped (mulf (Up_GroupNormOp $x, 1, NoBias, $epsilon, $axes), (PerChannel $scale, $x))),
                            (Up_GroupNormOp $x, $scale, NoBias, $epsilon, $axes), Rounding>;
def BiasOfGroupNorm : Rule<(regrouped (addf (Up_GroupNormOp $x, $scale, NoBias, $epsilon, $axes),
                                            (PerChannel $bias, $x))),
                           (Up_GroupNormOp $x, $scale, $bias, $epsilon, $axes), Rounding>;
