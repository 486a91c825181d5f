// A maximum or minimum along an axis, together with where it is.

include "raise/Conditions.td"
include "raise/Extremum.td"

// For a maximum, $high is the element x and $low the best so far. For a minimum it is the reverse.
def Greater : Private<(ins $order, $high, $low),
  (oneOf (ogt $high, $low), (with $order, "signed", (sgt $high, $low)), (with $order, "unsigned", (ugt $high, $low)))>;
def AtLeast : Private<(ins $order, $high, $low),
  (oneOf (oge $high, $low), (with $order, "signed", (sge $high, $low)), (with $order, "unsigned", (uge $high, $low)))>;
def Tie : Private<(ins $x, $best), (oneOf (oeq $x, $best), (eq $x, $best))>;

// The first NaN wins, as a test for x and as one for the best so far.
def Takes : Private<(ins $x, $best, $high, $low),
  (oneOf (ori (ogt $high, $low), (andi (IsNan $x), (oeq $best, $best))),
         (andi (cmpf "ugt", $high, $low), (ord $best, $best)))>;
def Keeps : Private<(ins $best, $high, $low), (ori (ogt $low, $high), (IsNan $best))>;

// Whether the index moves to x.
def Moves : Private<(ins $order, $picks, $x, $best, $high, $low),
  (oneOf (with $picks, "first", (Greater $order, $high, $low)), (with $picks, "last", (AtLeast $order, $high, $low)),
         (with $picks, "first_or_nan", (cmpf "ugt", $high, $low)),
         (with $picks, "last_or_nan", (cmpf "uge", $high, $low)),
         (with $picks, "first_nan", (Takes $x, $best, $high, $low)),
         (with $picks, "last_nan", (ori (oge $high, $low), (IsNan $x))))>;

multiclass WithIndex<Op named, Fragment extremum, dag high, dag low> {
  defvar value = (carry $best, $start,
    (oneOf (extremum $order, $x, $best),
           (with $order, "nan_any_tie_rhs", (select (Takes $x, $best, high, low), $x, $best)),
           (with $order, "nan_any_tie_lhs", (select (Keeps $best, high, low), $best, $x))));

  // StableHLO and JAX give a tie to the lesser index, which is the one so far.
  defvar moved = (choose (Moves $order, $picks, $x, $best, high, low), (index $axis), $at);
  defvar lesser = (minsi (Given<["first", "first_or_nan", "first_nan"]> $picks, $at), (index $axis));
  defvar stays = (oneOf (with $picks, "first_nan", (Keeps $best, high, low)),
                        (with $picks, "first", (where (Greater $order, low, high), (isInteger $x))));
  defvar place = (carry $at, 0, (oneOf moved, (select (Tie $x, $best), lesser, moved),
    (select (ori stays, (andi (Tie $x, $best), (slt $at, (index $axis)))), $at, (index $axis))));

  // Without its index it stays a plain reduction, which other rules know.
  defvar result = (named $order, $picks, $x, $start, $axis);
  def "" : Rule<(where (recurrence:$r $axis, value, place), (not (isResultUnused $r, 1))), result>;
  // TOSA has the index first.
  def IndexFirst : Rule<(where (recurrence:$r $axis, place, value), (not (isResultUnused $r, 0))),
                        (results (resultOf 1, result), (resultOf 0, result))>;
}
defm ArgMax : WithIndex<Up_ArgMaxOp, LowerBound, (oneOf $x), (oneOf $best)>;
defm ArgMin : WithIndex<Up_ArgMinOp, UpperBound, (oneOf $best), (oneOf $x)>;
