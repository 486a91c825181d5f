// Minimum, maximum, absolute value, relu and clamp.

include "Orders.td"

foreach o = UpstreamOrders in {
  def DefineMax_ # o.order : Rule<(Up_MaxOp o.order, $a, $b), (o.max $a, $b)>;
  def DefineMin_ # o.order : Rule<(Up_MinOp o.order, $a, $b), (o.min $a, $b)>;
}
foreach o = SelectOrders in {
  def DefineMax_ # o.order
      : Rule<(Up_MaxOp o.order, $a, $b), (SelectOp (Arith_CmpFOp o.greater, $a, $b), $a, $b)>;
  def DefineMin_ # o.order
      : Rule<(Up_MinOp o.order, $a, $b), (SelectOp (Arith_CmpFOp o.less, $a, $b), $a, $b)>;
}

foreach row = [["keep_zero", "olt"], ["flip_zero", "ole"]] in
  def DefineAbs_ # row[0]
      : Rule<(Up_AbsOp row[0], $x), (SelectOp (Arith_CmpFOp row[1], $x, 0), (Arith_NegFOp $x), $x)>;

def DefineRelu : Rule<(Up_ReluOp $order, $x), (Up_MaxOp $order, $x, 0)>;

def DefineClamp_upper : Rule<(Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi),
                             (Up_MinOp $upper, (Up_MaxOp $lower, $x, $lo), $hi)>;
def DefineClamp_lower : Rule<(Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi),
                             (Up_MaxOp $lower, (Up_MinOp $upper, $x, $hi), $lo)>;
