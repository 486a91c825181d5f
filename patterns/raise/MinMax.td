// Minimum, maximum and relu. Clamps and saturations build on these results.

include "raise/Extremum.td"

// a P b ? a : b
class Choose<Op compare, string p> : Fragment<(ins $a, $b), (SelectOp (compare p, $a, $b), $a, $b)>;

// The other two orders are these with a and b swapped.
foreach o = !filter(o, SelectOrders, !or(!eq(o.greater, "ogt"), !eq(o.greater, "ugt"))) in {
  def MaxBy_ # o.greater : Rule<(Choose<Arith_CmpFOp, o.greater> $a, $b), (Up_MaxOp o.order, $a, $b)>;
  def MinBy_ # o.less : Rule<(Choose<Arith_CmpFOp, o.less> $a, $b), (Up_MinOp o.order, $a, $b)>;
}

// For integers, a >= b ? a : b is the negation of this with a and b swapped.
foreach o = [UpstreamOrders[0], UpstreamOrders[1]] in {
  defvar s = !substr(o.order, 0, 1);
  def Max_ # o.order : Rule<(Choose<Arith_CmpIOp, s # "gt"> $a, $b), (o.max $a, $b)>;
  def Min_ # o.order : Rule<(Choose<Arith_CmpIOp, s # "lt"> $a, $b), (o.min $a, $b)>;
}

// max(x, +0) = relu(x)
def Relu : Rule<(Max $order, $x, 0), (Up_ReluOp $order, $x)>;

// Against a constant that is no zero, ties cannot show and only x can be NaN,
// so an upstream op means exactly the same. A clamp or a relu is better still.
class BySide<Op named, string nanSide> : Fragment<(ins $x, $c),
  (where (oneOf !foreach(o, !filter(o, SelectOrders, !eq(!substr(o.order, 4, 3), nanSide)),
                         (oneOf (named o.order, $x, $c), (named o.swapped, $c, $x)))),
         (isNonzeroNumber $c))>;
let priority = -1 in {
  def MaxKeepingNan : Rule<(BySide<Up_MaxOp, "lhs"> $x, $c), (Arith_MaximumFOp $x, $c)>;
  def MinKeepingNan : Rule<(BySide<Up_MinOp, "lhs"> $x, $c), (Arith_MinimumFOp $x, $c)>;
  def MaxDroppingNan : Rule<(BySide<Up_MaxOp, "rhs"> $x, $c), (Arith_MaxNumFOp $x, $c)>;
  def MinDroppingNan : Rule<(BySide<Up_MinOp, "rhs"> $x, $c), (Arith_MinNumFOp $x, $c)>;
}
