// Tests and the ways to act on them. A test with `holds` unset is its negation.

#ifndef UPRAISE_PATTERNS_RAISE_CONDITIONS_TD
#define UPRAISE_PATTERNS_RAISE_CONDITIONS_TD

include "upraise/Rules.td"

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

// The guards always hold. They make the parts match from left to right, so that a
// test can compare with what the values have bound.
class InOrder<dag select> : Fragment<(ins $value, $other, $test),
  (where select, (sameType $value, $other), (isInteger $test))>;
def When : InOrder<(SelectOp $test, $value, $other)>;
def Unless : InOrder<(SelectOp $test, $other, $value)>;

// Alternatives that are all selects. At a root, each would otherwise get its own
// copy of the rest of the pattern.
def OneSelect : Fragment<(ins $alternatives), (SelectOp:$alternatives $_, $_, $_)>;

// Here the test comes first, and sees only the arms that are plain names.
def If : Fragment<(ins $holds, $fails, $yes, $no),
                  (OneSelect (oneOf (When $yes, $no, $holds), (Unless $yes, $no, $fails)))>;

// All ones if the test holds, or else zero.
def Mask : Fragment<(ins $test),
  (oneOf (Arith_ExtSIOp $test), (Arith_SubIOp 0, (Arith_ExtUIOp $test)), (SelectOp $test, -1, 0))>;

// test ? value : 0, without a select.
def Masked : Fragment<(ins $value, $test),
  (oneOf (Arith_AndIOp $value, (Mask $test)), (Arith_MulIOp $value, (Arith_ExtUIOp $test)))>;

// A select is what is left of a short circuit.
def Both : Fragment<(ins $p, $q), (oneOf (Arith_AndIOp $p, $q), (SelectOp $p, $q, 0), (SelectOp $q, $p, 0))>;
def AtLeastOne : Fragment<(ins $p, $q), (oneOf (Arith_OrIOp $p, $q), (SelectOp $p, 1, $q), (SelectOp $q, 1, $p))>;

//===----------------------------------------------------------------------===//
// Compares
//===----------------------------------------------------------------------===//

class OppositeRelation<string relation> {
  string text = !cond(!eq(relation, "gt"): "le", !eq(relation, "ge"): "lt",
                      !eq(relation, "lt"): "ge", !eq(relation, "le"): "gt",
                      !eq(relation, "eq"): "ne", !eq(relation, "ne"): "eq");
}
// `kind` is "s", "u" or, for an equality, empty.
class CmpI<string kind, string relation, bit holds> : Fragment<(ins $a, $b),
  (Arith_CmpIOp kind # !if(holds, relation, OppositeRelation<relation>.text), $a, $b)>;
// `kind` is "o" or "u".
class CmpF<string kind, string relation, bit holds> : Fragment<(ins $a, $b),
  (Arith_CmpFOp !if(holds, kind # relation, !if(!eq(kind, "o"), "u", "o") # OppositeRelation<relation>.text),
                $a, $b)>;

class Differ<bit holds> : Fragment<(ins $p, $q),
  !if(holds, (oneOf (Arith_XOrIOp $p, $q), (Arith_CmpIOp "ne", $p, $q)), (Arith_CmpIOp "eq", $p, $q))>;

// An extension that rounds nothing, as one between small floats may.
def ExactlyExtended : Fragment<(ins $x), (where (Arith_ExtFOp:$wide $x), (holdsFloatsOf $wide, $x))>;
// $x, if it is no small float. Those may lack infinities, -0 or a whole number at their end.
def FullFloat : Fragment<(ins $x), (where $x, (less 8, (bitWidth $x)))>;

def AnyZero : Fragment<(ins), (oneOf 0, Real<"-0">)>;

class IsNan<bit holds> : Fragment<(ins $x),
  (oneOf (Arith_CmpFOp !if(holds, "uno", "ord"), $x, (oneOf $x, 0)), (CmpF<"u", "ne", holds> $x, $x),
         !if(holds, [(Math_IsNaNOp $x)], []<dag>))>;
def IfNan : Fragment<(ins $x, $yes, $no), (If (IsNan<1> $x), (IsNan<0> $x), $yes, $no)>;

// x > strict, or x >= loose.
class Exceeds<string kind, bit holds> : Fragment<(ins $x, $strict, $loose),
  (oneOf (CmpI<kind, "gt", holds> $x, $strict), (CmpI<kind, "ge", holds> $x, $loose))>;

// c, or the constant c + step. Between -1 and 0 an unsigned number wraps.
class AtOrBeside<string kind, int step> : Fragment<(ins $c),
  (oneOf $c, (where $k, (isSum $k, $c, step, 0), !if(!eq(kind, "u"), [(not (isSum -1, $k, $c, 0))], []<dag>)))>;

// x > c, where x == c may go either way. $c must be bound already.
class Above<string kind, bit holds> : Fragment<(ins $x, $c),
  (Exceeds<kind, holds> $x, (AtOrBeside<kind, -1> $c), (AtOrBeside<kind, 1> $c))>;
class IfAbove<string kind> : Fragment<(ins $x, $c, $yes, $no),
  (If (Above<kind, 1> $x, $c), (Above<kind, 0> $x, $c), $yes, $no)>;

//===----------------------------------------------------------------------===//
// Signs
//===----------------------------------------------------------------------===//

class NonNegative<bit holds> : Fragment<(ins $x), (Exceeds<"s", holds> $x, -1, 0)>;
defvar Negative = NonNegative<0>;
// Zero may go either way.
class Positive<bit holds> : Fragment<(ins $x), (Exceeds<"s", holds> $x, (oneOf 0, -1), (oneOf 0, 1))>;
def IfPositive : Fragment<(ins $x, $yes, $no), (If (Positive<1> $x), (Positive<0> $x), $yes, $no)>;

def Not : Fragment<(ins $x), (oneOf (Arith_XOrIOp $x, -1), (Arith_SubIOp -1, $x))>;
class TopBit<Op shift> : Fragment<(ins $x), (where (shift $x, $n), (isSum (bitWidth $x), $n, 1, 0))>;
// x < 0 ? -1 : 0
def SignMask : Fragment<(ins $x), (oneOf (TopBit<Arith_ShRSIOp> $x), (Mask (Negative $x)))>;

#endif // UPRAISE_PATTERNS_RAISE_CONDITIONS_TD
