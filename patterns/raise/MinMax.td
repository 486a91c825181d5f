// Minimum, maximum and relu. Clamps and saturations build on these results.

include "raise/Conditions.td"
include "raise/Extremum.td"

// The other two orders are these with a and b swapped.
foreach o = [SelectOrders[1], SelectOrders[3]] in {
  def MaxBy_ # o.greater : Rule<(select (cmpf o.greater, $a, $b), $a, $b), (max o.order, $a, $b)>;
  def MinBy_ # o.less : Rule<(select (cmpf o.less, $a, $b), $a, $b), (min o.order, $a, $b)>;
}
foreach o = IntegerOrders in {
  def Max_ # o.order : Rule<(choose (Above o.order, $a, $b), $a, $b), (o.maximum $a, $b)>;
  def Min_ # o.order : Rule<(choose (Above o.order, $a, $b), $b, $a), (o.minimum $a, $b)>;
}

// A test for NaN around a maximum or minimum changes its order.
multiclass NanTests<Op named, Fragment extremum, Op keepingNan, string orTie, string strictly> {
  foreach row = [["lhs", orTie], ["rhs", strictly]] in {
    defvar tie = row[0];
    defvar wins = (cmpf row[1], $a, $b);
    defvar plain = (extremum "nan_rhs_tie_" # tie, $a, $b);
    // isnan(a) ? a : max(a, b), and NumPy's a > b || isnan(a) ? a : b
    def OfAnyNan_ # tie : Rule<
      (oneOf (IfNan $a, $a, plain), (choose (atLeastOne wins, (IsNan $a)), $a, $b),
             (select (uno $a, $b), (oneOf Real<"nan">, (addf $a, $b)), plain)),
      (named "nan_any_tie_" # tie, $a, $b)>;
    // isnan(b) ? a : max(a, b), and a > b || isnan(b) ? a : b
    def OfBothNan_ # tie : Rule<(oneOf (IfNan $b, $a, plain), (choose (atLeastOne wins, (IsNan $b)), $a, $b)),
                                (named "nan_both_tie_" # tie, $a, $b)>;
  }
  def OfNumberOrNan : Rule<(where (IfNan $a, $a, (extremum "ignore_nan", $a, $c)), (isNonzeroNumber $c)),
                           (keepingNan $a, $c)>;
  // torch.fmax tests the second side too.
  def OfBothNanAgain : Rule<
    (IfNan $a, $b, (oneOf:$done (extremum "nan_both_tie_lhs", $a, $b), (extremum "nan_both_tie_rhs", $a, $b))),
    (same $done)>;
  // TOSA tests each side that may be NaN.
  def OfNumbers : Rule<
    (oneOf (IfNan $b, $a, (IfNan $a, $b, (extremum "propagate_nan", $a, $b))),
           (where (IfNan $a, $b, (extremum "propagate_nan", $a, $b)), (equal $b, $b))),
    (named "prefer_number", $a, $b)>;
}
defm Max : NanTests<max, Max, maximumf, "oge", "ogt">;
defm Min : NanTests<min, Min, minimumf, "ole", "olt">;

// The same tests, once their maximum has a constant side and has moved on. A test that
// cannot hold goes before any rule reads it as part of an order.
let priority = 1 in
def NanTestOfConstant : Rule<(where (IfNan $c, $_, $value), (equal $c, $c)), (same $value)>;
foreach tie = ["lhs", "rhs"] in
  def ReluOrNan_ # tie : Rule<(IfNan $x, $x, (relu "nan_rhs_tie_" # tie, $x)), (relu "nan_lhs_tie_" # tie, $x)>;
def ReluOfNumber : Rule<(IfNan $x, 0, (relu "propagate_nan", $x)), (relu "prefer_number", $x)>;

// max(x, +0) = relu(x)
def Relu : Rule<(Max $order, $x, 0), (relu $order, $x)>;

// x * (x > 0) = x & ~(x >> (n-1)) = x - min(x, 0) = relu(x). In i1, the 1 of x >= 1 is -1.
def ReluByMask : Rule<
  (oneOf (where (choose (Positive $x), $x, 0), (not (hasType $x, "i1"))),
         (andi $x, (oneOf (Inverted (SignMask $x)), (SignMask (Inverted $x)))), (subi $x, (minsi $x, 0))),
  (relu "signed", $x)>;
def MinByMask : Rule<(andi $x, (SignMask $x)), (minsi $x, 0)>;

// For floats, x * (x > 0) is -0 below zero and NaN at -inf, and x + |x| can overflow.
def AsFactor : Private<(ins $test), (oneOf (uitofp $test), (select $test, 1, 0))>;
// It is also a leaky relu with a slope of zero.
let priority = 1 in
def ReluByProduct : Rule<
  (where (mulf:$product $x, (AsFactor (oneOf (ogt $x, 0), (oge $x, 0), (cmpf "ugt", $x, 0), (cmpf "uge", $x, 0)))),
         (hasFastMath $product, "nnan"), (hasFastMath $product, "nsz")),
  (relu "propagate_nan", $x)>;
def HalfOf : Private<(ins $x), (oneOf (mulf $x, Real<"0.5">), (divf $x, 2))>;
def ReluByAbs : Rule<(HalfOf (where (addf:$sum $x, (absf (FullFloat $x))), (hasFastMath $sum, "ninf"))),
                     (relu "propagate_nan", $x)>;

// Against a constant that is no zero, ties cannot show and only x can be NaN,
// so an upstream op means exactly the same.
class AgainstNumber<Op named, list<string> orders> : Private<(ins $x, $c),
  (where (Own<named> $order, (Given<orders> $order, $x), $c), (isNonzeroNumber $c))>;
// A clamp or a relu is better still.
let priority = -1 in {
  def MaxKeepingNan : Rule<(AgainstNumber<max, OwnKeepingNan> $x, $c), (maximumf $x, $c)>;
  def MinKeepingNan : Rule<(AgainstNumber<min, OwnKeepingNan> $x, $c), (minimumf $x, $c)>;
  def MaxDroppingNan : Rule<(AgainstNumber<max, OwnDroppingNan> $x, $c), (maxnumf $x, $c)>;
  def MinDroppingNan : Rule<(AgainstNumber<min, OwnDroppingNan> $x, $c), (minnumf $x, $c)>;
}
