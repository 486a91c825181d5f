// A compare and select in each of its four spellings, and a minimum or maximum
// in each of its forms.

#ifndef UPRAISE_PATTERNS_RAISE_COMPARE_TD
#define UPRAISE_PATTERNS_RAISE_COMPARE_TD

include "Orders.td"

// a P b = b mirror(P) a. The predicates are spelled [osu][gl][te].
class Mirror<string p> {
  string value = !substr(p, 0, 1) # !if(!eq(!substr(p, 1, 1), "g"), "l", "g") # !substr(p, 2);
}

// a P b = !(a negation(P) b). For floats, ordered and unordered trade places.
class Negation<Op compare, string p> {
  defvar kind = !substr(p, 0, 1);
  string value = !if(!eq(compare, Arith_CmpIOp), kind, !if(!eq(kind, "o"), "u", "o")) #
                 !substr(Mirror<p>.value, 1, 1) # !if(!eq(!substr(p, 2), "t"), "e", "t");
}

// a P b ? yes : no
class If<Op compare, string p, string q = Negation<compare, p>.value>
    : Fragment<(ins $a, $b, $yes, $no),
               (oneOf (SelectOp (compare p, $a, $b), $yes, $no),
                      (SelectOp (compare Mirror<p>.value, $b, $a), $yes, $no),
                      (SelectOp (compare q, $a, $b), $no, $yes),
                      (SelectOp (compare Mirror<q>.value, $b, $a), $no, $yes))>;

// The op `named` or an upstream twin, with `a` on either side. `order` is as if
// `a` were on the left.
class Extremum<Op named, list<dag> upstream> : Fragment<(ins $order, $a, $b),
  (oneOf (named $order, $a, $b),
         !foreach(o, SelectOrders, (with $order, o.order, (named o.swapped, $b, $a))),
         upstream)>;
def Max : Extremum<Up_MaxOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.max $a, $b)))>;
def Min : Extremum<Up_MinOp, !foreach(o, UpstreamOrders, (with $order, o.order, (o.min $a, $b)))>;

#endif // UPRAISE_PATTERNS_RAISE_COMPARE_TD
