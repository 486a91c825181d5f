// Real functions along axes.

include "lower/define/Wide.td"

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
