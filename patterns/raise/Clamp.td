// A maximum and a minimum in either order. The outer one wins if the bounds cross.

include "raise/Conditions.td"
include "raise/Extremum.td"

// Of the two sides of a maximum or minimum, a constant is the bound.
def Input : Fragment<(ins $x), (where $x, (not (isConstant $x)))>;

// min(max(x, lo), hi)
def Clamp : Rule<(UpperBound $upper, (LowerBound $lower, (Input $x), $lo), $hi),
                 (Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi)>;
let priority = 1 in
def ClampOfRelu : Rule<(UpperBound $upper, (Up_ReluOp $lower, $x), $hi),
                       (Up_ClampOp $lower, $upper, "upper", $x, 0, $hi)>;

// max(min(x, hi), lo)
def ClampMinFirst : Rule<(LowerBound $lower, (UpperBound $upper, (Input $x), $hi), $lo),
                         (Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi)>;
def ReluOfMin : Rule<(Up_ReluOp $lower, (UpperBound $upper, (Input $x), $hi)),
                     (Up_ClampOp $lower, $upper, "lower", $x, 0, $hi)>;

// What the op is meant to be. Upstream's expansion of it swaps the bounds.
def ClampOfMath : Rule<(Math_ClampFOp $x, $lo, $hi),
                       (Up_ClampOp "propagate_nan", "propagate_nan", "lower", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// Both compares test the input
//===----------------------------------------------------------------------===//

class Passes<BoundTest t, string p, bit holds> : Fragment<(ins $x, $bound),
  !if(!eq(t.compare, Arith_CmpIOp), (CmpI<!substr(p, 0, 1), !substr(p, 1), holds> $x, $bound),
                                    (CmpF<!substr(p, 0, 1), !substr(p, 1), holds> $x, $bound))>;
class PassesBound<bit isLower, bit holds> : Fragment<(ins $order, $x, $bound),
  (oneOf !foreach(t, SpelledBoundTests,
                  (with $order, t.order, (Passes<t, !if(isLower, t.lower, t.upper), holds> $x, $bound))))>;
class Tested<bit isLower> : Fragment<(ins $order, $x, $bound, $rest),
  (If (PassesBound<isLower, 1> $order, $x, $bound), (PassesBound<isLower, 0> $order, $x, $bound),
      $rest, $bound)>;

// x < lo ? lo : min(x, hi), and x > hi ? hi : max(x, lo)
def ClampTestingLower : Rule<(Tested<1> $lower, $x, $lo, (Min $upper, $x, $hi)),
                             (Up_ClampOp $lower, $upper, "lower_test", $x, $lo, $hi)>;
def ClampTestingUpper : Rule<(Tested<0> $upper, $x, $hi, (Max $lower, $x, $lo)),
                             (Up_ClampOp $lower, $upper, "upper_test", $x, $lo, $hi)>;
def ClampTestingRelu : Rule<(Tested<0> $upper, $x, $hi, (Up_ReluOp $lower, $x)),
                            (Up_ClampOp $lower, $upper, "upper_test", $x, 0, $hi)>;

// Between constants the compares may be off by one. The inner select is matched
// here too, since on its own it can be a whole saturation.
let priority = 1 in foreach o = IntegerOrders in {
  defvar s = !substr(o.order, 0, 1);
  def ClampOfSelects_ # o.order : Rule<
    (where (oneOf (IfAbove<s> $x, $lo, (oneOf (o.min $x, $hi), (IfAbove<s> $x, $hi, $hi, $x)), $lo),
                  (IfAbove<s> $x, $hi, $hi, (oneOf (o.max $x, $lo), (IfAbove<s> $x, $lo, $x, $lo)))),
           (less $lo, $hi), !if(!eq(s, "u"), [(lessOrEqual 0, $lo)], []<dag>)),
    (Up_ClampOp o.order, o.order, "upper", $x, $lo, $hi)>;
}

// lo <= x && x <= hi ? x : x < lo ? lo : hi
def ClampByRangeTest : Rule<
  (oneOf (When $x, (SelectOp (Arith_CmpIOp "slt", $x, $lo), $lo, $hi),
               (Both (Arith_CmpIOp "sge", $x, $lo), (Arith_CmpIOp "sle", $x, $hi))),
         (Unless $x, (SelectOp (Arith_CmpIOp "slt", $x, $lo), $lo, $hi),
                 (AtLeastOne (Arith_CmpIOp "slt", $x, $lo), (Arith_CmpIOp "sgt", $x, $hi)))),
  (Up_ClampOp "signed", "signed", "lower_test", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// One form for each clamp between constants
//===----------------------------------------------------------------------===//

// $lo, if the guards' signed `less` can speak for both orders.
def Comparable : Fragment<(ins $lower, $upper, $lo),
  (oneOf (where $lo, (isFloat $lo)), (with $lower, "signed", (with $upper, "signed", $lo)),
         (where (with $lower, "unsigned", (with $upper, "unsigned", $lo)), (lessOrEqual 0, $lo)))>;
def Uncrossed : Fragment<(ins $lower, $upper, $wins, $x, $lo, $hi),
  (where (Up_ClampOp $lower, $upper, $wins, $x, (Comparable $lower, $upper, $lo), $hi), (less $lo, $hi))>;

// Which bound comes first shows only if each would replace a NaN.
defvar NotDroppingNan = ["signed", "unsigned"] # KeepingNan;
// A test lets a zero pass a bound of the other sign, which the remaining orders need not.
defvar LikeTests = ["signed", "unsigned"] # !foreach(o, SidedOrders, o.order);
def UpperWins : Rule<
  (oneOf (Uncrossed $lower, $upper, "lower_test", (Given<LikeTests> $lower, $x), $lo, $hi),
         (Uncrossed $lower, $upper, "lower",
                    (oneOf:$x (Given<NotDroppingNan> $lower, $_), (Given<KeepingNan> $upper, $_)), $lo, $hi)),
  (Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi)>;
def LowerWins : Rule<(Uncrossed $lower, $upper, "upper_test", (Given<LikeTests> $upper, $x), $lo, $hi),
                     (Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi)>;

// At a bound that is no zero, an order says only what becomes of a NaN.
class AtNumber<list<string> orders> : Fragment<(ins $order, $wins, $c),
  (Given<!tail(orders)> $order, (where (Given<["upper", "lower"]> $wins, $c), (isNonzeroNumber $c)))>;
foreach orders = [KeepingNan, DroppingNan] in {
  let priority = 3 in def LowerOrder_ # orders[0]
      : Rule<(Up_ClampOp $lower, $upper, $wins, $x, (AtNumber<orders> $lower, $wins, $lo), $hi),
             (Up_ClampOp orders[0], $upper, $wins, $x, $lo, $hi)>;
  let priority = 2 in def UpperOrder_ # orders[0]
      : Rule<(Up_ClampOp $lower, $upper, $wins, $x, $lo, (AtNumber<orders> $upper, $wins, $hi)),
             (Up_ClampOp $lower, orders[0], $wins, $x, $lo, $hi)>;
}

// Nothing negative is left for an unsigned minimum.
def SignedAfterAll : Rule<
  (where (Up_ClampOp "signed", "unsigned", "upper", $x, $lo, $hi), (lessOrEqual 0, $lo), (lessOrEqual 0, $hi)),
  (Up_ClampOp "signed", "signed", "upper", $x, $lo, $hi)>;

// TOSA's clamp that ignores NaN. Raised first, its inner part could merge with another clamp.
def ClampOfNumber : Rule<
  (where (IfNan $x, $lo, (oneOf (Up_ClampOp "propagate_nan", "propagate_nan", "upper", $x, $lo, $hi),
                                (Arith_MaximumFOp (Arith_MinimumFOp $x, $hi), $lo))),
         (less $lo, $hi)),
  (Up_ClampOp "prefer_number", "propagate_nan", "upper", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// Nested bounds: the tighter one of each side is enough
//===----------------------------------------------------------------------===//

// The guards cannot tell -0 from +0.
def NotMinusZero : Fragment<(ins $c), (oneOf:$c 0, (where $k, (not (equal $k, 0))))>;
def Bounding : Fragment<(ins $l, $u, $x, $lo, $hi),
  (Uncrossed $l, $u, "upper", $x, (NotMinusZero $lo), (NotMinusZero $hi))>;

// With one order for each side, a NaN ends at the same bound either way.
def ClampOfClamp : Rule<
  (where (oneOf (Bounding $l, $u, (Bounding $l, $u, $x, $below, $above), $lo, $hi),
                (Bounding $l, $u, (Bounding $l, $u, $x, $lo, $above), $below, $hi),
                (Bounding $l, $u, (Bounding $l, $u, $x, $below, $hi), $lo, $above),
                (Bounding $l, $u, (Bounding $l, $u, $x, $lo, $hi), $below, $above)),
         (lessOrEqual $below, $lo), (less $lo, $hi), (lessOrEqual $hi, $above)),
  (Up_ClampOp $l, $u, "upper", $x, $lo, $hi)>;

def ReluTwice : Rule<(Up_ReluOp $order, (Up_ReluOp:$relu $order, $_)), (same $relu)>;
def ClampAfterRelu : Rule<
  (Uncrossed $l, $u, "upper", (Up_ReluOp $l, $x), (oneOf:$lo 0, (where $k, (less 0, $k))), $hi),
  (Up_ClampOp $l, $u, "upper", $x, $lo, $hi)>;

// A third bound. Against a constant that is no zero it is an upstream op by now.
class Third<UpstreamOrder o, Op op> : Fragment<(ins $x, $c, $lo, $hi),
  (oneOf (op (Up_ClampOp o.order, o.order, "upper", $x, $lo, $hi), $c),
         (Up_ClampOp o.order, o.order, "upper", (op $x, $c), $lo, $hi))>;
foreach o = [UpstreamOrders[0], UpstreamOrders[2]] in {
  defvar clamp = Fragment<(ins $x, $lo, $hi), (Up_ClampOp o.order, o.order, "upper", $x, $lo, $hi)>;
  let priority = 1 in def TighterLower_ # o.order : Rule<
    (where (oneOf (Third<o, o.max> $x, $lo, $loose, $hi), (Third<o, o.max> $x, $loose, $lo, $hi)),
           (less $loose, $lo), (less $lo, $hi)),
    (clamp $x, $lo, $hi)>;
  def TighterUpper_ # o.order : Rule<
    (where (oneOf (Third<o, o.min> $x, $hi, $lo, $loose), (Third<o, o.min> $x, $loose, $lo, $hi)),
           (less $lo, $hi), (less $hi, $loose)),
    (clamp $x, $lo, $hi)>;
}
def ReluOfClamp : Rule<
  (where (Up_ReluOp $l, (Uncrossed $l, $u, "upper", $x, $lo, $hi)), (less $lo, 0), (less 0, $hi)),
  (Up_ClampOp $l, $u, "upper", $x, 0, $hi)>;
