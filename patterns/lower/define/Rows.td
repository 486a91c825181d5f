// Real functions along axes.

include "lower/define/Wide.td"

def Total : Private<(ins $v, $axes), (reduce addf, $v, $axes, 0)>;
def Mean : Private<(ins $v, $axes), (divf (Total $v, $axes), (count $axes))>;
def Peak : Private<(ins $x, $axes), (reduce maximumf, $x, $axes, Real<"-inf">)>;

// e / sum(e), where e = exp(x - max(x))
def Shifted : Private<(ins $shift, $x, $axes),
  (oneOf (with $shift, "maximum", (subf $x, (Peak $x, $axes))), (with $shift, "none", $x))>;
def Share : Private<(ins $e, $axes), (divf $e, (Total $e, $axes))>;
foreach shift = ["maximum", "none"] in {
  defvar shares = (Share (exp (Shifted shift, (Wide $x), $axes)), $axes);
  def DefineSoftmax_ # shift
      : Rule<(softmax $x, $axes, (attr "shift", shift)), (truncf shares)>;
  def DefineMaskedSoftmax_ # shift : Rule<
    (softmax $x, $axes, (attr "shift", shift), (attr "masked_rows", "zero")),
    (truncf (select (oeq (Peak (Wide $x), $axes), Real<"-inf">), 0, shares))>;
}

// d - log(sum(exp(d))), where d = x - max(x)
def LogShare : Private<(ins $d, $axes), (subf $d, (log (Total (exp $d), $axes)))>;
def DefineLogSoftmax : Rule<(log_softmax $x, $axes),
                            (truncf (LogShare (Shifted "maximum", (Wide $x), $axes), $axes))>;
def DefineUnshiftedLogSoftmax : Rule<(log_softmax $x, $axes, (attr "shift", "none")),
                                     (truncf (LogShare (Wide $x), $axes))>;
def DefineLogOfSoftmax : Rule<(log_softmax $x, $axes, (attr "shift", $shift), (attr "log_of", "quotient")),
                              (log (softmax $x, $axes, (attr "shift", $shift)))>;

// d * rsqrt(mean(d^2) + epsilon) * scale. Each term is divided, so the sum overflows only if the mean does.
def MeanSquare : Private<(ins $d, $axes), (Total (mulf (divf $d, (count $axes)), $d), $axes)>;
def Normalized : Private<(ins $d, $scale, $epsilon, $axes),
  (mulf (mulf $d, (rsqrt (addf (MeanSquare $d, $axes), (WideLike $epsilon, $d)))),
                (WideLike $scale, $d))>;
def DefineRmsNorm : Rule<(rms_norm $x, $scale, $epsilon, $axes),
                         (truncf (Normalized (Wide $x), $scale, $epsilon, $axes))>;

// The same for d = x - mean(x), plus the bias. A second mean takes out the rounding of the first.
def Deviation : Private<(ins $x, $axes), (subf $x, (Mean $x, $axes))>;
def DefineLayerNorm : Rule<
  (layer_norm $x, $scale, $bias, $epsilon, $axes),
  (truncf (addf (Normalized (Deviation (Deviation (Wide $x), $axes), $axes), $scale, $epsilon, $axes),
                                (WideLike $bias, $x)))>;

def DefineGroupNorm : Rule<
  (Up_GroupNormOp $x, $scale, $bias, $epsilon, $axes),
  (truncf (addf (mulf (layer_norm (Wide $x), 1, Real<"-0">, (WideLike $epsilon, $x), $axes), (WideLike $scale, $x)),
                (WideLike $bias, $x)))>;

// A pair (a, b) becomes (a cos - b sin, b cos + a sin).
def Times : Private<(ins $x, $table), (mulf (Wide $x), (WideLike $table, $x))>;
class DefineRotary<string partners, Form join, Form first, Form second> : Rule<
  (Up_RotaryOp partners, $x, $cos, $sin, $axis),
  (join $axis, (truncf (subf (Times $x, $cos), (Times (second $x, $axis), $sin)), (typeOf $x)),
               (truncf (addf (Times $x, $cos), (Times (first $x, $axis), $sin)), (typeOf $x)))>;
def DefineRotary_halves : DefineRotary<"halves", concat, lowerHalf, upperHalf>;
def DefineRotary_pairs : DefineRotary<"pairs", interleave, evens, odds>;
