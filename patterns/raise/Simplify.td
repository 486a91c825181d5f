// Small steps toward one spelling, which spare the other rules an alternative each.

include "Orders.td"
include "raise/Limits.td"
include "raise/Reals.td"

// !p ? a : b = p ? b : a. It goes first, so that no rule keeps the complement as its mask.
let priority = 3 in
def SelectOnComplement : Rule<(select (oneOf (xori $p, 1), (eq I1:$p, 0)), $a, $b), (select $p, $b, $a)>;

// A truncation undoes an extension, or part of one.
foreach to = Ranges in
  def TruncatedExtension_ # to : Rule<(where (trunci:$r (Extension to, $x)), (isWiderBy 0, $r, $x)),
                                      (Extension to, $x)>;
def TruncatedCast : Rule<(where (trunci:$r (oneOf (trunci $x), (extsi $x), (extui $x))), (isWiderBy 1, $x, $r)),
                         (trunci $x)>;
def TruncatedConstant : Rule<(trunci (Arith_ConstantOp $value)), (constant $value)>;

// C and torch-mlir compare in a promoted type. Extended with zeros, a signed compare is an unsigned one.
def AsUnsigned : Private<(ins $p, $unsigned, $x),
  (oneOf (with $unsigned, "ugt", (Given<["sgt", "ugt"]> $p, $x)),
         (with $unsigned, "uge", (Given<["sge", "uge"]> $p, $x)),
         (with $unsigned, "ult", (Given<["slt", "ult"]> $p, $x)),
         (with $unsigned, "ule", (Given<["sle", "ule"]> $p, $x)))>;
def Promoted : Private<(ins $to, $narrowP, $a, $b),
  (oneOf (with $to, "signed", (cmpi $narrowP, (extsi $a), $b)),
         (with $to, "unsigned", (cmpi $p, (extui (AsUnsigned $p, $narrowP, $a)), $b)))>;
foreach to = Ranges in {
  def ComparePromotedConstant_ # to : Rule<(where (Promoted to, $p, $a, (Within to, $c, $a)), (isConstant $c)),
                                           (cmpi $p, $a, (trunci $c, (typeOf $a)))>;
  // Two extensions may also be the arms, or their difference may.
  def ComparePromoted_ # to : Rule<
    (where (select:$r (Promoted to, $p, $a, (Extension to, $b)), $yes, $no), (sameType $a, $r), (sameType $b, $r)),
    (select (cmpi $p, $a, $b), $yes, $no)>;
}

def ComparePromotedFloats : Rule<
  (where (select:$r (cmpf $p, (ExactlyExtended $a), (ExactlyExtended $b)), $yes, $no), (sameType $a, $r),
         (sameType $b, $r)),
  (select (cmpf $p, $a, $b), $yes, $no)>;
def ComparePromotedWithZero : Rule<(where (select:$r (cmpf $p, (extf $a), 0), $yes, $no), (sameType $a, $r)),
                                   (select (cmpf $p, $a, 0), $yes, $no)>;

// A wide constant k, and an arm c that k rounds to. The compare with c differs at
// most for x == c, where it is enough that the other arm gives c too.
def ArmsOf : Private<(ins $test, $c, $other, $yes, $no),
  (oneOf (select $test, (oneOf:$yes $c), (oneOf:$no $other)), (select $test, (oneOf:$yes $other), (oneOf:$no $c)))>;
def Passing : Private<(ins $x, $c),
  (oneOf $x, (where (Smaller:$min $x, $hi), (less $c, $hi), (not (hasFastMath $min, "ninf"))),
         (where (Larger:$max $x, $lo), (less $lo, $c), (not (hasFastMath $max, "ninf"))),
         (where (relu $_, $x), (less 0, $c)))>;
def ComparePromotedWithArm : Rule<
  (where (ArmsOf (cmpf $p, (ExactlyExtended $x), $k), $c, (oneOf (where $_, (equal $k, $c)), (Passing $x, $c)), $yes,
                 $no),
         (sameType $x, $c), (roundsTo $k, $c), (isNonzeroNumber $c)),
  (select (cmpf $p, $x, $c), $yes, $no)>;

// A compare cannot tell the zeros apart, so let it name the one that is chosen.
def OfZero : Private<(ins $test, $x, $yes, $no), (select $test, (oneOf:$yes $x, 0), (oneOf:$no $x, 0))>;
def CompareWithChosenZero : Rule<(OfZero (cmpf $p, $x, Real<"-0">), $x, $yes, $no),
                                 (select (cmpf $p, $x, 0), $yes, $no)>;
// If both sides are -0, either rule will do.
let priority = -1 in
def CompareChosenZeroWith : Rule<(OfZero (cmpf $p, Real<"-0">, $x), $x, $yes, $no),
                                 (select (cmpf $p, 0, $x), $yes, $no)>;
