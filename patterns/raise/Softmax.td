// Softmax and its logarithm.

include "mlir/Dialect/Linalg/IR/LinalgOps.td"
include "raise/Reductions.td"

def Shifted : Fragment<(ins $x, $axes), (sum $x, (minus (MaxAlong $x, $axes)))>;

// e / sum(e), where e = exp(x - max(x))
def Share : Fragment<(ins $x, $axes), (product (Math_ExpOp:$e $x), (over (SumAlong $e, $axes)))>;
def Softmax : Rule<(Share (Shifted $x, $axes), $axes), (Up_SoftmaxOp $x, $axes), Rounding>;
def SoftmaxUnshifted : Rule<(Share $x, $axes), (Up_SoftmaxOp $x, $axes, (attr "shift", "none")), Rounding>;
def SoftmaxOfLinalg : Rule<(Linalg_SoftmaxOp $x, $_, $axes), (Up_SoftmaxOp $x, $axes), Rounding>;

// Zeros for a row that is all -inf, which a maximum from -inf can tell too.
def IsLowest : Fragment<(ins $x), (Arith_CmpFOp "oeq", (Extended $x), Real<"-inf">)>;
def IsMaskedRow : Fragment<(ins $x, $axes),
  (oneOf (reduce Arith_AndIOp, (IsLowest $x), $axes, 1),
         (IsLowest (reduce Arith_MaximumFOp, $x, $axes, Real<"-inf">)))>;
def SoftmaxOfMaskedRows : Rule<
  (SelectOp (IsMaskedRow $x, $axes), (Zero),
            (oneOf (Up_SoftmaxOp $x, $axes), (Share (Shifted $x, $axes), $axes))),
  (Up_SoftmaxOp $x, $axes, (attr "masked_rows", "zero")), Rounding>;

// d - log(sum(exp(d))), where d = x - max(x). The shift may have been guarded against an infinite
// maximum, where the result is NaN either way.
def LogTotal : Fragment<(ins $d, $axes), (Math_LogOp (SumAlong (Math_ExpOp $d), $axes))>;
def FiniteMax : Fragment<(ins $x, $axes),
  (oneOf (MaxAlong $x, $axes),
         (SelectOp (Arith_CmpFOp "oeq", (Extended (Magnitude (MaxAlong:$peak $x, $axes))), Real<"inf">),
                   (Zero), $peak))>;
def LogSoftmax : Rule<
  (sum $x, (minus (FiniteMax:$shift $x, $axes)), (minus (LogTotal (sum $x, (minus $shift)), $axes))),
  (Up_LogSoftmaxOp $x, $axes), Rounding>;

// These give -inf where the sum overflows, and where a quotient underflows.
defvar Unshifted = (attr "shift", "none");
defvar OfQuotient = (attr "log_of", "quotient");
def LogSoftmaxUnshifted : Rule<(sum $x, (minus (LogTotal $x, $axes))), (Up_LogSoftmaxOp $x, $axes, Unshifted), Rounding>;
def LogOfSoftmax : Rule<(Math_LogOp (Up_SoftmaxOp $x, $axes)), (Up_LogSoftmaxOp $x, $axes, OfQuotient), Rounding>;

def LogSoftmaxOfShifted : Rule<
  (oneOf (Up_LogSoftmaxOp (Shifted $x, $axes), $axes), (Up_LogSoftmaxOp (Shifted $x, $axes), $axes, Unshifted)),
  (Up_LogSoftmaxOp $x, $axes), Rounding>;

def ExpOfLogSoftmax : Rule<(Math_ExpOp (Up_LogSoftmaxOp $x, $axes, (attr "log_of", $_))), (Up_SoftmaxOp $x, $axes), Rounding>;

defvar AnyRows = (attr "masked_rows", $rows);
def SoftmaxThroughF32
    : ThroughF32<(Up_SoftmaxOp (InF32 $wide, $x), $axes, AnyRows), (Up_SoftmaxOp $x, $axes, AnyRows)>;
defvar AnyShift = (attr "shift", $shift);
def LogSoftmaxThroughF32
    : ThroughF32<(Up_LogSoftmaxOp (InF32 $wide, $x), $axes, AnyShift), (Up_LogSoftmaxOp $x, $axes, AnyShift)>;
