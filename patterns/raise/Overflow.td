// Sums and differences that saturate in their own type, by a test for overflow.

include "raise/Limits.td"

// The constant k with k + c = limit, or limit - n.
def Room : Private<(ins $c, $limit, $n),
  (oneOf (where $k, (isSum $limit, $k, $c, 0)), (where $k, (isSum $limit, $k, $c, $n)))>;
// a + c > limit, for constants. At the limit it may go either way.
def SumAbove : Private<(ins $order, $a, $c, $limit), (Exceeds $order, $a, (Room $c, $limit, 1), (Room $c, $limit, -1))>;
// The op once more, in a type that it cannot overflow.
class InWideType<Op op> : Private<(ins $to, $a, $b), (op (Extension $to, $a), (Extension $to, $b))>;

//===----------------------------------------------------------------------===//
// Unsigned
//===----------------------------------------------------------------------===//

// a + b < a, a > ~b, a test of a wider sum, or the carry itself.
def Carries : Private<(ins $a, $b, $sum),
  (oneOf (ult $sum, (oneOf $a, $b, (maxui $a, $b))), (where (eq $a, -1), (equal $b, 1)),
         (Exceeds "unsigned", $a, (Inverted $b), (Inverted $b)), (Exceeds "unsigned", $b, (Inverted $a), (Inverted $a)),
         (AboveHighest "unsigned", "unsigned", (InWideType<addi> "unsigned", $a, $b), $a),
         (where (AboveHighest "signed", "unsigned", (InWideType<addi>:$wide "unsigned", $a, $b), $a),
                (isWiderBy 2, $wide, $a)),
         (resultOf 1, (Arith_AddUIExtendedOp $a, $b)))>;

def AddSatByCarry : Rule<(choose (Carries $a, $b, $s), -1, (oneOf:$s (addi $a, $b), (Arith_AddUIExtendedOp $a, $b))),
                         (add_sat "unsigned", $a, $b)>;

// The carry is the next bit of a wider sum s: trunc(s | -(s >> n)).
def AddSatByWideCarry : Rule<
  (where (trunci:$r (ori (InWideType<addi>:$s "unsigned", $a, $b), (subi 0, (shrui $s, $n)))),
         (sameType $a, $r), (sameType $b, $r), (equal $n, (bitWidth $r))),
  (add_sat "unsigned", $a, $b)>;

// For c = 0 or -1, a threshold that is off by one would wrap.
def AddSatConstantByCarry : Rule<
  (where (choose (SumAbove "unsigned", $a, $c, $max), -1:$max, (addi $a, $c)), (not (equal $c, 0)),
         (not (equal $c, -1))),
  (add_sat "unsigned", $a, $c)>;

// a + min(~a, b) = ~(~a -sat b)
def AddSatByMin : Rule<
  (oneOf (addi $a, (minui (Inverted $a), $b)), (where (addi (minui $a, $k), $b), (isSum -1, $k, $b, 0)),
         (Inverted (sub_sat "unsigned", (Inverted $a), $b))),
  (add_sat "unsigned", $a, $b)>;

// a > b, or a - b <= a.
def NoBorrow : Private<(ins $a, $b, $difference),
  (oneOf (Above "unsigned", $a, $b), (ule $difference, $a), (where (ne $a, 0), (equal $b, 1)),
         (Positive (InWideType<subi> "unsigned", $a, $b)),
         (where (Above "signed", $a, $b), (neverUnderflows "unsigned", $a, $a), (neverUnderflows "unsigned", $b, $b)))>;

def SubSatByBorrow : Rule<(choose (NoBorrow $a, $b, $d), (subi:$d $a, $b), 0), (sub_sat "unsigned", $a, $b)>;

def SubSatByMax : Rule<(oneOf (subi (maxui $a, $b), $b), (subi $a, (minui $a, $b))), (sub_sat "unsigned", $a, $b)>;

// LLVM subtracts a constant by adding its negation.
def SubSatByNegation : Rule<
  (where (oneOf (addi (maxui $a, $b), $c), (choose (Exceeds "unsigned", $a, $b, $b), (addi $a, $c), 0)),
         (isSum 0, $b, $c, 0)),
  (sub_sat "unsigned", $a, $b)>;

def IncrementSat : Rule<(addi $a, (extui (ne $a, -1))), (add_sat "unsigned", $a, 1)>;
def DecrementSat : Rule<(subi $a, (extui (ne $a, 0))), (sub_sat "unsigned", $a, 1)>;

//===----------------------------------------------------------------------===//
// Signed: one test for both directions
//===----------------------------------------------------------------------===//

def Differ : Private<(ins $p, $q), (oneOf (xori $p, $q), (ne $p, $q))>;
def SignBit : Private<(ins $x), (oneOf (Negative $x), (ne (andi $x, (signedMin $x)), 0))>;
def SignsDiffer : Private<(ins $a, $b),
  (oneOf (SignBit (xori $a, $b)), (Differ (Negative $a), (Negative $b)), (Differ (NonNegative $a), (NonNegative $b)))>;

// The operands have one sign and the sum the other, or the sum moves against b.
def SumOverflows : Private<(ins $a, $b, $s),
  (oneOf (SignBit (andi (xori $a, $s), (oneOf (xori $b, $s), (Inverted (xori $a, $b)), (xori $a, (Inverted $b))))),
         (not (SignBit (ori (xori $a, $b), (Inverted (xori $a, $s))))), (Differ (slt $s, $a), (Negative $b)),
         (ne (extsi $s), (InWideType<addi> "signed", $a, $b)),
         (both (not (SignsDiffer $a, $b)), (SignsDiffer $a, $s)))>;
def DifferenceOverflows : Private<(ins $a, $b, $s),
  (oneOf (SignBit (andi (xori $a, $b), (oneOf (xori $a, $s), (Inverted (xori $b, $s))))),
         (Differ (slt $s, $a), (sgt $b, 0)), (Differ (sgt $s, $a), (Negative $b)),
         (ne (extsi $s), (InWideType<subi> "signed", $a, $b)), (both (SignsDiffer $a, $b), (SignsDiffer $a, $s)))>;

// In i1, the 1 of x >= 1 is -1.
defvar HasOne = (not (hasType $a, "i1"));

// On overflow, any of the three values tells which way. One that cannot be zero may be tested as Positive.
def AddSatByOverflow : Rule<
  (where (choose (SumOverflows $a, $b, $s),
                 (oneOf (LimitWith<Positive> (oneOf $a, $b), $s), (LimitAgainst<NonNegative> $s, $s)),
                 (addi:$s $a, $b)), HasOne),
  (add_sat "signed", $a, $b)>;
def SubSatByOverflow : Rule<
  (where (choose (DifferenceOverflows $a, $b, $s),
                 (oneOf (LimitWith<NonNegative> $a, $s), (LimitAgainst<Positive> (oneOf $b, $s), $s)),
                 (subi:$s $a, $b)), HasOne),
  (sub_sat "signed", $a, $b)>;

//===----------------------------------------------------------------------===//
// Signed: a test for each direction
//===----------------------------------------------------------------------===//

// One pattern for a sum, and one for a difference.
def By : Private<(ins $op, $add, $sub), (oneOf (with $op, "add", $add), (with $op, "sub", $sub))>;
def Do : Private<(ins $op, $a, $b), (oneOf (with $op, "add", (addi $a, $b)), (with $op, "sub", (subi $a, $b)))>;
def Undo : Private<(ins $op, $a, $b), (oneOf (with $op, "add", (subi $a, $b)), (with $op, "sub", (addi $a, $b)))>;
def NotPositive : Private<(ins $x), (oneOf (sle $x, (oneOf 0, -1)), (slt $x, (oneOf 0, 1)))>;
def LeadsUp : Private<(ins $op, $b), (By $op, (Positive $b), (NotPositive $b))>;
def LeadsDown : Private<(ins $op, $b), (By $op, (NotPositive $b), (Positive $b))>;

// For a b that leads that way: a > highest - b, or the result has wrapped to the other side of a.
def PastHighest : Private<(ins $op, $a, $b, $s),
  (oneOf (sgt $a, (Undo $op, (signedMax $a), $b)), (sge $a, (Undo $op, (signedMax $a), $b)), (slt $s, $a))>;
def PastLowest : Private<(ins $op, $a, $b, $s),
  (oneOf (slt $a, (Undo $op, (signedMin $a), $b)), (sle $a, (Undo $op, (signedMin $a), $b)), (sgt $s, $a))>;

// For any b: the same with its sign, the signs of all three values, or a test in a wider type.
def TooHigh : Private<(ins $op, $a, $b, $s),
  (oneOf (both (LeadsUp $op, $b), (PastHighest $op, $a, $b, $s)),
         (By $op, (and (Positive $a), (Positive $b), (Negative $s)),
             (and (NonNegative $a), (Negative $b), (Negative $s))),
         (AboveHighest "signed", "signed", (Do $op, (extsi $a), (extsi $b)), $a))>;
def TooLow : Private<(ins $op, $a, $b, $s),
  (oneOf (both (LeadsDown $op, $b), (PastLowest $op, $a, $b, $s)),
         (and (Negative $a), (By $op, (Negative $b), (Positive $b)), (NonNegative $s)),
         (not (AboveLowest "signed", "signed", (Do $op, (extsi $a), (extsi $b)), $a)))>;

def HighOrLow : Private<(ins $s, $high, $low),
  (oneOf (select $high, (signedMax $s), (select $low, (signedMin $s), $s)),
         (select $low, (signedMin $s), (select $high, (signedMax $s), $s)))>;
def Checked : Private<(ins $op, $a, $b),
  (oneOf (HighOrLow (Do:$s $op, $a, $b), (TooHigh $op, $a, $b, $s), (TooLow $op, $a, $b, $s)),
         (choose (LeadsUp $op, $b),
                 (oneOf (choose (PastHighest $op, $a, $b, $s), (signedMax $a), (Do:$s $op, $a, $b)),
                        (Do $op, (minsi $a, (Undo $op, (signedMax $b), $b)), $b)),
                 (oneOf (choose (PastLowest $op, $a, $b, $t), (signedMin $a), (Do:$t $op, $a, $b)),
                        (Do $op, (maxsi $a, (Undo $op, (signedMin $b), $b)), $b))))>;
def AddSatByTwoTests : Rule<(where (Checked "add", $a, $b), HasOne), (add_sat "signed", $a, $b)>;
def SubSatByTwoTests : Rule<(where (Checked "sub", $a, $b), HasOne), (sub_sat "signed", $a, $b)>;

// Halide's clamp(a, lowest - min(b, 0), highest - max(b, 0)) + b. With no constant
// among its operands, a clamp may take a bound for its input.
def Between : Private<(ins $x, $lo, $hi),
  (oneOf (clamp "signed", "signed", $_, $x, $lo, $hi), (clamp "signed", "signed", "upper", $lo, $x, $hi),
         (clamp "signed", "signed", "lower", $hi, $lo, $x))>;
def AddSatByClamp : Rule<
  (addi (Between $a, (subi (signedMin $b), (minsi $b, 0)), (subi (signedMax $b), (relu "signed", $b))), $b),
  (add_sat "signed", $a, $b)>;
def SubSatByClamp : Rule<
  (subi (Between $a, (addi (signedMin $b), (relu "signed", $b)), (addi (signedMax $b), (minsi $b, 0))), $b),
  (sub_sat "signed", $a, $b)>;

//===----------------------------------------------------------------------===//
// Signed, with a constant: only one direction is possible
//===----------------------------------------------------------------------===//

// With k = 0, min(a, k) + c is more likely a bound of Halide's clamp.
def Rises : Private<(ins $a, $c),
  (oneOf (choose (oneOf (SumAbove "signed", $a, $c, $max), (slt $s, $a), (where (eq $a, $max), (equal $c, 1))),
                 (signedMax:$max $a), (addi:$s $a, $c)),
         (where (addi (minsi $a, $k), $c), (isScaledSum Real<"0.5">, (bitWidth $a), $k, $c, 1), (not (equal $k, 0))))>;
def Falls : Private<(ins $a, $c),
  (oneOf (choose (oneOf (SumAbove "signed", $a, $c, $min), (sle $s, $a), (where (ne $a, $min), (equal $c, -1))),
                 (addi:$s $a, $c), (signedMin:$min $a)),
         (where (addi (maxsi $a, $k), $c), (isScaledSum Real<"-0.5">, (bitWidth $a), $k, $c, 0), (not (equal $k, 0))))>;
def AddSatConstant : Rule<(oneOf (where (Rises $a, $c), (less 0, $c)), (where (Falls $a, $c), (less $c, 0))),
                          (add_sat "signed", $a, $c)>;
def SubSatConstant : Rule<
  (where (choose (oneOf (slt $a, $k), (sle $a, $k)), (signedMin:$min $a), (subi $a, $c)), (isSum $k, $min, $c, 0)),
  (sub_sat "signed", $a, $c)>;

def NegateSat : Rule<(select (eq $a, (signedMin $a)), (signedMax $a), (subi 0, $a)), (sub_sat "signed", 0, $a)>;
