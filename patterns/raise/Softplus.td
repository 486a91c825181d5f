// Softplus and mish. Each guard against overflow is raised on top of the bare function.

include "raise/Reals.td"

defvar Never = Real<"inf">;
defvar ByShift = (attr "shift", $shift);
def Bare : Private<(ins $shift, $x), (softplus $x, 1, Never, ByShift)>;

// log(1 + exp(x)), which overflows
def Softplus : Rule<(oneOf (log1p (exp $x)), (log (sum 1, (exp $x)))),
                    (softplus $x, 1, Never, (attr "shift", "none")), Rounding>;

// max(x, 0) + softplus(-|x|)
def SoftplusStable : Rule<(sum (PositivePart $x), (Bare $shift, (Opposite (Magnitude $x)))),
                          (softplus $x, 1, Never), Rounding>;

// JAX passes a NaN on by hand.
def SoftplusOfNan : Rule<(select (oneOf (une $x, $x), (uno $x, $x)),
                                   (sum $x), (Bare $shift, $x)),
                         (softplus $x, 1, Never, ByShift), Rounding>;

// softplus(beta x) / beta
def SoftplusScaled : Rule<
  (where (divf (Bare $shift, (mulf $x, $beta)), $beta), (isNonzeroNumber $beta)),
  (softplus $x, $beta, Never, ByShift), Rounding>;

// ONNX compares in f64, with a threshold that each type holds.
def Exceeding : Private<(ins $y, $threshold),
  (oneOf (ogt $y, $threshold), (cmpf "ugt", $y, $threshold),
         (ogt (extf $y), 20:$threshold), (cmpf "ugt", (extf $y), 20:$threshold))>;

// beta x > threshold ? x : softplus(beta x) / beta
def SoftplusWithThreshold : Rule<
  (where (oneOf (choose (Exceeding $x, $threshold), $x, (softplus $x, 1:$beta, Never, ByShift)),
                (choose (Exceeding (mulf $x, $beta), $threshold), $x, (softplus $x, $beta, Never, ByShift))),
         (isConstant $threshold)),
  (softplus $x, $beta, (truncf $threshold, (typeOf $x)), ByShift), Rounding>;

// x tanh(softplus(x)). From 19 on, the tanh is 1 even in f64.
def Mish : Rule<
  (where (product $x, (tanh (softplus $x, 1, $threshold, ByShift))), (lessOrEqual 19, $threshold)),
  (Up_MishOp $x), Rounding>;

def SoftplusThroughF32 : ThroughF32<(softplus (InF32 $wide, $x), $beta, $threshold, ByShift),
                                    (softplus $x, $beta, $threshold, ByShift)>;
def MishThroughF32 : ThroughF32<(Up_MishOp (InF32 $wide, $x)), (Up_MishOp $x)>;
