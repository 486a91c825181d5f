include "raise/Reductions.td"

// e / sum(e), where e = exp(x - max(x))
def Softmax : Rule<
  (product (Math_ExpOp:$e (Arith_SubFOp $x, (MaxAlong $x, $axes))), (over (SumAlong $e, $axes))),
  (Up_SoftmaxOp $x, $axes), Rounding>;

// A narrow softmax computes in f32 already.
def SoftmaxThroughF32 : Rule<
  (where (Arith_TruncFOp:$r (Up_SoftmaxOp (Arith_ExtFOp:$wide $x), $axes)),
         (hasType $wide, "f32"), (sameType $x, $r)),
  (Up_SoftmaxOp $x, $axes), Rounding>;
