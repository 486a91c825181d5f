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

def OnNan : Fragment<(ins $x, $yes, $no), (SelectOp (Arith_CmpFOp "uno", $x, $x), $yes, $no)>;
multiclass DefineNanTests<Op named> {
  foreach tie = ["lhs", "rhs"] in {
    def _nan_any_tie_ # tie : Rule<(named "nan_any_tie_" # tie, $a, $b),
                                   (OnNan $a, $a, (named "nan_rhs_tie_" # tie, $a, $b))>;
    def _nan_both_tie_ # tie : Rule<(named "nan_both_tie_" # tie, $a, $b),
                                    (OnNan $a, $b, (named "nan_lhs_tie_" # tie, $a, $b))>;
  }
  def _prefer_number : Rule<(named "prefer_number", $a, $b),
                            (OnNan $b, $a, (OnNan $a, $b, (named "propagate_nan", $a, $b)))>;
}
defm DefineMax : DefineNanTests<Up_MaxOp>;
defm DefineMin : DefineNanTests<Up_MinOp>;

foreach row = [["keep_zero", "olt"], ["flip_zero", "ole"]] in
  def DefineAbs_ # row[0]
      : Rule<(Up_AbsOp row[0], $x), (SelectOp (Arith_CmpFOp row[1], $x, 0), (Arith_NegFOp $x), $x)>;
def DefineAbs_either_zero : Rule<(Up_AbsOp "either_zero", $x), (Arith_MaxNumFOp $x, (Arith_NegFOp $x))>;

def DefineRelu : Rule<(Up_ReluOp $order, $x), (Up_MaxOp $order, $x, 0)>;

def DefineClamp_upper : Rule<(Up_ClampOp $lower, $upper, "upper", $x, $lo, $hi),
                             (Up_MinOp $upper, (Up_MaxOp $lower, $x, $lo), $hi)>;
def DefineClamp_lower : Rule<(Up_ClampOp $lower, $upper, "lower", $x, $lo, $hi),
                             (Up_MaxOp $lower, (Up_MinOp $upper, $x, $hi), $lo)>;
foreach t = BoundTests in {
  def DefineClamp_lower_test_ # t.order
      : Rule<(Up_ClampOp t.order, $upper, "lower_test", $x, $lo, $hi),
             (SelectOp (t.compare t.lower, $x, $lo), (Up_MinOp $upper, $x, $hi), $lo)>;
  def DefineClamp_upper_test_ # t.order
      : Rule<(Up_ClampOp $lower, t.order, "upper_test", $x, $lo, $hi),
             (SelectOp (t.compare t.upper, $x, $hi), (Up_MaxOp $lower, $x, $lo), $hi)>;
}
