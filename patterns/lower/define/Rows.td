// Real functions along axes.

include "lower/define/Wide.td"

def Total : Fragment<(ins $v, $axes), (reduce Arith_AddFOp, $v, $axes, 0)>;
def Mean : Fragment<(ins $v, $axes), (Arith_DivFOp (Total $v, $axes), (count $axes))>;
def Peak : Fragment<(ins $x, $axes), (reduce Arith_MaximumFOp, $x, $axes, Real<"-inf">)>;

// e / sum(e), where e = exp(x - max(x))
def Shifted_maximum : Fragment<(ins $x, $axes), (Arith_SubFOp $x, (Peak $x, $axes))>;
def Shifted_none : Fragment<(ins $x, $axes), (same $x)>;
def Share : Fragment<(ins $e, $axes), (Arith_DivFOp $e, (Total $e, $axes))>;
foreach shift = ["maximum", "none"] in {
  defvar Shifted = !cast<Fragment>("Shifted_" # shift);
  defvar shares = (Share (Math_ExpOp (Shifted (Wide $x), $axes)), $axes);
  def DefineSoftmax_ # shift
      : Rule<(Up_SoftmaxOp $x, $axes, (attr "shift", shift)), (Arith_TruncFOp shares)>;
  def DefineMaskedSoftmax_ # shift : Rule<
    (Up_SoftmaxOp $x, $axes, (attr "shift", shift), (attr "masked_rows", "zero")),
    (Arith_TruncFOp (SelectOp (Arith_CmpFOp "oeq", (Peak (Wide $x), $axes), Real<"-inf">), 0, shares))>;
}

// d - log(sum(exp(d))), where d = x - max(x)
def LogShare : Fragment<(ins $d, $axes), (Arith_SubFOp $d, (Math_LogOp (Total (Math_ExpOp $d), $axes)))>;
def DefineLogSoftmax : Rule<(Up_LogSoftmaxOp $x, $axes),
                            (Arith_TruncFOp (LogShare (Shifted_maximum (Wide $x), $axes), $axes))>;
def DefineUnshiftedLogSoftmax : Rule<(Up_LogSoftmaxOp $x, $axes, (attr "shift", "none")),
                                     (Arith_TruncFOp (LogShare (Wide $x), $axes))>;
def DefineLogOfSoftmax : Rule<(Up_LogSoftmaxOp $x, $axes, (attr "shift", $shift), (attr "log_of", "quotient")),
                              (Math_LogOp (Up_SoftmaxOp $x, $axes, (attr "shift", $shift)))>;

// d * rsqrt(mean(d^2) + epsilon) * scale. Each term is divided, so the sum overflows only if the mean does.
def MeanSquare : Fragment<(ins $d, $axes), (Total (Arith_MulFOp (Arith_DivFOp $d, (count $axes)), $d), $axes)>;
def Normalized : Fragment<(ins $d, $scale, $epsilon, $axes),
  (Arith_MulFOp (Arith_MulFOp $d, (Math_RsqrtOp (Arith_AddFOp (MeanSquare $d, $axes), (WideLike $epsilon, $d)))),
                (WideLike $scale, $d))>;
def DefineRmsNorm : Rule<(Up_RmsNormOp $x, $scale, $epsilon, $axes),
                         (Arith_TruncFOp (Normalized (Wide $x), $scale, $epsilon, $axes))>;

// The same for d = x - mean(x), plus the bias. A second mean takes out the rounding of the first.
def Deviation : Fragment<(ins $x, $axes), (Arith_SubFOp $x, (Mean $x, $axes))>;
def DefineLayerNorm : Rule<
  (Up_LayerNormOp $x, $scale, $bias, $epsilon, $axes),
  (Arith_TruncFOp (Arith_AddFOp (Normalized (Deviation (Deviation (Wide $x), $axes), $axes), $scale, $epsilon, $axes),
                                (WideLike $bias, $x)))>;
