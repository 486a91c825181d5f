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
defvar IntegerOrders = UpstreamOrders[0...1];

// A float order in which a fixed side wins a tie. `swapped` is the same with the
// sides swapped. `greater` says if the left side wins a maximum, `less` a minimum.
class SidedOrder<string nanSide, string swappedNan, string tieSide, string kind> {
  string tie = tieSide;
  string order = "nan_" # nanSide # "_tie_" # tie;
  string swapped = "nan_" # swappedNan # "_tie_" # !if(!eq(tie, "lhs"), "rhs", "lhs");
  string greater = kind # !if(!eq(tie, "lhs"), "ge", "gt");
  string less = kind # !if(!eq(tie, "lhs"), "le", "lt");
  // Of a NaN on the left and a number.
  bit keepsNan = !eq(kind, "u");
  bit hidesPoison = !eq(nanSide, "any");
}
// select(cmpf P lhs, rhs), lhs, rhs)
defvar SelectOrders = [SidedOrder<"lhs", "rhs", "lhs", "u">, SidedOrder<"lhs", "rhs", "rhs", "u">,
                       SidedOrder<"rhs", "lhs", "lhs", "o">, SidedOrder<"rhs", "lhs", "rhs", "o">];
// The same with a test for NaN, so that the result is NaN if any side is, or if both are.
defvar SidedOrders = SelectOrders # [
  SidedOrder<"any", "any", "lhs", "u">, SidedOrder<"any", "any", "rhs", "u">,
  SidedOrder<"both", "both", "lhs", "o">, SidedOrder<"both", "both", "rhs", "o">];

// By what becomes of a NaN input beside a number. The upstream order comes first.
defvar KeepingNan = ["propagate_nan"] # !foreach(o, !filter(o, SidedOrders, o.keepsNan), o.order);
defvar DroppingNan = ["ignore_nan", "prefer_number"] #
                     !foreach(o, !filter(o, SidedOrders, !not(o.keepsNan)), o.order);

// The compare by which an input passes a clamp's first test.
class BoundTest<string orderName, Op compareOp, string above, string below> {
  string order = orderName;
  Op compare = compareOp;
  string lower = above;
  string upper = below;
}
defvar SpelledBoundTests =
  [BoundTest<"signed", Arith_CmpIOp, "sge", "sle">, BoundTest<"unsigned", Arith_CmpIOp, "uge", "ule">] #
  !foreach(o, SelectOrders, BoundTest<o.order, Arith_CmpFOp, o.greater, o.less>);
defvar BoundTests = SpelledBoundTests #
  !foreach(o, SidedOrders[4...7], BoundTest<o.order, Arith_CmpFOp, o.greater, o.less>) #
  [BoundTest<"propagate_nan", Arith_CmpFOp, "uge", "ule">,
   BoundTest<"ignore_nan", Arith_CmpFOp, "oge", "ole">,
   BoundTest<"prefer_number", Arith_CmpFOp, "oge", "ole">];

#endif // UPRAISE_PATTERNS_ORDERS_TD
