// Roundings that TOSA spells out on the way to an integer.

#ifndef UPRAISE_PATTERNS_RAISE_ROUND_TD
#define UPRAISE_PATTERNS_RAISE_ROUND_TD

include "raise/Conditions.td"

defvar Roundings = [Math_RoundEvenOp, Math_RoundOp, Math_FloorOp, Math_CeilOp, Math_TruncOp];

// x < 0 ? ceil(x) : floor(x)
def RoundTowardZero : Rule<
  (oneOf !foreach(p, ["olt", "ole"], (SelectOp (Arith_CmpFOp p, $x, 0), (Math_CeilOp $x), (Math_FloorOp $x))),
         (SelectOp (Arith_CmpFOp "oge", $x, 0), (Math_FloorOp $x), (Math_CeilOp $x))),
  (Math_TruncOp $x)>;

// Down if the fraction is below a half, or is a half and the floor is even.
def IsEven : Fragment<(ins $n),
  (Arith_CmpFOp "oeq", $n, (Arith_MulFOp (Math_FloorOp (Arith_MulFOp $n, Real<"0.5">)), 2))>;
def RoundHalfToEven : Rule<
  (When (Math_FloorOp:$floor $x), (Math_CeilOp (FullFloat $x)),
        (AtLeastOne (Arith_CmpFOp "olt", (Arith_SubFOp:$fraction $x, $floor), Real<"0.5">),
                (Both (Arith_CmpFOp "oeq", $fraction, Real<"0.5">), (IsEven $floor)))),
  (Math_RoundEvenOp $x)>;

def RoundTwice : Rule<(Math_RoundEvenOp (oneOf:$whole !foreach(op, Roundings, (op $_)))), (same $whole)>;

#endif // UPRAISE_PATTERNS_RAISE_ROUND_TD
