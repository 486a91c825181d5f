// The orders of up.min and up.max, as tables for raising and lowering rules.

#ifndef UPRAISE_PATTERNS_ORDERS_TD
#define UPRAISE_PATTERNS_ORDERS_TD

include "upraise/Rules.td"

// An order that upstream has ops for. These do not care which side is which.
class UpstreamOrder<string orderName, Op maxOp, Op minOp> {
  string order = orderName;
  Op max = maxOp;
  Op min = minOp;
}
defvar UpstreamOrders = [
  UpstreamOrder<"signed",        Arith_MaxSIOp,    Arith_MinSIOp>,
  UpstreamOrder<"unsigned",      Arith_MaxUIOp,    Arith_MinUIOp>,
  UpstreamOrder<"propagate_nan", Arith_MaximumFOp, Arith_MinimumFOp>,
  UpstreamOrder<"ignore_nan",    Arith_MaxNumFOp,  Arith_MinNumFOp>];

// The order of select(cmpf P lhs, rhs), lhs, rhs), where P is `greater` for a
// maximum and `less` for a minimum. `swapped` is the same with the sides swapped.
class SelectOrder<string orderName, string swappedName, string gt, string lt> {
  string order = orderName;
  string swapped = swappedName;
  string greater = gt;
  string less = lt;
}
defvar SelectOrders = [
  SelectOrder<"nan_lhs_tie_lhs", "nan_rhs_tie_rhs", "uge", "ule">,
  SelectOrder<"nan_lhs_tie_rhs", "nan_rhs_tie_lhs", "ugt", "ult">,
  SelectOrder<"nan_rhs_tie_lhs", "nan_lhs_tie_rhs", "oge", "ole">,
  SelectOrder<"nan_rhs_tie_rhs", "nan_lhs_tie_lhs", "ogt", "olt">];

#endif // UPRAISE_PATTERNS_ORDERS_TD
