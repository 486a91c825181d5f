// Absolute values. A select differs from math.absf in the sign of a zero.

include "raise/Conditions.td"
include "raise/Extremum.td"

// -x, with the sign of a zero flipped too.
def Negated : Private<(ins $x), (oneOf (negf $x), (subf Real<"-0">, $x), (mulf $x, -1))>;

// Which arm a NaN takes does not matter, nor which zero x is compared with.
def BelowZero : Private<(ins $x), (oneOf (olt $x, (Zero)), (cmpf "ult", $x, (Zero)))>;
def NotAboveZero : Private<(ins $x), (oneOf (ole $x, (Zero)), (cmpf "ule", $x, (Zero)))>;
def NegatedIf : Private<(ins $test, $x), (oneOf (choose $test, (Negated $x), $x), (mulf $x, (choose $test, -1, 1)))>;
def FloatSign : Private<(ins $x), (oneOf (select (olt $x, 0), -1, (select (ogt $x, 0), 1, 0)),
                                         (select (ogt $x, 0), 1, (select (olt $x, 0), -1, 0)))>;

// x < 0 ? -x : x leaves both zeros alone, and x <= 0 ? -x : x flips both.
// x * sign(x) is also a leaky relu whose slope varies.
let priority = 1 in
def AbsKeepingZero : Rule<(oneOf (NegatedIf (BelowZero $x), $x), (mulf $x, (FloatSign $x))), (abs "keep_zero", $x)>;
def AbsFlippingZero : Rule<(NegatedIf (NotAboveZero $x), $x), (abs "flip_zero", $x)>;

// 0 - x is +0 for both zeros.
def AbsBySubtraction : Rule<(choose (BelowZero $x), (subf 0, $x), $x), (abs "keep_zero", $x)>;
def AbsExactly : Rule<(choose (NotAboveZero $x), (subf 0, $x), $x), (absf $x)>;

// max(x, -x) = |x|, and the side that wins a tie gives a zero its sign.
class MaxIn<list<string> orders> : Private<(ins $x, $y), (Own<max> $order, (Given<orders> $order, $x), $y)>;
def OrAtMostZero : Private<(ins $x), (oneOf (Negated $x), (subf 0, $x))>;
// If x is a minimum this is also a clamp, but hardly meant as one.
let priority = 2 in {
  def AbsByMaximum : Rule<
    (oneOf (Max "propagate_nan", $x, (OrAtMostZero $x)), (Max "prefer_number", $x, (OrAtMostZero $x)),
           (where (maxnumf:$max $x, (OrAtMostZero $x)), (hasFastMath $max, "nsz")), (MaxIn<TieRhs> $x, (subf 0, $x))),
    (absf $x)>;
  def AbsByMaxKeepingZero : Rule<(MaxIn<TieLhs> $x, (OrAtMostZero $x)), (abs "keep_zero", $x)>;
  def AbsByMaxFlippingZero : Rule<(MaxIn<TieRhs> $x, (Negated $x)), (abs "flip_zero", $x)>;
}
// Before a clamp too, but after AbsByMaximum, which needs no op of ours.
let priority = 1 in
def AbsByMaxNum : Rule<(maxnumf $x, (Negated $x)), (abs "either_zero", $x)>;

// copysign(x, 1) = x * copysign(1, x) = relu(x) + relu(-x) = x without its sign bit
def AbsByParts : Rule<
  (oneOf (where (copysign $x, $sign), (less 0, $sign)), (copysign $x, 0), (mulf $x, (copysign 1, $x)),
         (addf (relu $order, (Given<KeepingNan> $order, $x)), (relu $order, (Negated $x))),
         (where (bitcast:$r (andi:$bits (bitcast (FullFloat $x)), (signedMax $bits))), (sameType $x, $r),
                (isFloat $x))),
  (absf $x)>;

// The lowest integer stays as it is in each of these.
def Minus : Private<(ins $x), (oneOf (subi 0, $x), (muli $x, -1), (addi (Inverted $x), 1))>;
// Not a clamp either, if x is a minimum.
let priority = 2 in
def AbsInteger : Rule<
  (oneOf (choose (Positive $x), $x, (Minus $x)), (maxsi $x, (Minus $x)), (minui $x, (Minus $x))), (absi $x)>;

// With m = x >> (n-1): (x ^ m) - m = (x + m) ^ m = x * (m | 1) = relu(x) - min(x, 0) = |x|
def Sign : Private<(ins $x),
  (oneOf (ori (SignMask $x), 1), (choose (Positive $x), 1, -1), (select (slt $x, 0), -1, (extui (sgt $x, 0))),
         (subi (extui (sgt $x, 0)), (extui (Negative $x))))>;
def AbsByMask : Rule<
  (oneOf (subi (xori $x, (SignMask:$m $x)), $m), (xori (addi $x, (SignMask:$m $x)), $m),
         (addi (xori $x, (SignMask $x)), (TopBit<shrui> $x)), (muli $x, (Sign $x)),
         (subi (oneOf (relu "signed", $x), (maxsi $x, 0)), (minsi $x, 0))),
  (absi $x)>;
