// Twenty idioms, for the workload of real shape. Idioms.cpp has the same ones by hand, with the
// same spellings and in the same sequence. Nothing is rewritten, so each result is just $x.

include "upraise/Algebra.td"

def : FirstRuleWins;

class Idiom<dag pattern> : Rule<pattern, (same $x), Rounding>;
class Near<string text> : Real<text, "1e-5">;
defvar Half = Real<"0.5">;

def Squared : Private<(ins $v), (oneOf (mulf $v, $v), (fpowi $v, 2))>;
def Cubed : Private<(ins $v), (oneOf (mulf (mulf $v, $v), $v), (fpowi $v, 3))>;
def SumAlong : Private<(ins $v, $axes), (reduce addf, $v, $axes, 0)>;
def MeanAlong : Private<(ins $v, $axes), (divf (SumAlong $v, $axes), (count $axes))>;
def Shifted : Private<(ins $v, $axes), (subf $v, (reduce maximumf, $v, $axes, Real<"-inf">))>;
def InverseRms : Private<(ins $v, $axes),
  (rsqrt (addf (MeanAlong (Squared $v), $axes), (constant $epsilon)))>;
def Denominator : Private<(ins $v), (addf (exp (negf $v)), 1)>;
def Logistic : Private<(ins $v), (divf 1, (Denominator $v))>;
def Ramp : Private<(ins $v), (divf (minimumf (maximumf (addf $v, 3), 0), 6), 6)>;
def SoftRamp : Private<(ins $v), (oneOf (log1p (exp $v)), (log (addf (exp $v), 1)))>;
def Gated : Private<(ins $v, $curve),
  (oneOf (mulf (mulf $v, Half), (addf $curve, 1)), (mulf (mulf $v, (addf $curve, 1)), Half))>;

def LayerNorm : Idiom<(mulf (subf:$centred $x, (MeanAlong $x, $axes)), (InverseRms $centred, $axes))>;
def RmsNorm : Idiom<(mulf $x, (InverseRms $x, $axes))>;
def Softmax : Idiom<(divf (exp:$e (Shifted $x, $axes)), (SumAlong $e, $axes))>;
def LogSoftmax : Idiom<(subf (Shifted:$d $x, $axes), (log (SumAlong (exp $d), $axes)))>;
def GeluTanh : Idiom<
  (Gated $x, (tanh (mulf (addf $x, (mulf (Cubed $x), Near<"0.044715">)), Near<"0.7978845608">)))>;
def GeluErf : Idiom<
  (Gated $x, (erf (oneOf (mulf $x, Near<"0.7071067812">), (divf $x, Near<"1.4142135624">))))>;
def QuickGelu : Idiom<(mulf $x, (Logistic (mulf $x, Near<"1.702">)))>;
def Mish : Idiom<(mulf $x, (tanh (SoftRamp $x)))>;
def HardSwish : Idiom<(mulf $x, (Ramp $x))>;
def HardSigmoid : Idiom<(Ramp $x)>;
def Silu : Idiom<(oneOf (mulf $x, (Logistic $x)), (divf $x, (Denominator $x)))>;
def Sigmoid : Idiom<(Logistic $x)>;
def Elu : Idiom<(select (ogt $x, 0), $x, (mulf (subf (exp $x), 1), (constant $alpha)))>;
def LeakyRelu : Idiom<(oneOf (select (ogt $x, 0), $x, (mulf $x, (constant $slope))),
                             (addf (maximumf $x, 0), (mulf (minimumf $x, 0), (constant $slope))))>;
def SoftCap : Idiom<(mulf (tanh (divf $x, (constant $cap))), (constant $cap))>;
def Softsign : Idiom<(divf $x, (addf (absf $x), 1))>;
def Softplus : Idiom<(SoftRamp $x)>;
def Clamp : Idiom<(minimumf (maximumf $x, (constant $low)), (constant $high))>;
def Abs : Idiom<(oneOf (select (ogt $x, 0), $x, (negf $x)), (maximumf $x, (negf $x)))>;
def Relu : Idiom<(oneOf (select (ogt $x, 0), $x, 0), (maximumf $x, 0))>;
