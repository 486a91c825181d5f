// The orders of up.min and up.max, as tables for raising and lowering rules.

#ifndef UPRAISE_PATTERNS_ORDERS_TD
#define UPRAISE_PATTERNS_ORDERS_TD

include "upraise/Algebra.td"

// `swapped` is the order that means the same with the sides swapped. By the predicate `greater`
// the left side wins a maximum, and by `less` a minimum.
class Order<string name, string swappedName, string above, string below, Op compareOp = cmpf> {
  string order = name;
  string swapped = swappedName;
  Op compare = compareOp;
  string greater = above;
  string less = below;
}

// An order that upstream has ops for. These do not care which side is which.
class UpstreamOrder<string name, Op maxOp, Op minOp, string above, string below, Op compareOp = cmpf>
    : Order<name, name, above, below, compareOp> {
  Op maximum = maxOp;
  Op minimum = minOp;
}
def SignedOrder   : UpstreamOrder<"signed",        maxsi,    minsi,    "sge", "sle", cmpi>;
def UnsignedOrder : UpstreamOrder<"unsigned",      maxui,    minui,    "uge", "ule", cmpi>;
def PropagateNan  : UpstreamOrder<"propagate_nan", maximumf, minimumf, "uge", "ule">;
def IgnoreNan     : UpstreamOrder<"ignore_nan",    maxnumf,  minnumf,  "oge", "ole">;
defvar IntegerOrders = [SignedOrder, UnsignedOrder];
defvar UpstreamOrders = [SignedOrder, UnsignedOrder, PropagateNan, IgnoreNan];

// select(cmpf P lhs, rhs), lhs, rhs)
defvar SelectOrders = [Order<"nan_lhs_tie_lhs", "nan_rhs_tie_rhs", "uge", "ule">,
                       Order<"nan_lhs_tie_rhs", "nan_rhs_tie_lhs", "ugt", "ult">,
                       Order<"nan_rhs_tie_lhs", "nan_lhs_tie_rhs", "oge", "ole">,
                       Order<"nan_rhs_tie_rhs", "nan_lhs_tie_lhs", "ogt", "olt">];
// The same with a test for NaN, so that the result is NaN if any side is, or only if both are.
defvar AnyNanOrders = [Order<"nan_any_tie_lhs", "nan_any_tie_rhs", "uge", "ule">,
                       Order<"nan_any_tie_rhs", "nan_any_tie_lhs", "ugt", "ult">];
defvar BothNanOrders = [Order<"nan_both_tie_lhs", "nan_both_tie_rhs", "oge", "ole">,
                        Order<"nan_both_tie_rhs", "nan_both_tie_lhs", "ogt", "olt">,
                        Order<"prefer_number", "prefer_number", "oge", "ole">];
defvar OwnOrders = SelectOrders # AnyNanOrders # BothNanOrders;

// Float orders, by what becomes of a NaN on the left beside a number.
defvar OwnKeepingNan = ["nan_lhs_tie_lhs", "nan_lhs_tie_rhs", "nan_any_tie_lhs", "nan_any_tie_rhs"];
defvar OwnDroppingNan = ["nan_rhs_tie_lhs", "nan_rhs_tie_rhs", "nan_both_tie_lhs", "nan_both_tie_rhs", "prefer_number"];
defvar KeepingNan = ["propagate_nan"] # OwnKeepingNan;
defvar DroppingNan = ["ignore_nan"] # OwnDroppingNan;
// And by the side that wins a tie.
defvar TieLhs = ["nan_lhs_tie_lhs", "nan_rhs_tie_lhs", "nan_any_tie_lhs", "nan_both_tie_lhs"];
defvar TieRhs = ["nan_lhs_tie_rhs", "nan_rhs_tie_rhs", "nan_any_tie_rhs", "nan_both_tie_rhs"];

// $x, if $case is one of `cases`.
class Given<list<string> cases>
    : Fragment<(ins $case, $x), (oneOf !foreach(each, cases, (with $case, each, $x)))>;

#endif // UPRAISE_PATTERNS_ORDERS_TD
