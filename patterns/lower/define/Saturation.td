// Saturating casts, sums and differences.

include "lower/define/Wide.td"

class Between<string order> : Fragment<(ins $x, $lo, $hi),
                                       (Up_ClampOp order, order, "upper", $x, $lo, $hi)>;

def DefineNarrowSigned : Rule<(Up_CastSatOp:$r "signed", "signed", $x),
  (Arith_TruncIOp (Between<"signed"> $x, (signedMin $r), (signedMax $r)))>;
def DefineNarrowToUnsigned : Rule<(Up_CastSatOp:$r "signed", "unsigned", $x),
  (Arith_TruncIOp (Between<"signed"> $x, 0, (unsignedMax $r)))>;
def DefineNarrowToSigned : Rule<(Up_CastSatOp:$r "unsigned", "signed", $x),
  (Arith_TruncIOp (Arith_MinUIOp $x, (signedMax $r)))>;
def DefineNarrowUnsigned : Rule<(Up_CastSatOp:$r "unsigned", "unsigned", $x),
  (Arith_TruncIOp (Arith_MinUIOp $x, (unsignedMax $r)))>;

// A float is clamped and converted. The orders of the clamp say where NaN goes.
defvar NanOrders = [["lowest", "nan_rhs_tie_rhs", "nan_rhs_tie_rhs", "oge"],
                    ["highest", "nan_lhs_tie_lhs", "nan_rhs_tie_rhs", "uge"],
                    ["poison", "nan_lhs_tie_lhs", "nan_lhs_tie_lhs", "oge"]];
class FromFloat<string to, string nan>
    : Fragment<(ins $x), (Up_CastSatOp "float", to, $x, (attr "nan", nan))>;
class IfHeld<string to, string nan>
    : Fragment<(ins $r, $x), (where (FromFloat<to, nan>:$r $x), (holdsIntegersOf $x, $r))>;
class LowestTimes<int factor> : Fragment<(ins $r, $x),
  (Arith_MulFOp (Arith_SIToFPOp (signedMin $r), (atLeastF32 $x)), factor)>;
foreach row = NanOrders in {
  defvar nan = row[0];
  def DefineFloatToSigned_ # nan : Rule<(IfHeld<"signed", nan> $r, $x),
    (Arith_FPToSIOp (Up_ClampOp row[1], row[2], "upper", $x, (signedMin $r), (signedMax $r)))>;
  def DefineFloatToUnsigned_ # nan : Rule<(IfHeld<"unsigned", nan> $r, $x),
    (Arith_FPToUIOp (Up_ClampOp row[1], row[2], "upper", $x, 0, (unsignedMax $r)))>;

  // Where the highest integer is no float, compare with the power of two after it.
  def DefineShortFloatToSigned_ # nan : Rule<(FromFloat<"signed", nan>:$r $x),
    (SelectOp (Arith_CmpFOp row[3], (Wide $x), (LowestTimes<-1> $r, $x)), (signedMax $r),
              (Arith_FPToSIOp (Up_MaxOp row[1], (Wide $x), (signedMin $r)), (typeOf $r)))>;
  def DefineShortFloatToUnsigned_ # nan : Rule<(FromFloat<"unsigned", nan>:$r $x),
    (SelectOp (Arith_CmpFOp row[3], (Wide $x), (LowestTimes<-2> $r, $x)), -1,
              (Arith_FPToUIOp (Up_MaxOp row[1], (Wide $x), 0), (typeOf $r)))>;
}
def DefineFloatWithNanToZero : Rule<(Up_CastSatOp "float", $to, $x, (attr "nan", "zero")),
  (Up_CastSatOp "float", $to, (SelectOp (Arith_CmpFOp "uno", $x, $x), 0, $x))>;

// These are the forms in which LLVM knows the CPU's saturating instructions.
class DefineSigned<Op named, Op op> : Rule<(named "signed", $a, $b),
  (Up_CastSatOp "signed", "signed",
                (op (Arith_ExtSIOp $a, (twiceAsWide $a)), (Arith_ExtSIOp $b, (twiceAsWide $a))))>;
def DefineAddSat_signed : DefineSigned<Up_AddSatOp, Arith_AddIOp>;
def DefineSubSat_signed : DefineSigned<Up_SubSatOp, Arith_SubIOp>;
def DefineAddSat_unsigned
    : Rule<(Up_AddSatOp "unsigned", $a, $b), (Arith_AddIOp (Arith_MinUIOp $a, (Arith_XOrIOp $b, -1)), $b)>;
def DefineSubSat_unsigned
    : Rule<(Up_SubSatOp "unsigned", $a, $b), (Arith_SubIOp (Arith_MaxUIOp $a, $b), $b)>;
