// Minimum, maximum and relu. Clamps and saturations build on these results.

include "raise/Conditions.td"
include "raise/Extremum.td"

// a P b ? a : b
class Choose<string p> : Fragment<(ins $a, $b), (SelectOp (Arith_CmpFOp p, $a, $b), $a, $b)>;

// The other two orders are these with a and b swapped.
foreach o = !filter(o, SelectOrders, !eq(o.tie, "rhs")) in {
  def MaxBy_ # o.greater : Rule<(Choose<o.greater> $a, $b), (Up_MaxOp o.order, $a, $b)>;
  def MinBy_ # o.less : Rule<(Choose<o.less> $a, $b), (Up_MinOp o.order, $a, $b)>;
}

// p ? a : b = b ^ ((a ^ b) & -p) = b + ((a - b) & -p)
def Blended : Fragment<(ins $a, $b, $test),
  (oneOf (Arith_XOrIOp $b, (Masked (Arith_XOrIOp $a, $b), $test)),
         (Arith_AddIOp $b, (Masked (Arith_SubIOp $a, $b), $test)))>;

foreach o = IntegerOrders in {
  defvar s = !substr(o.order, 0, 1);
  def Max_ # o.order : Rule<(IfAbove<s> $a, $b, $a, $b), (o.max $a, $b)>;
  def Min_ # o.order : Rule<(IfAbove<s> $a, $b, $b, $a), (o.min $a, $b)>;
  def MaxByMask_ # o.order : Rule<(Blended $a, $b, (Exceeds<s, 1> $a, $b, $b)), (o.max $a, $b)>;
  def MinByMask_ # o.order : Rule<(Blended $a, $b, (Exceeds<s, 0> $a, $b, $b)), (o.min $a, $b)>;
}

// A test for NaN around a maximum or minimum changes its order.
multiclass NanTests<Op named, Fragment extremum, Op keepingNan, string relation> {
  foreach tie = ["lhs", "rhs"] in {
    defvar compare = "o" # relation # !if(!eq(tie, "lhs"), "e", "t");
    // isnan(a) ? a : max(a, b), and NumPy's a > b || isnan(a) ? a : b
    def OfAnyNan_ # tie : Rule<
      (oneOf (IfNan $a, $a, (extremum "nan_rhs_tie_" # tie, $a, $b)),
             (When $a, $b, (AtLeastOne (Arith_CmpFOp compare, $a, $b), (IsNan<1> $a))),
             (SelectOp (Arith_CmpFOp "uno", $a, $b), (oneOf Real<"nan">, (Arith_AddFOp $a, $b)),
                       (extremum "nan_rhs_tie_" # tie, $a, $b))),
      (named "nan_any_tie_" # tie, $a, $b)>;
    // isnan(b) ? a : max(a, b), and a > b || isnan(b) ? a : b
    def OfBothNan_ # tie : Rule<
      (oneOf (IfNan $b, $a, (extremum "nan_rhs_tie_" # tie, $a, $b)),
             (When $a, $b, (AtLeastOne (Arith_CmpFOp compare, $a, $b), (IsNan<1> $b)))),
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
defm Max : NanTests<Up_MaxOp, Max, Arith_MaximumFOp, "g">;
defm Min : NanTests<Up_MinOp, Min, Arith_MinimumFOp, "l">;

// The same tests, once their maximum has a constant side and has moved on.
let priority = 1 in
def NanTestOfConstant : Rule<(where (IfNan $c, $_, $value), (equal $c, $c)), (same $value)>;
foreach tie = ["lhs", "rhs"] in
  def ReluOrNan_ # tie : Rule<(IfNan $x, $x, (Up_ReluOp "nan_rhs_tie_" # tie, $x)),
                              (Up_ReluOp "nan_lhs_tie_" # tie, $x)>;
def ReluOfNumber : Rule<(IfNan $x, 0, (Up_ReluOp "propagate_nan", $x)), (Up_ReluOp "prefer_number", $x)>;

// max(x, +0) = relu(x)
def Relu : Rule<(Max $order, $x, 0), (Up_ReluOp $order, $x)>;

// x * (x > 0) = x & ~(x >> (n-1)) = x - min(x, 0) = relu(x). In i1, the 1 of x >= 1 is -1.
def ReluByMask : Rule<
  (oneOf (where (Masked $x, (Positive<1> $x)), (not (hasType $x, "i1"))),
         (Arith_AndIOp $x, (oneOf (Not (SignMask $x)), (SignMask (Not $x)))),
         (Arith_SubIOp $x, (Arith_MinSIOp $x, 0))),
  (Up_ReluOp "signed", $x)>;
let priority = -1 in
def MinByMask : Rule<(Arith_AndIOp $x, (SignMask $x)), (Arith_MinSIOp $x, 0)>;

// For floats, x * (x > 0) is -0 below zero and NaN at -inf, and x + |x| can overflow.
def AsFactor : Fragment<(ins $test), (oneOf (Arith_UIToFPOp $test), (SelectOp $test, 1, 0))>;
let priority = 1 in
def ReluByProduct : Rule<
  (where (Arith_MulFOp:$product $x, (AsFactor (oneOf !foreach(p, ["ogt", "oge", "ugt", "uge"],
                                                              (Arith_CmpFOp p, $x, 0))))),
         (hasFastMath $product, "nnan"), (hasFastMath $product, "nsz")),
  (Up_ReluOp "propagate_nan", $x)>;
def HalfOf : Fragment<(ins $x), (oneOf (Arith_MulFOp $x, Real<"0.5">), (Arith_DivFOp $x, 2))>;
def ReluByAbs : Rule<(HalfOf (where (Arith_AddFOp:$sum $x, (Math_AbsFOp (FullFloat $x))), (hasFastMath $sum, "ninf"))),
                     (Up_ReluOp "propagate_nan", $x)>;

// Against a constant that is no zero, ties cannot show and only x can be NaN,
// so an upstream op means exactly the same. A clamp or a relu is better still.
class AgainstNumber<Fragment extremum, list<string> orders> : Fragment<(ins $x, $c),
  (where (oneOf !foreach(order, !tail(orders), (extremum order, $x, $c))), (isNonzeroNumber $c))>;
let priority = -1 in {
  def MaxKeepingNan : Rule<(AgainstNumber<Max, KeepingNan> $x, $c), (Arith_MaximumFOp $x, $c)>;
  def MinKeepingNan : Rule<(AgainstNumber<Min, KeepingNan> $x, $c), (Arith_MinimumFOp $x, $c)>;
  def MaxDroppingNan : Rule<(AgainstNumber<Max, DroppingNan> $x, $c), (Arith_MaxNumFOp $x, $c)>;
  def MinDroppingNan : Rule<(AgainstNumber<Min, DroppingNan> $x, $c), (Arith_MinNumFOp $x, $c)>;
}
