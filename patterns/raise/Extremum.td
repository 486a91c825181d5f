// A minimum or maximum in each of its forms, with `a` on either side. The order is as if `a` were on the left.

#ifndef UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
#define UPRAISE_PATTERNS_RAISE_EXTREMUM_TD

include "Orders.td"

def UpstreamMax : Private<(ins $order, $a, $b),
  (oneOf (with $order, "signed", (maxsi $a, $b)), (with $order, "propagate_nan", (maximumf $a, $b)),
         (with $order, "unsigned", (maxui $a, $b)), (with $order, "ignore_nan", (maxnumf $a, $b)))>;
def UpstreamMin : Private<(ins $order, $a, $b),
  (oneOf (with $order, "signed", (minsi $a, $b)), (with $order, "propagate_nan", (minimumf $a, $b)),
         (with $order, "unsigned", (minui $a, $b)), (with $order, "ignore_nan", (minnumf $a, $b)))>;

// The op `named` with its sides swapped, in one of `orders`.
class Swapped<Op named, list<Order> orders> : Fragment<(ins $order, $a, $b),
  (oneOf !foreach(o, orders, (with $order, o.order, (named o.swapped, $b, $a))))>;

class Own<Op named> : Fragment<(ins $order, $a, $b),
  (oneOf (named $order, $a, $b), (Swapped<named, OwnOrders> $order, $a, $b))>;
def Max : Fragment<(ins $order, $a, $b), (oneOf (Own<max> $order, $a, $b), (UpstreamMax $order, $a, $b))>;
def Min : Fragment<(ins $order, $a, $b), (oneOf (Own<min> $order, $a, $b), (UpstreamMin $order, $a, $b))>;

// A "nan_any" order hides a poison on its right behind a NaN on its left. So the sides of a
// bound swap only if the left one is a constant and no NaN.
class Bound<Op named, Fragment upstream> : Fragment<(ins $order, $a, $b),
  (oneOf (named $order, $a, $b), (Swapped<named, SelectOrders # BothNanOrders> $order, $a, $b),
         (where (Swapped<named, AnyNanOrders> $order, $a, $b), (equal $b, $b)), (upstream $order, $a, $b))>;
def LowerBound : Bound<max, UpstreamMax>;
def UpperBound : Bound<min, UpstreamMin>;

#endif // UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
