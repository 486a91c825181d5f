// Softplus and mish. Each guard against overflow is raised on top of the bare function.

include "raise/Reals.td"

defvar Never = Real<"inf">;
defvar ByShift = (attr "shift", $shift);
def Bare : Fragment<(ins $shift, $x), (Up_SoftplusOp $x, 1, Never, ByShift)>;

// log(1 + exp(x)), which overflows
def Softplus : Rule<(oneOf (Math_Log1pOp (Math_ExpOp $x)), (Math_LogOp (sum 1, (Math_ExpOp $x)))),
                    (Up_SoftplusOp $x, 1, Never, (attr "shift", "none")), Rounding>;

// max(x, 0) + softplus(-|x|)
def SoftplusStable : Rule<(sum (PositivePart $x), (Bare $shift, (Opposite (Magnitude $x)))),
                          (Up_SoftplusOp $x, 1, Never), Rounding>;

// JAX passes a NaN on by hand.
def SoftplusOfNan : Rule<(SelectOp (oneOf (Arith_CmpFOp "une", $x, $x), (Arith_CmpFOp "uno", $x, $x)),
                                   (sum $x), (Bare $shift, $x)),
                         (Up_SoftplusOp $x, 1, Never, ByShift), Rounding>;

// softplus(beta x) / beta
def SoftplusScaled : Rule<
  (where (Arith_DivFOp (Bare $shift, (Arith_MulFOp $x, $beta)), $beta), (isNonzeroNumber $beta)),
  (Up_SoftplusOp $x, $beta, Never, ByShift), Rounding>;

// ONNX compares in f64, with a threshold that each type holds.
def Exceeding : Fragment<(ins $y, $threshold),
  (oneOf !foreach(p, ["ogt", "ugt"], (oneOf (Arith_CmpFOp p, $y, $threshold),
                                            (Arith_CmpFOp p, (Arith_ExtFOp $y), 20:$threshold))))>;
def Beyond : Fragment<(ins $y, $threshold, $above, $below),
  (oneOf (SelectOp (Exceeding $y, $threshold), $above, $below),
         (SelectOp (oneOf (Arith_CmpFOp "ole", $y, $threshold), (Arith_CmpFOp "ule", $y, $threshold)), $below, $above))>;

// beta x > threshold ? x : softplus(beta x) / beta
def SoftplusWithThreshold : Rule<
  (where (oneOf (Beyond $x, $threshold, $x, (Up_SoftplusOp $x, 1:$beta, Never, ByShift)),
                (Beyond (Arith_MulFOp $x, $beta), $threshold, $x, (Up_SoftplusOp $x, $beta, Never, ByShift))),
         (isConstant $threshold)),
  (Up_SoftplusOp $x, $beta, (Arith_TruncFOp $threshold, (typeOf $x)), ByShift), Rounding>;

// x tanh(softplus(x)). From 19 on, the tanh is 1 even in f64.
def Mish : Rule<
  (where (product $x, (Math_TanhOp (Up_SoftplusOp $x, 1, $threshold, ByShift))), (lessOrEqual 19, $threshold)),
  (Up_MishOp $x), Rounding>;

def SoftplusThroughF32 : ThroughF32<(Up_SoftplusOp (InF32 $wide, $x), $beta, $threshold, ByShift),
                                    (Up_SoftplusOp $x, $beta, $threshold, ByShift)>;
def MishThroughF32 : ThroughF32<(Up_MishOp (InF32 $wide, $x)), (Up_MishOp $x)>;
