// Absolute values. A select differs from math.absf in the sign of a zero.

include "raise/Extremum.td"

// -x, with the sign of a zero flipped too.
def Negated : Fragment<(ins $x),
  (oneOf (Arith_NegFOp $x), (Arith_SubFOp Real<"-0">, $x), (Arith_MulFOp $x, -1))>;

// Which arm a NaN takes does not matter, nor which zero x is compared with.
class IfSign<string relation> : Fragment<(ins $x, $yes, $no),
  (oneOf !foreach(kind, ["o", "u"],
                  (SelectOp (Arith_CmpFOp kind # relation, $x, (oneOf 0, Real<"-0">)), $yes, $no)))>;

// x < 0 ? -x : x leaves both zeros alone, and x <= 0 ? -x : x flips both.
def AbsKeepingZero : Rule<(IfSign<"lt"> $x, (Negated $x), $x), (Up_AbsOp "keep_zero", $x)>;
def AbsFlippingZero : Rule<(IfSign<"le"> $x, (Negated $x), $x), (Up_AbsOp "flip_zero", $x)>;

// 0 - x is +0 for both zeros.
def AbsBySubtraction : Rule<(IfSign<"lt"> $x, (Arith_SubFOp 0, $x), $x), (Up_AbsOp "keep_zero", $x)>;
def AbsExactly : Rule<(IfSign<"le"> $x, (Arith_SubFOp 0, $x), $x), (Math_AbsFOp $x)>;

// max(x, -x) = |x|, and the side that wins a tie gives a zero its sign. If x is
// a minimum this is also a clamp, but hardly meant as one.
let priority = 1 in
def AbsByMaximum : Rule<(Max "propagate_nan", $x, (Negated $x)), (Math_AbsFOp $x)>;
let priority = 1 in foreach o = SelectOrders in
  def AbsByMax_ # o.order : Rule<(Max o.order, $x, (Negated $x)),
    (Up_AbsOp !if(!eq(!substr(o.order, 12), "lhs"), "keep_zero", "flip_zero"), $x)>;

// x < 0 ? 0 - x : x = max(x, 0 - x) = |x|, where the lowest integer stays as it is.
let priority = 1 in
def AbsInteger : Rule<(oneOf (SelectOp (Arith_CmpIOp "slt", $x, 0), (Arith_SubIOp 0, $x), $x),
                             (SelectOp (Arith_CmpIOp "sle", $x, 0), (Arith_SubIOp 0, $x), $x),
                             (Arith_MaxSIOp $x, (Arith_SubIOp 0, $x))),
                      (Math_AbsIOp $x)>;
