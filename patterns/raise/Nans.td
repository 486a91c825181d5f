// The pieces of Reals.td, told apart by what they make of a NaN.

#ifndef UPRAISE_PATTERNS_RAISE_NANS_TD
#define UPRAISE_PATTERNS_RAISE_NANS_TD

include "raise/Extremum.td"
include "raise/Reals.td"

// These options of an activation, under their own names.
defvar AsNan = (attr "nan", $nan);
defvar InPieces = (attr "pieces", $pieces);

// x > bound ? above : below, with one of these tests.
class PastBy<list<string> tests> : Fragment<(ins $x, $bound, $above, $below),
  (oneOf !foreach(p, tests, (SelectOp (Arith_CmpFOp p, $x, $bound), $above, $below)))>;
def PastWithNanBelow : PastBy<["ogt", "oge"]>;
def PastWithNanAbove : PastBy<["ugt", "uge"]>;

// A clamp that keeps a NaN, and those that put a bound in its place. The side that acts first decides.
def ClampKeepingNan : Fragment<(ins $x, $lo, $hi),
  (Up_ClampOp $lower, $upper, $_, (Given<KeepingNan> $lower, (Given<KeepingNan> $upper, $x)), $lo, $hi)>;
class Deciding<list<string> whereFirst> : Fragment<(ins $own, $other, $wins, $x),
  (Given<DroppingNan> $own, (oneOf (Given<KeepingNan> $other, $x),
                                   (Given<whereFirst> $wins, (Given<DroppingNan> $other, $x))))>;
def ClampLoweringNan : Fragment<(ins $x, $lo, $hi),
  (Up_ClampOp $lower, $upper, $wins, (Deciding<["upper", "lower_test"]> $lower, $upper, $wins, $x), $lo, $hi)>;
def ClampRaisingNan : Fragment<(ins $x, $lo, $hi),
  (Up_ClampOp $lower, $upper, $wins, (Deciding<["lower", "upper_test"]> $upper, $lower, $wins, $x), $lo, $hi)>;

// max(x, 0) and min(x, 0), where a NaN stays or gives zero.
class PositivePartBy<list<string> orders, Fragment clamp> : Fragment<(ins $x),
  (oneOf (Up_ReluOp $order, (Given<orders> $order, $x)), (clamp $x, (Zero), (Endless<"">)))>;
def PositivePartOrNan : PositivePartBy<KeepingNan, ClampKeepingNan>;
def PositivePartOrZero : PositivePartBy<DroppingNan, ClampLoweringNan>;

class SwappedOrders<list<string> orders> {
  list<string> all = !foreach(name, orders,
    !foldl(name, SidedOrders, found, o, !if(!eq(o.order, name), o.swapped, found)));
}
class NegativePartBy<list<string> orders, Op upstream, Fragment clamp> : Fragment<(ins $x),
  (oneOf (upstream $x, (Zero)),
         (Up_MinOp $order, (Given<orders> $order, $x), (Zero)),
         (Up_MinOp $order, (Zero), (Given<SwappedOrders<orders>.all> $order, $x)),
         (clamp $x, (Endless<"-">), (Zero)))>;
def NegativePartOrNan : NegativePartBy<KeepingNan, Arith_MinimumFOp, ClampKeepingNan>;
def NegativePartOrZero : NegativePartBy<DroppingNan, Arith_MinNumFOp, ClampRaisingNan>;

#endif // UPRAISE_PATTERNS_RAISE_NANS_TD
