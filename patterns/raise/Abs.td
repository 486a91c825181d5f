// Absolute values. A select differs from math.absf in the sign of a zero.

include "raise/Conditions.td"
include "raise/Extremum.td"

// -x, with the sign of a zero flipped too.
def Negated : Fragment<(ins $x),
  (oneOf (Arith_NegFOp $x), (Arith_SubFOp Real<"-0">, $x), (Arith_MulFOp $x, -1))>;

// Which arm a NaN takes does not matter, nor which zero x is compared with.
class HasSign<string relation, bit holds> : Fragment<(ins $x),
  (oneOf !foreach(kind, ["o", "u"], (CmpF<kind, relation, holds> $x, (AnyZero))))>;
class IfSign<string relation> : Fragment<(ins $x, $yes, $no),
  (If (HasSign<relation, 1> $x), (HasSign<relation, 0> $x), $yes, $no)>;
class NegatedIf<string relation> : Fragment<(ins $x),
  (oneOf (IfSign<relation> $x, (Negated $x), $x), (Arith_MulFOp $x, (IfSign<relation> $x, -1, 1)))>;

def FloatSign : Fragment<(ins $x),
  (oneOf (SelectOp (Arith_CmpFOp "olt", $x, 0), -1, (SelectOp (Arith_CmpFOp "ogt", $x, 0), 1, 0)),
         (SelectOp (Arith_CmpFOp "ogt", $x, 0), 1, (SelectOp (Arith_CmpFOp "olt", $x, 0), -1, 0)))>;

// x < 0 ? -x : x leaves both zeros alone, and x <= 0 ? -x : x flips both.
def AbsKeepingZero : Rule<(oneOf (NegatedIf<"lt"> $x), (Arith_MulFOp $x, (FloatSign $x))),
                          (Up_AbsOp "keep_zero", $x)>;
def AbsFlippingZero : Rule<(NegatedIf<"le"> $x), (Up_AbsOp "flip_zero", $x)>;

// 0 - x is +0 for both zeros.
def AbsBySubtraction : Rule<(IfSign<"lt"> $x, (Arith_SubFOp 0, $x), $x), (Up_AbsOp "keep_zero", $x)>;
def AbsExactly : Rule<(IfSign<"le"> $x, (Arith_SubFOp 0, $x), $x), (Math_AbsFOp $x)>;

// max(x, -x) = |x|, and the side that wins a tie gives a zero its sign. If x is
// a minimum this is also a clamp, but hardly meant as one.
class MaxWhereTie<string side> : Fragment<(ins $x, $y),
  (oneOf !foreach(o, !filter(o, SidedOrders, !eq(o.tie, side)), (Max o.order, $x, $y)))>;
def OrAtMostZero : Fragment<(ins $x), (oneOf (Negated $x), (Arith_SubFOp 0, $x))>;
let priority = 2 in {
  def AbsByMaximum : Rule<
    (oneOf (Max "propagate_nan", $x, (OrAtMostZero $x)), (Max "prefer_number", $x, (OrAtMostZero $x)),
           (where (Arith_MaxNumFOp:$max $x, (OrAtMostZero $x)), (hasFastMath $max, "nsz")),
           (MaxWhereTie<"rhs"> $x, (Arith_SubFOp 0, $x))),
    (Math_AbsFOp $x)>;
  def AbsByMaxKeepingZero : Rule<(MaxWhereTie<"lhs"> $x, (OrAtMostZero $x)), (Up_AbsOp "keep_zero", $x)>;
  def AbsByMaxFlippingZero : Rule<(MaxWhereTie<"rhs"> $x, (Negated $x)), (Up_AbsOp "flip_zero", $x)>;
}
let priority = 1 in
def AbsByMaxNum : Rule<(Arith_MaxNumFOp $x, (Negated $x)), (Up_AbsOp "either_zero", $x)>;

// copysign(x, 1) = x * copysign(1, x) = relu(x) + relu(-x) = x without its sign bit
def AbsByParts : Rule<
  (oneOf (where (Math_CopySignOp $x, $sign), (less 0, $sign)), (Math_CopySignOp $x, 0),
         (Arith_MulFOp $x, (Math_CopySignOp 1, $x)),
         (Arith_AddFOp (Up_ReluOp $order, (Given<KeepingNan> $order, $x)), (Up_ReluOp $order, (Negated $x))),
         (where (Arith_BitcastOp:$r (Arith_AndIOp:$bits (Arith_BitcastOp (FullFloat $x)), (signedMax $bits))),
                (sameType $x, $r), (isFloat $x))),
  (Math_AbsFOp $x)>;

// The lowest integer stays as it is in each of these.
def Minus : Fragment<(ins $x), (oneOf (Arith_SubIOp 0, $x), (Arith_MulIOp $x, -1), (Arith_AddIOp (Not $x), 1))>;
let priority = 2 in
def AbsInteger : Rule<
  (oneOf (IfPositive $x, $x, (Minus $x)), (Arith_MaxSIOp $x, (Minus $x)), (Arith_MinUIOp $x, (Minus $x))),
  (Math_AbsIOp $x)>;

// With m = x >> (n-1): (x ^ m) - m = (x + m) ^ m = x * (m | 1) = relu(x) - min(x, 0) = |x|
def Sign : Fragment<(ins $x),
  (oneOf (Arith_OrIOp (SignMask $x), 1), (IfPositive $x, 1, -1),
         (SelectOp (Arith_CmpIOp "slt", $x, 0), -1, (Arith_ExtUIOp (Arith_CmpIOp "sgt", $x, 0))),
         (Arith_SubIOp (Arith_ExtUIOp (Arith_CmpIOp "sgt", $x, 0)), (Arith_ExtUIOp (Negative $x))))>;
def AbsByMask : Rule<
  (oneOf (Arith_SubIOp (Arith_XOrIOp $x, (SignMask:$m $x)), $m),
         (Arith_XOrIOp (Arith_AddIOp $x, (SignMask:$m $x)), $m),
         (Arith_AddIOp (Arith_XOrIOp $x, (SignMask $x)), (TopBit<Arith_ShRUIOp> $x)),
         (Arith_MulIOp $x, (Sign $x)), (Arith_SubIOp (Up_ReluOp "signed", $x), (Arith_MinSIOp $x, 0))),
  (Math_AbsIOp $x)>;
