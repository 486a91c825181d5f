// Sums and differences that saturate in their own type, by a test for overflow.

include "raise/Limits.td"

// The constant k with k + c = limit, or limit + step.
class Room<int step> : Fragment<(ins $c, $limit),
  (oneOf (where $k, (isSum $limit, $k, $c, 0)), (where $k, (isSum $limit, $k, $c, !sub(0, step))))>;
// a + c > limit, for constants. At the limit it may go either way.
class SumAbove<string kind, bit holds> : Fragment<(ins $a, $c, $limit),
  (Exceeds<kind, holds> $a, (Room<-1> $c, $limit), (Room<1> $c, $limit))>;

//===----------------------------------------------------------------------===//
// Unsigned
//===----------------------------------------------------------------------===//

// The op once more, in a type that it cannot overflow.
class InWideType<Op op, Range range> : Fragment<(ins $a, $b), (op (range.extend $a), (range.extend $b))>;

// a + b < a, a > ~b, a test of a wider sum, or the carry itself.
class Carries<bit holds> : Fragment<(ins $a, $b, $sum),
  (oneOf (CmpI<"u", "lt", holds> $sum, (oneOf $a, $b, (Arith_MaxUIOp $a, $b))),
         (Exceeds<"u", holds> $a, (Not $b), (Not $b)), (Exceeds<"u", holds> $b, (Not $a), (Not $a)),
         (where (CmpI<"", "eq", holds> $a, -1), (equal $b, 1)),
         (AboveLimit<"u", Unsigned.highest, holds> (InWideType<Arith_AddIOp, Unsigned> $a, $b), $a),
         (where (AboveLimit<"s", Unsigned.highest, holds> (InWideType<Arith_AddIOp, Unsigned>:$wide $a, $b), $a),
                (isWiderBy 2, $wide, $a)),
         !if(holds, [(resultOf 1, (Arith_AddUIExtendedOp $a, $b))], []<dag>))>;
def Sum : Fragment<(ins $a, $b), (oneOf (Arith_AddIOp $a, $b), (Arith_AddUIExtendedOp $a, $b))>;
def OrAllOnes : Fragment<(ins $value, $test), (oneOf (SelectOp $test, -1, $value), (Arith_OrIOp $value, (Mask $test)))>;

let priority = 1 in
def AddSatByCarry : Rule<(oneOf (OrAllOnes (Sum:$s $a, $b), (Carries<1> $a, $b, $s)),
                                (When (Sum:$s $a, $b), -1, (Carries<0> $a, $b, $s))),
                         (Up_AddSatOp "unsigned", $a, $b)>;

// The carry is the next bit of a wider sum s: trunc(s | -(s >> n)).
def AddSatByWideCarry : Rule<
  (where (Arith_TruncIOp:$r (Arith_OrIOp (InWideType<Arith_AddIOp, Unsigned>:$s $a, $b),
                                         (Arith_SubIOp 0, (Arith_ShRUIOp $s, $n)))),
         (sameType $a, $r), (sameType $b, $r), (equal $n, (bitWidth $r))),
  (Up_AddSatOp "unsigned", $a, $b)>;

// For c = 0 or -1, a threshold that is off by one would wrap.
let priority = -1 in def AddSatConstantByCarry : Rule<
  (where (oneOf (Unless (Arith_AddIOp $a, $c), (oneOf:$max -1), (SumAbove<"u", 1> $a, $c, $max)),
                (When (Arith_AddIOp $a, $c), (oneOf:$max -1), (SumAbove<"u", 0> $a, $c, $max))),
         (not (equal $c, 0)), (not (equal $c, -1))),
  (Up_AddSatOp "unsigned", $a, $c)>;

// a + min(~a, b) = ~(~a -sat b)
def AddSatByMin : Rule<
  (oneOf (Arith_AddIOp $a, (Arith_MinUIOp (Not $a), $b)),
         (where (Arith_AddIOp (Arith_MinUIOp $a, $k), $b), (isSum -1, $k, $b, 0)),
         (Not (Up_SubSatOp "unsigned", (Not $a), $b))),
  (Up_AddSatOp "unsigned", $a, $b)>;

// a > b, or a - b <= a.
class NoBorrow<bit holds> : Fragment<(ins $a, $b, $difference),
  (oneOf (Above<"u", holds> $a, $b), (CmpI<"u", "le", holds> $difference, $a),
         (where (CmpI<"", "ne", holds> $a, 0), (equal $b, 1)),
         (Positive<holds> (InWideType<Arith_SubIOp, Unsigned> $a, $b)),
         (where (Above<"s", holds> $a, $b), (neverUnderflows "unsigned", $a, $a), (neverUnderflows "unsigned", $b, $b)))>;
def OrZero : Fragment<(ins $value, $test), (oneOf (When $value, 0, $test), (Masked $value, $test))>;

let priority = 1 in
def SubSatByBorrow : Rule<(oneOf (OrZero (Arith_SubIOp:$d $a, $b), (NoBorrow<1> $a, $b, $d)),
                                 (Unless (Arith_SubIOp:$d $a, $b), 0, (NoBorrow<0> $a, $b, $d))),
                          (Up_SubSatOp "unsigned", $a, $b)>;

// max(a, b) - b = a - min(a, b)
def SubSatByMax : Rule<(oneOf (Arith_SubIOp (Arith_MaxUIOp $a, $b), $b), (Arith_SubIOp $a, (Arith_MinUIOp $a, $b))),
                       (Up_SubSatOp "unsigned", $a, $b)>;

// LLVM subtracts a constant by adding its negation.
let priority = -2 in def SubSatByNegation : Rule<
  (where (oneOf (Arith_AddIOp (Arith_MaxUIOp $a, $b), $c),
                !foreach(p, ["ugt", "uge"], (SelectOp (Arith_CmpIOp p, $a, $b), (Arith_AddIOp $a, $c), 0))),
         (isSum 0, $b, $c, 0)),
  (Up_SubSatOp "unsigned", $a, $b)>;

// a + (a != highest), and a - (a != 0)
def IncrementSat : Rule<(Arith_AddIOp $a, (Arith_ExtUIOp (Arith_CmpIOp "ne", $a, -1))), (Up_AddSatOp "unsigned", $a, 1)>;
def DecrementSat : Rule<(Arith_SubIOp $a, (Arith_ExtUIOp (Arith_CmpIOp "ne", $a, 0))), (Up_SubSatOp "unsigned", $a, 1)>;

//===----------------------------------------------------------------------===//
// Signed: one test for both directions
//===----------------------------------------------------------------------===//

class SignBit<bit isSet> : Fragment<(ins $x),
  (oneOf (NonNegative<!not(isSet)> $x), (CmpI<"", "ne", isSet> (Arith_AndIOp $x, (signedMin $x)), 0))>;
class SignsDiffer<bit holds> : Fragment<(ins $a, $b),
  (oneOf (SignBit<holds> (Arith_XOrIOp $a, $b)),
         !foreach(side, [0, 1], (Differ<holds> (NonNegative<side> $a), (NonNegative<side> $b))))>;
def Xor : Fragment<(ins $a, $b), (Arith_XOrIOp $a, $b)>;
class DiffersFromWide<Op op, bit holds> : Fragment<(ins $a, $b, $s),
  (CmpI<"", "ne", holds> (Arith_ExtSIOp $s), (InWideType<op, Signed> $a, $b))>;

// The operands have one sign and the sum the other, or the sum moves against b.
class SumOverflows<bit holds> : Fragment<(ins $a, $b, $s),
  (oneOf (SignBit<holds> (Arith_AndIOp (Xor $a, $s), (oneOf (Xor $b, $s), (Not (Xor $a, $b)), (Xor $a, (Not $b))))),
         (SignBit<!not(holds)> (Arith_OrIOp (Xor $a, $b), (Not (Xor $a, $s)))),
         (Differ<holds> (Arith_CmpIOp "slt", $s, $a), (Negative $b)),
         (DiffersFromWide<Arith_AddIOp, holds> $a, $b, $s),
         !if(holds, [(Both (SignsDiffer<0> $a, $b), (SignsDiffer<1> $a, $s))], []<dag>))>;
class DifferenceOverflows<bit holds> : Fragment<(ins $a, $b, $s),
  (oneOf (SignBit<holds> (Arith_AndIOp (Xor $a, $b), (oneOf (Xor $a, $s), (Not (Xor $b, $s))))),
         (Differ<holds> (Arith_CmpIOp "slt", $s, $a), (Arith_CmpIOp "sgt", $b, 0)),
         (Differ<holds> (Arith_CmpIOp "sgt", $s, $a), (Negative $b)),
         (DiffersFromWide<Arith_SubIOp, holds> $a, $b, $s),
         !if(holds, [(Both (SignsDiffer<1> $a, $b), (SignsDiffer<1> $a, $s))], []<dag>))>;

// In i1, the 1 of x >= 1 is -1.
defvar HasOne = (not (hasType $a, "i1"));

// On overflow, any of the three values tells which way.
def AddSatByOverflow : Rule<
  (where (If (SumOverflows<1> $a, $b, $s), (SumOverflows<0> $a, $b, $s),
             (oneOf (LimitWithNonzero (oneOf $a, $b), $s), (LimitAgainstSign $s, $s)), (Arith_AddIOp:$s $a, $b)),
         HasOne),
  (Up_AddSatOp "signed", $a, $b)>;
def SubSatByOverflow : Rule<
  (where (If (DifferenceOverflows<1> $a, $b, $s), (DifferenceOverflows<0> $a, $b, $s),
             (oneOf (LimitWithSign $a, $s), (LimitAgainstNonzero (oneOf $b, $s), $s)), (Arith_SubIOp:$s $a, $b)),
         HasOne),
  (Up_SubSatOp "signed", $a, $b)>;

//===----------------------------------------------------------------------===//
// Signed: a test for each direction
//===----------------------------------------------------------------------===//

// For a b that leads toward `limit`: a > highest - b, or the result has wrapped to
// the other side of a. `undo` is the inverse of the op.
class PastLimit<Limit limit, Op undo> : Fragment<(ins $a, $b, $s),
  (oneOf !foreach(relation, ["gt", "ge"],
                  (CmpI<"s", relation, !eq(limit, Signed.highest)> $a, (undo (limit $a), $b))),
         (Arith_CmpIOp !if(!eq(limit, Signed.highest), "slt", "sgt"), $s, $a))>;

def AllThree : Fragment<(ins $p, $q, $r),
  (oneOf (Arith_AndIOp (Arith_AndIOp $p, $q), $r), (Arith_AndIOp (Arith_AndIOp $p, $r), $q),
         (Arith_AndIOp (Arith_AndIOp $q, $r), $p))>;

// A sum or a difference. `up` and `down` say where b leads, and `high` and `low`
// are the signs of a, b and the result that show an overflow.
class Arithmetic<Op forward, Op inverse, bit adds, dag highSigns, dag lowSigns> {
  Op op = forward;
  Op undo = inverse;
  Fragment up = Positive<adds>;
  Fragment down = Positive<!not(adds)>;
  Fragment high = Fragment<(ins $a, $b, $s), highSigns>;
  Fragment low = Fragment<(ins $a, $b, $s), lowSigns>;
}
def Addition : Arithmetic<Arith_AddIOp, Arith_SubIOp, 1,
                          (AllThree (Positive<1> $a), (Positive<1> $b), (Negative $s)),
                          (AllThree (Negative $a), (Negative $b), (NonNegative<1> $s))>;
def Subtraction : Arithmetic<Arith_SubIOp, Arith_AddIOp, 0,
                             (AllThree (NonNegative<1> $a), (Negative $b), (Negative $s)),
                             (AllThree (Negative $a), (Positive<1> $b), (NonNegative<1> $s))>;

def HighOrLow : Fragment<(ins $s, $high, $low),
  (OneSelect (oneOf (SelectOp $high, (signedMax $s), (SelectOp $low, (signedMin $s), $s)),
                    (SelectOp $low, (signedMin $s), (SelectOp $high, (signedMax $s), $s))))>;
class Checked<Arithmetic k> : Fragment<(ins $a, $b),
  (oneOf (HighOrLow (k.op:$s $a, $b),
                    (oneOf (Both (k.up $b), (PastLimit<Signed.highest, k.undo> $a, $b, $s)), (k.high $a, $b, $s),
                           (AboveLimit<"s", Signed.highest, 1> (InWideType<k.op, Signed> $a, $b), $a)),
                    (oneOf (Both (k.down $b), (PastLimit<Signed.lowest, k.undo> $a, $b, $s)), (k.low $a, $b, $s),
                           (AboveLimit<"s", Signed.lowest, 0> (InWideType<k.op, Signed> $a, $b), $a))),
         (If (k.up $b), (k.down $b),
             (oneOf (Unless (k.op:$s $a, $b), (signedMax $a), (PastLimit<Signed.highest, k.undo> $a, $b, $s)),
                    (k.op (Arith_MinSIOp $a, (k.undo (signedMax $b), $b)), $b)),
             (oneOf (Unless (k.op:$t $a, $b), (signedMin $a), (PastLimit<Signed.lowest, k.undo> $a, $b, $t)),
                    (k.op (Arith_MaxSIOp $a, (k.undo (signedMin $b), $b)), $b))))>;
def AddSatByTwoTests : Rule<(where (Checked<Addition> $a, $b), HasOne), (Up_AddSatOp "signed", $a, $b)>;
def SubSatByTwoTests : Rule<(where (Checked<Subtraction> $a, $b), HasOne), (Up_SubSatOp "signed", $a, $b)>;

// Halide's clamp(a, lowest - min(b, 0), highest - max(b, 0)) + b. With no constant
// among its operands, a clamp may take a bound for its input.
def Between : Fragment<(ins $x, $lo, $hi),
  (oneOf (Up_ClampOp "signed", "signed", $_, $x, $lo, $hi), (Up_ClampOp "signed", "signed", "upper", $lo, $x, $hi),
         (Up_ClampOp "signed", "signed", "lower", $hi, $lo, $x))>;
def AddSatByClamp : Rule<
  (Arith_AddIOp (Between $a, (Arith_SubIOp (signedMin $b), (Arith_MinSIOp $b, 0)),
                             (Arith_SubIOp (signedMax $b), (Up_ReluOp "signed", $b))), $b),
  (Up_AddSatOp "signed", $a, $b)>;
def SubSatByClamp : Rule<
  (Arith_SubIOp (Between $a, (Arith_AddIOp (signedMin $b), (Up_ReluOp "signed", $b)),
                             (Arith_AddIOp (signedMax $b), (Arith_MinSIOp $b, 0))), $b),
  (Up_SubSatOp "signed", $a, $b)>;

//===----------------------------------------------------------------------===//
// Signed, with a constant: only one direction is possible
//===----------------------------------------------------------------------===//

// With k = 0, min(a, k) + c is more likely a bound of Halide's clamp.
class ConstantSum<Limit limit, bit rises> : Fragment<(ins $a, $c),
  (where (oneOf (Unless (Arith_AddIOp:$s $a, $c), (limit:$limit $a),
                        (oneOf (SumAbove<"s", rises> $a, $c, $limit),
                               (Arith_CmpIOp !if(rises, "slt", "sgt"), $s, $a),
                               (where (Arith_CmpIOp "eq", $a, $limit), (equal $c, !if(rises, 1, -1))))),
                (When (Arith_AddIOp $a, $c), (limit:$limit $a), (SumAbove<"s", !not(rises)> $a, $c, $limit)),
                (where !if(rises, (Arith_AddIOp (Arith_MinSIOp $a, $k), $c), (Arith_AddIOp (Arith_MaxSIOp $a, $k), $c)),
                       (isScaledSum limit.scale, (bitWidth $a), $k, $c, !sub(0, limit.offset)),
                       (not (equal $k, 0)))),
         !if(rises, (less 0, $c), (less $c, 0)))>;
let priority = -3 in {
  def AddSatConstant : Rule<(oneOf (ConstantSum<Signed.highest, 1> $a, $c), (ConstantSum<Signed.lowest, 0> $a, $c)),
                            (Up_AddSatOp "signed", $a, $c)>;
  // a < lowest + c ? lowest : a - c
  def SubSatConstant : Rule<
    (where (oneOf !foreach(p, ["slt", "sle"],
                           (SelectOp (Arith_CmpIOp p, $a, $k), (signedMin:$min $a), (Arith_SubIOp $a, $c)))),
           (isSum $k, $min, $c, 0)),
    (Up_SubSatOp "signed", $a, $c)>;
}

// a == lowest ? highest : -a
def NegateSat : Rule<(SelectOp (Arith_CmpIOp "eq", $a, (signedMin $a)), (signedMax $a), (Arith_SubIOp 0, $a)),
                     (Up_SubSatOp "signed", 0, $a)>;
