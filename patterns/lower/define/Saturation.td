// Saturating casts, sums and differences, and averages.

include "lower/define/Wide.td"

class Between<string order> : Private<(ins $x, $lo, $hi),
                                       (clamp order, order, "upper", $x, $lo, $hi)>;

def DefineNarrowSigned : Rule<(cast_sat:$r "signed", "signed", $x),
  (trunci (Between<"signed"> $x, (signedMin $r), (signedMax $r)))>;
def DefineNarrowToUnsigned : Rule<(cast_sat:$r "signed", "unsigned", $x),
  (trunci (Between<"signed"> $x, 0, (unsignedMax $r)))>;
def DefineNarrowToSigned : Rule<(cast_sat:$r "unsigned", "signed", $x),
  (trunci (minui $x, (signedMax $r)))>;
def DefineNarrowUnsigned : Rule<(cast_sat:$r "unsigned", "unsigned", $x),
  (trunci (minui $x, (unsignedMax $r)))>;

// A float is clamped and converted. The orders of the clamp say where NaN goes.
defvar NanOrders = [["lowest", "nan_rhs_tie_rhs", "nan_rhs_tie_rhs", "oge"],
                    ["highest", "nan_lhs_tie_lhs", "nan_rhs_tie_rhs", "uge"],
                    ["poison", "nan_lhs_tie_lhs", "nan_lhs_tie_lhs", "oge"]];
class FromFloat<string to, string nan>
    : Private<(ins $x), (cast_sat "float", to, $x, (attr "nan", nan))>;
class IfHeld<string to, string nan>
    : Private<(ins $r, $x), (where (FromFloat<to, nan>:$r $x), (holdsIntegersOf $x, $r))>;
class LowestTimes<int factor> : Private<(ins $r, $x),
  (mulf (sitofp (signedMin $r), (atLeastF32 $x)), factor)>;
foreach row = NanOrders in {
  defvar nan = row[0];
  def DefineFloatToSigned_ # nan : Rule<(IfHeld<"signed", nan> $r, $x),
    (fptosi (clamp row[1], row[2], "upper", $x, (signedMin $r), (signedMax $r)))>;
  def DefineFloatToUnsigned_ # nan : Rule<(IfHeld<"unsigned", nan> $r, $x),
    (fptoui (clamp row[1], row[2], "upper", $x, 0, (unsignedMax $r)))>;

  // Where the highest integer is no float, compare with the power of two after it.
  def DefineShortFloatToSigned_ # nan : Rule<(FromFloat<"signed", nan>:$r $x),
    (select (cmpf row[3], (Wide $x), (LowestTimes<-1> $r, $x)), (signedMax $r),
              (fptosi (max row[1], (Wide $x), (signedMin $r)), (typeOf $r)))>;
  def DefineShortFloatToUnsigned_ # nan : Rule<(FromFloat<"unsigned", nan>:$r $x),
    (select (cmpf row[3], (Wide $x), (LowestTimes<-2> $r, $x)), -1,
              (fptoui (max row[1], (Wide $x), 0), (typeOf $r)))>;
}
def DefineFloatWithNanToZero : Rule<(cast_sat "float", $to, $x, (attr "nan", "zero")),
  (cast_sat "float", $to, (select (uno $x, $x), 0, $x))>;

// These are the forms in which LLVM knows the CPU's saturating instructions.
class DefineSigned<Op named, Op op> : Rule<(named "signed", $a, $b),
  (cast_sat "signed", "signed",
                (op (extsi $a, (twiceAsWide $a)), (extsi $b, (twiceAsWide $a))))>;
def DefineAddSat_signed : DefineSigned<add_sat, addi>;
def DefineSubSat_signed : DefineSigned<sub_sat, subi>;
def DefineAddSat_unsigned
    : Rule<(add_sat "unsigned", $a, $b), (addi (minui $a, (xori $b, -1)), $b)>;
def DefineSubSat_unsigned
    : Rule<(sub_sat "unsigned", $a, $b), (subi (maxui $a, $b), $b)>;

// The sum cannot wrap in a type that is twice as wide.
class DefineAverage<string signedness, Op extend, string rounding, int carry> : Rule<
  (Up_AverageOp signedness, rounding, $a, $b),
  (trunci (shrui (sum (extend $a, (twiceAsWide $a)), (extend $b, (twiceAsWide $a)), carry), 1))>;
def DefineAverage_signed_down : DefineAverage<"signed", extsi, "down", 0>;
def DefineAverage_signed_up : DefineAverage<"signed", extsi, "up", 1>;
def DefineAverage_unsigned_down : DefineAverage<"unsigned", extui, "down", 0>;
def DefineAverage_unsigned_up : DefineAverage<"unsigned", extui, "up", 1>;
