// A minimum or maximum in each of its forms.

#ifndef UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
#define UPRAISE_PATTERNS_RAISE_EXTREMUM_TD

include "Orders.td"

// Alternatives that are all the op `named`. At a root, each would otherwise get its
// own copy of the rest of the pattern.
class OneOp<Op named> : Fragment<(ins $alternatives), (named:$alternatives $_, $_, $_)>;

// The op `named` or an upstream twin, with `a` on either side. `order` is as if
// `a` were on the left.
class Extremum<Op named, list<dag> upstream> : Fragment<(ins $order, $a, $b),
  (oneOf (OneOp<named> (oneOf (named $order, $a, $b),
                              !foreach(o, SidedOrders, (with $order, o.order, (named o.swapped, $b, $a))),
                              (with $order, "prefer_number", (named "prefer_number", $b, $a)))),
         upstream)>;
def Max : Extremum<Up_MaxOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.max $a, $b)))>;
def Min : Extremum<Up_MinOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.min $a, $b)))>;

// $x, if $order is one of `orders`.
class Given<list<string> orders>
    : Fragment<(ins $order, $x), (oneOf !foreach(each, orders, (with $order, each, $x)))>;

#endif // UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
