// Minimum, maximum, absolute value and difference, relu and clamp.

include "Orders.td"

foreach o = UpstreamOrders in {
  def DefineMax_ # o.order : Rule<(max o.order, $a, $b), (o.maximum $a, $b)>;
  def DefineMin_ # o.order : Rule<(min o.order, $a, $b), (o.minimum $a, $b)>;
}
foreach o = SelectOrders in {
  def DefineMax_ # o.order
      : Rule<(max o.order, $a, $b), (select (cmpf o.greater, $a, $b), $a, $b)>;
  def DefineMin_ # o.order
      : Rule<(min o.order, $a, $b), (select (cmpf o.less, $a, $b), $a, $b)>;
}

def OnNan : Private<(ins $x, $yes, $no), (select (uno $x, $x), $yes, $no)>;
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
defm DefineMax : DefineNanTests<max>;
defm DefineMin : DefineNanTests<min>;

foreach row = [["keep_zero", "olt"], ["flip_zero", "ole"]] in
  def DefineAbs_ # row[0]
      : Rule<(abs row[0], $x), (select (cmpf row[1], $x, 0), (negf $x), $x)>;
def DefineAbs_either_zero : Rule<(abs "either_zero", $x), (maxnumf $x, (negf $x))>;

foreach o = IntegerOrders in
  def DefineAbsDiff_ # o.order : Rule<(Up_AbsDiffOp o.order, $a, $b), (subi (o.maximum $a, $b), (o.minimum $a, $b))>;

def DefineRelu : Rule<(relu $order, $x), (max $order, $x, 0)>;

def DefineClamp_upper : Rule<(clamp $lower, $upper, "upper", $x, $lo, $hi),
                             (min $upper, (max $lower, $x, $lo), $hi)>;
def DefineClamp_lower : Rule<(clamp $lower, $upper, "lower", $x, $lo, $hi),
                             (max $lower, (min $upper, $x, $hi), $lo)>;
foreach t = UpstreamOrders # OwnOrders in {
  def DefineClamp_lower_test_ # t.order
      : Rule<(clamp t.order, $upper, "lower_test", $x, $lo, $hi),
             (select (t.compare t.greater, $x, $lo), (min $upper, $x, $hi), $lo)>;
  def DefineClamp_upper_test_ # t.order
      : Rule<(clamp $lower, t.order, "upper_test", $x, $lo, $hi),
             (select (t.compare t.less, $x, $hi), (max $lower, $x, $lo), $hi)>;
}
