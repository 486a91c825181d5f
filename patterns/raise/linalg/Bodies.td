// What the bodies of named linalg ops compute, for rules on whole linalg ops.

#ifndef UPRAISE_PATTERNS_RAISE_LINALG_BODIES_TD
#define UPRAISE_PATTERNS_RAISE_LINALG_BODIES_TD

include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
include "upraise/Rules.td"

// Gives the matched op a name, once nothing else can happen to it. Of several
// names, the one with the higher `preference` says more, and wins.
class NameRule<dag form, dag op, int preference = 1> : Rule<form, (asNamed op)> {
  let priority = !add(LastResort, preference, -10);
}

// x, or x converted by value. $cast says how integers are read.
def Converted : Fragment<(ins $cast, $x),
  (oneOf (with $cast, "cast_signed",
               (MaybeCast<[Arith_ExtSIOp, Arith_SIToFPOp, Arith_FPToSIOp,
                           Arith_ExtFOp, Arith_TruncFOp, Arith_TruncIOp]> $x)),
         (with $cast, "cast_unsigned",
               (MaybeCast<[Arith_ExtUIOp, Arith_UIToFPOp, Arith_FPToUIOp,
                           Arith_ExtFOp, Arith_TruncFOp, Arith_TruncIOp]> $x)))>;

// On i1, linalg adds with `or` and multiplies with `and`. arith.addi would be `xor`.
class OnBits<Op op> : Fragment<(ins $a, $b), (where (op:$r $a, $b), (hasType $r, "i1"))>;
class OnWords<Op op> : Fragment<(ins $a, $b), (where (op:$r $a, $b), (less 1, (bitWidth $r)))>;
def LinalgAdd : Fragment<(ins $a, $b),
  (oneOf (Arith_AddFOp $a, $b), (OnWords<Arith_AddIOp> $a, $b), (OnBits<Arith_OrIOp> $a, $b))>;
def LinalgMul : Fragment<(ins $a, $b),
  (oneOf (Arith_MulFOp $a, $b), (Arith_MulIOp $a, $b), (OnBits<Arith_AndIOp> $a, $b))>;

// c + a * b
def MulAdd : Fragment<(ins $cast, $a, $b, $c),
  (LinalgAdd $c, (LinalgMul (Converted $cast, $a), (Converted $cast, $b)))>;

// c + (a - aZero) * (b - bZero)
def LessZeroPoint : Fragment<(ins $x, $zero),
  (Arith_SubIOp (MaybeCast<[Arith_ExtSIOp]> $x), (MaybeCast<[Arith_ExtSIOp, Arith_TruncIOp]> $zero))>;
def QuantizedMulAdd : Fragment<(ins $a, $b, $aZero, $bZero, $c),
  (Arith_AddIOp $c, (Arith_MulIOp (LessZeroPoint $a, $aZero), (LessZeroPoint $b, $bZero)))>;

// A sum of products with this indexing: for an op that always extends signs, for
// one that has a `cast`, and for one that takes zero points.
class SumOfProducts<string indexing, Op op, int preference = 3> : NameRule<
  (structured indexing, $a, $b, $c, (MulAdd "cast_signed", $a, $b, $c)), (op), preference>;
multiclass CastSumOfProducts<string indexing, Op op, int preference = 3> {
  def "" : SumOfProducts<indexing, op, preference>;
  def Unsigned : NameRule<(structured indexing, $a, $b, $c, (MulAdd "cast_unsigned", $a, $b, $c)),
                          (op (attr "cast", "cast_unsigned")), !sub(preference, 1)>;
}
class QuantizedSumOfProducts<string indexing, Op op> : NameRule<
  (structured !subst("->", ",,->", indexing), $a, $b, $aZero, $bZero, $c,
              (QuantizedMulAdd $a, $b, $aZero, $bZero, $c)), (op)>;

// Batch loops, rows, columns and at least one loop that is summed, in any layout.
defvar ContractionRoles = "{BMKk},{BNKk}->{BMN}";

// c + the sum of a * b, generic or named, however it is blocked or packed.
def Contraction : Fragment<(ins $a, $b, $c),
  (structured ContractionRoles, $a, $b, $c,
              (oneOf (MulAdd "cast_signed", $a, $b, $c), (MulAdd "cast_unsigned", $a, $b, $c)))>;

#endif // UPRAISE_PATTERNS_RAISE_LINALG_BODIES_TD
