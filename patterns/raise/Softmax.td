// Softmax and its logarithm.

include "mlir/Dialect/Linalg/IR/LinalgOps.td"
include "raise/Reductions.td"

def Shifted : Private<(ins $x, $axes), (sum $x, (minus (MaxAlong $x, $axes)))>;

// e / sum(e), where e = exp(x - max(x))
def Share : Private<(ins $x, $axes), (product (exp:$e $x), (over (SumAlong $e, $axes)))>;
def Softmax : Rule<(Share (Shifted $x, $axes), $axes), (softmax $x, $axes), Rounding>;
def SoftmaxUnshifted : Rule<(Share $x, $axes), (softmax $x, $axes, (attr "shift", "none")), Rounding>;
def SoftmaxOfLinalg : Rule<(Linalg_SoftmaxOp $x, $_, $axes), (softmax $x, $axes), Rounding>;

// Zeros for a row that is all -inf, which a maximum from -inf can tell too.
def IsLowest : Private<(ins $x), (oeq (Extended $x), Real<"-inf">)>;
def IsMaskedRow : Private<(ins $x, $axes),
  (oneOf (reduce andi, (IsLowest $x), $axes, 1),
         (IsLowest (reduce maximumf, $x, $axes, Real<"-inf">)))>;
def SoftmaxOfMaskedRows : Rule<
  (select (IsMaskedRow $x, $axes), (Zero),
            (oneOf (softmax $x, $axes), (Share (Shifted $x, $axes), $axes))),
  (softmax $x, $axes, (attr "masked_rows", "zero")), Rounding>;

// d - log(sum(exp(d))), where d = x - max(x). The shift may have been guarded against an infinite
// maximum, where the result is NaN either way.
def LogTotal : Private<(ins $d, $axes), (log (SumAlong (exp $d), $axes))>;
def FiniteMax : Private<(ins $x, $axes),
  (oneOf (MaxAlong $x, $axes),
         (select (oeq (Extended (Magnitude (MaxAlong:$peak $x, $axes))), Real<"inf">),
                   (Zero), $peak))>;
def LogSoftmax : Rule<
  (sum $x, (minus (FiniteMax:$shift $x, $axes)), (minus (LogTotal (sum $x, (minus $shift)), $axes))),
  (log_softmax $x, $axes), Rounding>;

// These give -inf where the sum overflows, and where a quotient underflows.
defvar Unshifted = (attr "shift", "none");
defvar OfQuotient = (attr "log_of", "quotient");
def LogSoftmaxUnshifted : Rule<(sum $x, (minus (LogTotal $x, $axes))), (log_softmax $x, $axes, Unshifted), Rounding>;
def LogOfSoftmax : Rule<(log (softmax $x, $axes)), (log_softmax $x, $axes, OfQuotient), Rounding>;

def LogSoftmaxOfShifted : Rule<
  (oneOf (log_softmax (Shifted $x, $axes), $axes), (log_softmax (Shifted $x, $axes), $axes, Unshifted)),
  (log_softmax $x, $axes), Rounding>;

def ExpOfLogSoftmax : Rule<(exp (log_softmax $x, $axes, (attr "log_of", $_))), (softmax $x, $axes), Rounding>;

defvar AnyRows = (attr "masked_rows", $rows);
def SoftmaxThroughF32
    : ThroughF32<(softmax (InF32 $wide, $x), $axes, AnyRows), (softmax $x, $axes, AnyRows)>;
defvar AnyShift = (attr "shift", $shift);
def LogSoftmaxThroughF32
    : ThroughF32<(log_softmax (InF32 $wide, $x), $axes, AnyShift), (log_softmax $x, $axes, AnyShift)>;
