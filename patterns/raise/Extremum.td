// A minimum or maximum in each of its forms.

#ifndef UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
#define UPRAISE_PATTERNS_RAISE_EXTREMUM_TD

include "Orders.td"

// Alternatives that are all the op `named`. At a root, each would otherwise get its
// own copy of the rest of the pattern.
class OneOp<Op named> : Fragment<(ins $alternatives), (named:$alternatives $_, $_, $_)>;

// The op `named` or an upstream twin, with `a` on either side. `order` is as if
// `a` were on the left.
// A "nan_any" order hides a poison on its right behind a NaN on its left. With
// `keepsPoison`, its sides swap only if the left one is a constant and no NaN.
class Extremum<Op named, list<dag> upstream, bit keepsPoison = 0> : Fragment<(ins $order, $a, $b),
  (oneOf (OneOp<named> (oneOf (named $order, $a, $b),
                              !foreach(o, SidedOrders, (with $order, o.order,
                                (named o.swapped, !if(!and(keepsPoison, o.hidesPoison), (where $b, (equal $b, $b)), (oneOf $b)), $a))),
                              (with $order, "prefer_number", (named "prefer_number", $b, $a)))),
         upstream)>;
defvar UpstreamMaxima = !foreach(o, UpstreamOrders, (with $order, o.order, (o.max $a, $b)));
defvar UpstreamMinima = !foreach(o, UpstreamOrders, (with $order, o.order, (o.min $a, $b)));
def Max : Extremum<Up_MaxOp, UpstreamMaxima>;
def Min : Extremum<Up_MinOp, UpstreamMinima>;
def LowerBound : Extremum<Up_MaxOp, UpstreamMaxima, 1>;
def UpperBound : Extremum<Up_MinOp, UpstreamMinima, 1>;

// $x, if $order is one of `orders`.
class Given<list<string> orders>
    : Fragment<(ins $order, $x), (oneOf !foreach(each, orders, (with $order, each, $x)))>;

#endif // UPRAISE_PATTERNS_RAISE_EXTREMUM_TD
