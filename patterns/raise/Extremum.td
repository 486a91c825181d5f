// A minimum or maximum in each of its forms.

#ifndef UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
#define UPRAISE_PATTERNS_RAISE_EXTREMUM_TD

include "Orders.td"

// The op `named` or an upstream twin, with `a` on either side. `order` is as if
// `a` were on the left.
class Extremum<Op named, list<dag> upstream> : Fragment<(ins $order, $a, $b),
  (oneOf (named $order, $a, $b),
         !foreach(o, SelectOrders, (with $order, o.order, (named o.swapped, $b, $a))),
         upstream)>;
def Max : Extremum<Up_MaxOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.max $a, $b)))>;
def Min : Extremum<Up_MinOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.min $a, $b)))>;

#endif // UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
