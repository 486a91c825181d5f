// Small steps toward one spelling, which spare the other rules an alternative each.

include "raise/Limits.td"
include "raise/Reals.td"

// !p ? a : b = p ? b : a
def Complement : Fragment<(ins $p), (oneOf (Arith_XOrIOp $p, 1), (Arith_CmpIOp "eq", I1:$p, 0))>;
let priority = 2 in
def SelectOnComplement : Rule<(SelectOp (Complement $p), $a, $b), (SelectOp $p, $b, $a)>;

// A truncation undoes an extension, or part of one.
foreach range = [Signed, Unsigned] in {
  def TruncatedExtension_ # range.name
      : Rule<(where (Arith_TruncIOp:$r (range.extend $x)), (isWiderBy 0, $r, $x)), (range.extend $x)>;
}
def TruncatedCast : Rule<
  (where (Arith_TruncIOp:$r (oneOf (Arith_TruncIOp $x), (Arith_ExtSIOp $x), (Arith_ExtUIOp $x))), (isWiderBy 1, $x, $r)),
  (Arith_TruncIOp $x)>;
def TruncatedConstant : Rule<(Arith_TruncIOp (Arith_ConstantOp $value)), (constant $value)>;

// C and torch-mlir compare in a promoted type. Extended with zeros, a signed
// compare is an unsigned one.
def AsUnsigned : Fragment<(ins $p, $unsigned, $x),
  (oneOf !foreach(p, ["sgt", "sge", "slt", "sle", "ugt", "uge", "ult", "ule"],
                  (with $unsigned, "u" # !substr(p, 1), (with $p, p, $x))))>;
class PromotedCompare<Range range> : Fragment<(ins $narrowP, $a, $b),
  !if(!eq(range, Signed), (Arith_CmpIOp $narrowP, (Arith_ExtSIOp $a), $b),
                          (Arith_CmpIOp $p, (Arith_ExtUIOp (AsUnsigned $p, $narrowP, $a)), $b))>;
foreach range = [Signed, Unsigned] in {
  def ComparePromotedConstant_ # range.name : Rule<
    (where (PromotedCompare<range> $p, $a, (Within<range> $c, $a)), (isConstant $c)),
    (Arith_CmpIOp $p, $a, (Arith_TruncIOp $c, (typeOf $a)))>;
  // Two extensions may also be the arms, or their difference may.
  def ComparePromoted_ # range.name : Rule<
    (where (SelectOp:$r (PromotedCompare<range> $p, $a, (range.extend $b)), $yes, $no),
           (sameType $a, $r), (sameType $b, $r)),
    (SelectOp (Arith_CmpIOp $p, $a, $b), $yes, $no)>;
}

def ComparePromotedFloats : Rule<
  (where (SelectOp:$r (Arith_CmpFOp $p, (ExactlyExtended $a), (ExactlyExtended $b)), $yes, $no),
         (sameType $a, $r), (sameType $b, $r)),
  (SelectOp (Arith_CmpFOp $p, $a, $b), $yes, $no)>;
let priority = 1 in def ComparePromotedWithZero : Rule<
  (where (SelectOp:$r (Arith_CmpFOp $p, (Arith_ExtFOp $a), 0), $yes, $no), (sameType $a, $r)),
  (SelectOp (Arith_CmpFOp $p, $a, 0), $yes, $no)>;

// A wide constant k, and an arm c that k rounds to. The compare with c differs at
// most for x == c, where it is enough that the other arm gives c too.
def ArmsOf : Fragment<(ins $test, $c, $other, $yes, $no),
  (OneSelect (oneOf (SelectOp $test, (oneOf:$yes $c), (oneOf:$no $other)),
                    (SelectOp $test, (oneOf:$yes $other), (oneOf:$no $c))))>;
def Passing : Fragment<(ins $x, $c),
  (oneOf $x, (where (Smaller:$min $x, $hi), (less $c, $hi), (not (hasFastMath $min, "ninf"))),
         (where (Larger:$max $x, $lo), (less $lo, $c), (not (hasFastMath $max, "ninf"))),
         (where (Up_ReluOp $_, $x), (less 0, $c)))>;
def ComparePromotedWithArm : Rule<
  (where (ArmsOf (Arith_CmpFOp $p, (ExactlyExtended $x), $k), $c,
                 (oneOf (where $_, (equal $k, $c)), (Passing $x, $c)), $yes, $no),
         (sameType $x, $c), (roundsTo $k, $c), (isNonzeroNumber $c)),
  (SelectOp (Arith_CmpFOp $p, $x, $c), $yes, $no)>;

// A compare cannot tell the zeros apart, so let it name the one that is chosen.
def OfZero : Fragment<(ins $test, $x, $yes, $no), (SelectOp $test, (oneOf:$yes $x, 0), (oneOf:$no $x, 0))>;
def CompareWithChosenZero : Rule<(OfZero (Arith_CmpFOp $p, $x, Real<"-0">), $x, $yes, $no),
                                 (SelectOp (Arith_CmpFOp $p, $x, 0), $yes, $no)>;
let priority = -1 in
def CompareChosenZeroWith : Rule<(OfZero (Arith_CmpFOp $p, Real<"-0">, $x), $x, $yes, $no),
                                 (SelectOp (Arith_CmpFOp $p, 0, $x), $yes, $no)>;
