// Saturating casts, sums and differences.

include "upraise/Rules.td"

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
def DefineFloatToSigned : Rule<(Up_CastSatOp:$r "float", "signed", $x),
  (Arith_FPToSIOp (Between<"nan_rhs_tie_rhs"> $x, (signedMin $r), (signedMax $r)))>;
def DefineFloatToUnsigned : Rule<(Up_CastSatOp:$r "float", "unsigned", $x),
  (Arith_FPToUIOp (Between<"nan_rhs_tie_rhs"> $x, 0, (unsignedMax $r)))>;

// The op in a type that it cannot overflow, then narrowed.
class DefineSaturating<Op named, string signedness, Op op, Op widen, string wideSignedness>
    : Rule<(named signedness, $a, $b),
           (Up_CastSatOp wideSignedness, signedness,
                         (op (widen $a, (twiceAsWide $a)), (widen $b, (twiceAsWide $a))))>;
def DefineAddSat_signed : DefineSaturating<Up_AddSatOp, "signed", Arith_AddIOp, Arith_ExtSIOp, "signed">;
def DefineSubSat_signed : DefineSaturating<Up_SubSatOp, "signed", Arith_SubIOp, Arith_ExtSIOp, "signed">;
def DefineAddSat_unsigned
    : DefineSaturating<Up_AddSatOp, "unsigned", Arith_AddIOp, Arith_ExtUIOp, "unsigned">;
def DefineSubSat_unsigned
    : DefineSaturating<Up_SubSatOp, "unsigned", Arith_SubIOp, Arith_ExtUIOp, "signed">;
