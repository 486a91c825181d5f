// Layer norm, with and without its scale and bias.

include "raise/Reductions.td"

def Centred : Fragment<(ins $x, $axes), (Arith_SubFOp $x, (MeanAlong $x, $axes))>;

def Squared : Fragment<(ins $v),
  (oneOf (Arith_MulFOp $v, $v), (Math_FPowIOp $v, 2), (Math_PowFOp $v, 2))>;

// Two passes. mean(x^2) - mean(x)^2 cancels, and is not the same function.
def TwoPassVariance : Fragment<(ins $x, $axes), (MeanAlong (Squared (Centred $x, $axes)), $axes)>;

// torch-mlir computes it in f64.
def Variance : Fragment<(ins $x, $axes),
  (oneOf (TwoPassVariance $x, $axes), (Arith_TruncFOp (TwoPassVariance (Arith_ExtFOp $x), $axes)))>;

def Stabilized : Fragment<(ins $x, $axes, $epsilon),
  (where (Arith_AddFOp (Variance $x, $axes), $epsilon), (isConstant $epsilon))>;

def Parameter : Fragment<(ins $v, $axes), (where $v, (variesOnlyAlong $v, $axes))>;

// (x - mean) / sqrt(variance + epsilon) * factors
class Normalized<list<dag> factors> : Fragment<(ins $x, $axes, $epsilon, $scale),
  (oneOf (product (Centred $x, $axes), (Math_RsqrtOp (Stabilized $x, $axes, $epsilon)), factors),
         (product (Centred $x, $axes), (over (Math_SqrtOp (Stabilized $x, $axes, $epsilon))), factors))>;
def Plain : Normalized<[]>;
def Scaled : Normalized<[(Parameter $scale, $axes)]>;

// Adding -0 changes nothing, not even a zero.
def LayerNorm : Rule<(Plain $x, $axes, $epsilon, $_),
                     (Up_LayerNormOp $x, 1, Real<"-0">, $epsilon, $axes), Rounding>;
def LayerNormScaled : Rule<
  (Scaled $x, $axes, $epsilon, $scale),
  (Up_LayerNormOp $x, (along $axes, $scale), Real<"-0">, $epsilon, $axes), Rounding>;
def LayerNormAffine : Rule<
  (Arith_AddFOp (Scaled $x, $axes, $epsilon, $scale), (Parameter $bias, $axes)),
  (Up_LayerNormOp $x, (along $axes, $scale), (along $axes, $bias), $epsilon, $axes), Rounding>;
