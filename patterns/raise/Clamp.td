// A maximum and a minimum in either order. The outer one wins if the bounds cross.

include "raise/Conditions.td"
include "raise/Extremum.td"

// Of the two sides of a maximum or minimum, a constant is the bound.
def Input : Private<(ins $x), (where $x, (not (isConstant $x)))>;

// min(max(x, lo), hi)
def Clamp : Rule<(UpperBound $upper, (LowerBound $lower, (Input $x), $lo), $hi),
                 (clamp $lower, $upper, "upper", $x, $lo, $hi)>;
// If the other side is a maximum too, the relu is the likelier input.
let priority = 1 in
def ClampOfRelu : Rule<(UpperBound $upper, (relu $lower, $x), $hi), (clamp $lower, $upper, "upper", $x, 0, $hi)>;

// max(min(x, hi), lo)
def ClampMinFirst : Rule<(LowerBound $lower, (UpperBound $upper, (Input $x), $hi), $lo),
                         (clamp $lower, $upper, "lower", $x, $lo, $hi)>;
def ReluOfMin : Rule<(relu $lower, (UpperBound $upper, (Input $x), $hi)), (clamp $lower, $upper, "lower", $x, 0, $hi)>;

// MLIR 21 lacks this op.
foreach Math_ClampFOp = !instances<Op>("^Math_ClampFOp$") in
// What the op is meant to be. Upstream's expansion of it swaps the bounds.
def ClampOfMath : Rule<(Math_ClampFOp $x, $lo, $hi), (clamp "propagate_nan", "propagate_nan", "lower", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// Both compares test the input
//===----------------------------------------------------------------------===//

// The compare by which x wins a maximum in that order, or a minimum.
def WinsMax : Private<(ins $order, $x, $bound),
  (oneOf !foreach(o, IntegerOrders # SelectOrders, (with $order, o.order, (o.compare o.greater, $x, $bound))))>;
def WinsMin : Private<(ins $order, $x, $bound),
  (oneOf !foreach(o, IntegerOrders # SelectOrders, (with $order, o.order, (o.compare o.less, $x, $bound))))>;

// x < lo ? lo : min(x, hi), and x > hi ? hi : max(x, lo)
def ClampTestingLower : Rule<(choose (WinsMax $lower, $x, $lo), (Min $upper, $x, $hi), $lo),
                             (clamp $lower, $upper, "lower_test", $x, $lo, $hi)>;
def ClampTestingUpper : Rule<(choose (WinsMin $upper, $x, $hi), (Max $lower, $x, $lo), $hi),
                             (clamp $lower, $upper, "upper_test", $x, $lo, $hi)>;
def ClampTestingRelu : Rule<(choose (WinsMin $upper, $x, $hi), (relu $lower, $x), $hi),
                            (clamp $lower, $upper, "upper_test", $x, 0, $hi)>;

// The guards read an integer as signed.
def Ascending : Private<(ins $order, $lo, $hi, $pattern),
  (where (oneOf (with $order, "signed", $pattern), (with $order, "unsigned", (where $pattern, (lessOrEqual 0, $lo)))),
         (less $lo, $hi))>;

// Between constants the compares may be off by one. The inner select is matched here too, since
// on its own it can be a whole saturation. It goes before the rules above, which keep the test.
let priority = 1 in foreach o = IntegerOrders in {
  defvar passesLo = (Above o.order, $x, $lo);
  defvar passesHi = (Above o.order, $x, $hi);
  def ClampOfSelects_ # o.order : Rule<
    (Ascending o.order, $lo, $hi,
               (oneOf (choose passesLo, (oneOf (o.minimum $x, $hi), (choose passesHi, $hi, $x)), $lo),
                      (choose passesHi, $hi, (oneOf (o.maximum $x, $lo), (choose passesLo, $x, $lo))))),
    (clamp o.order, o.order, "upper", $x, $lo, $hi)>;
}

// lo <= x && x <= hi ? x : x < lo ? lo : hi
def ClampByRangeTest : Rule<(choose (both (sge $x, $lo), (sle $x, $hi)), $x, (select (slt $x, $lo), $lo, $hi)),
                            (clamp "signed", "signed", "lower_test", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// One form for each clamp between constants
//===----------------------------------------------------------------------===//

// $lo, if the guards' signed `less` can speak for both orders.
def Comparable : Private<(ins $lower, $upper, $lo),
  (oneOf (where $lo, (isFloat $lo)), (with $lower, "signed", (with $upper, "signed", $lo)),
         (where (with $lower, "unsigned", (with $upper, "unsigned", $lo)), (lessOrEqual 0, $lo)))>;
def Uncrossed : Private<(ins $lower, $upper, $wins, $x, $lo, $hi),
  (where (clamp $lower, $upper, $wins, $x, (Comparable $lower, $upper, $lo), $hi), (less $lo, $hi))>;

// Which bound comes first shows only if each would replace a NaN.
defvar NotDroppingNan = ["signed", "unsigned"] # KeepingNan;
// A test lets a zero pass a bound of the other sign, which the remaining orders need not.
defvar LikeTests = ["signed", "unsigned"] # TieLhs # TieRhs;
def UpperWins : Rule<
  (oneOf (Uncrossed $lower, $upper, "lower_test", (Given<LikeTests> $lower, $x), $lo, $hi),
         (Uncrossed $lower, $upper, "lower",
                    (oneOf:$x (Given<NotDroppingNan> $lower, $_), (Given<KeepingNan> $upper, $_)), $lo, $hi)),
  (clamp $lower, $upper, "upper", $x, $lo, $hi)>;
def LowerWins : Rule<(Uncrossed $lower, $upper, "upper_test", (Given<LikeTests> $upper, $x), $lo, $hi),
                     (clamp $lower, $upper, "lower", $x, $lo, $hi)>;

// At a bound that is no zero, an order says only what becomes of a NaN.
multiclass PlainOrders<string plain, list<string> orders> {
  defvar AtNumber = Fragment<(ins $order, $wins, $c),
    (Given<orders> $order, (where (Given<["upper", "lower"]> $wins, $c), (isNonzeroNumber $c)))>;
  // The other rules compare orders, so these are settled first, one side after the other.
  let priority = 3 in
  def Lower : Rule<(clamp $lower, $upper, $wins, $x, (AtNumber $lower, $wins, $lo), $hi),
                   (clamp plain, $upper, $wins, $x, $lo, $hi)>;
  // The second side.
  let priority = 2 in
  def Upper : Rule<(clamp $lower, $upper, $wins, $x, $lo, (AtNumber $upper, $wins, $hi)),
                   (clamp $lower, plain, $wins, $x, $lo, $hi)>;
}
defm NanKeptAt : PlainOrders<"propagate_nan", OwnKeepingNan>;
defm NanDroppedAt : PlainOrders<"ignore_nan", OwnDroppingNan>;

// Nothing negative is left for an unsigned minimum.
def SignedAfterAll : Rule<
  (where (clamp "signed", "unsigned", "upper", $x, $lo, $hi), (lessOrEqual 0, $lo), (lessOrEqual 0, $hi)),
  (clamp "signed", "signed", "upper", $x, $lo, $hi)>;

def Between : Private<(ins $order, $x, $lo, $hi), (clamp $order, $order, "upper", $x, $lo, $hi)>;

// TOSA's clamp that ignores NaN. Raised first, its inner part could merge with another clamp.
def ClampOfNumber : Rule<
  (where (IfNan $x, $lo, (oneOf (Between "propagate_nan", $x, $lo, $hi), (maximumf (minimumf $x, $hi), $lo))),
         (less $lo, $hi)),
  (clamp "prefer_number", "propagate_nan", "upper", $x, $lo, $hi)>;

//===----------------------------------------------------------------------===//
// Nested bounds: the tighter one of each side is enough
//===----------------------------------------------------------------------===//

// The guards cannot tell -0 from +0.
def NotMinusZero : Private<(ins $c), (oneOf:$c 0, (where $k, (not (equal $k, 0))))>;
def Bounding : Private<(ins $l, $u, $x, $lo, $hi),
  (Uncrossed $l, $u, "upper", $x, (NotMinusZero $lo), (NotMinusZero $hi))>;

// With one order for each side, a NaN ends at the same bound either way.
def ClampOfClamp : Rule<
  (where (oneOf (Bounding $l, $u, (Bounding $l, $u, $x, $below, $above), $lo, $hi),
                (Bounding $l, $u, (Bounding $l, $u, $x, $lo, $above), $below, $hi),
                (Bounding $l, $u, (Bounding $l, $u, $x, $below, $hi), $lo, $above),
                (Bounding $l, $u, (Bounding $l, $u, $x, $lo, $hi), $below, $above)),
         (lessOrEqual $below, $lo), (less $lo, $hi), (lessOrEqual $hi, $above)),
  (clamp $l, $u, "upper", $x, $lo, $hi)>;

def ReluTwice : Rule<(relu $order, (relu:$relu $order, $_)), (same $relu)>;
def ClampAfterRelu : Rule<(Uncrossed $l, $u, "upper", (relu $l, $x), (oneOf:$lo 0, (where $k, (less 0, $k))), $hi),
                          (clamp $l, $u, "upper", $x, $lo, $hi)>;
def ReluOfClamp : Rule<(where (relu $l, (Uncrossed $l, $u, "upper", $x, $lo, $hi)), (less $lo, 0), (less 0, $hi)),
                       (clamp $l, $u, "upper", $x, 0, $hi)>;

// A third bound. Against a constant that is no zero it is an upstream op by now.
class Third<Op op> : Private<(ins $order, $x, $c, $lo, $hi),
  (oneOf (op (Between $order, $x, $lo, $hi), $c), (Between $order, (op $x, $c), $lo, $hi))>;
foreach o = [SignedOrder, PropagateNan] in {
  def TighterLower_ # o.order : Rule<
    (where (oneOf (Third<o.maximum> o.order, $x, $lo, $loose, $hi), (Third<o.maximum> o.order, $x, $loose, $lo, $hi)),
           (less $loose, $lo), (less $lo, $hi)),
    (Between o.order, $x, $lo, $hi)>;
  def TighterUpper_ # o.order : Rule<
    (where (oneOf (Third<o.minimum> o.order, $x, $hi, $lo, $loose), (Third<o.minimum> o.order, $x, $loose, $lo, $hi)),
           (less $lo, $hi), (less $hi, $loose)),
    (Between o.order, $x, $lo, $hi)>;
}
