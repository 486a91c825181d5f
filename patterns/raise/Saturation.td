// Saturating narrowing, and the sums and differences that end in one.

include "raise/Extremum.td"

// trunc(clamp(x, lowest, highest)), with the limits of the narrow type.
def NarrowSigned : Rule<
  (Arith_TruncIOp:$r (Up_ClampOp "signed", "signed", $_, $x, (signedMin $r), (signedMax $r))),
  (Up_CastSatOp "signed", "signed", $x)>;
def NarrowToUnsigned : Rule<
  (Arith_TruncIOp:$r (Up_ClampOp "signed", "signed", $_, $x, 0, (unsignedMax $r))),
  (Up_CastSatOp "signed", "unsigned", $x)>;
def NarrowUnsigned : Rule<(Arith_TruncIOp:$r (Arith_MinUIOp $x, (unsignedMax $r))),
                          (Up_CastSatOp "unsigned", "unsigned", $x)>;

// A float clamp that sends NaN to its lower bound.
def ClampDroppingNan : Fragment<(ins $x, $lo, $hi),
  (oneOf !foreach(lower, ["ignore_nan", "nan_rhs_tie_lhs", "nan_rhs_tie_rhs"],
                  (Up_ClampOp lower, $_, "upper", $x, $lo, $hi)))>;
def FloatToSigned : Rule<
  (where (Arith_FPToSIOp:$r (ClampDroppingNan $x, (signedMin $r), (signedMax $r))),
         (holdsIntegersOf $x, $r)),
  (Up_CastSatOp "float", "signed", $x)>;
def FloatToUnsigned : Rule<
  (where (Arith_FPToUIOp:$r (ClampDroppingNan $x, 0, (unsignedMax $r))), (holdsIntegersOf $x, $r)),
  (Up_CastSatOp "float", "unsigned", $x)>;

// narrow(op(widen(a), widen(b))), where the wide type has `spare` more bits so
// that the op cannot wrap.
class Widened<string from, string to, Op op, Op widen, int spare = 1> : Fragment<(ins $a, $b),
  (where (Up_CastSatOp:$r from, to, (op:$wide (widen $a), (widen $b))),
         (sameType $a, $r), (sameType $b, $r), (isWiderBy spare, $wide, $r))>;

def AddSatSigned : Rule<(Widened<"signed", "signed", Arith_AddIOp, Arith_ExtSIOp> $a, $b),
                        (Up_AddSatOp "signed", $a, $b)>;
def SubSatSigned : Rule<(Widened<"signed", "signed", Arith_SubIOp, Arith_ExtSIOp> $a, $b),
                        (Up_SubSatOp "signed", $a, $b)>;
def AddSatUnsigned : Rule<
  (oneOf (Widened<"unsigned", "unsigned", Arith_AddIOp, Arith_ExtUIOp> $a, $b),
         (Widened<"signed", "unsigned", Arith_AddIOp, Arith_ExtUIOp, 2> $a, $b)),
  (Up_AddSatOp "unsigned", $a, $b)>;
def SubSatUnsigned : Rule<(Widened<"signed", "unsigned", Arith_SubIOp, Arith_ExtUIOp> $a, $b),
                          (Up_SubSatOp "unsigned", $a, $b)>;
