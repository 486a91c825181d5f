// Sums and differences that are computed in a wider type, and then saturated.

include "raise/Limits.td"

// narrow(op(a, b)), where a and b fit the narrow type and the wide one has `spare`
// more bits, so that the op cannot wrap.
class Widened<Op op, int spare = 1> : Private<(ins $from, $to, $a, $b, $r),
  (where (cast_sat:$r $from, $to, (op:$wide (Within $to, $a, $r), (Within $to, $b, $r))),
         (isWiderBy spare, $wide, $r))>;
def Like : Private<(ins $r, $x), (trunci $x, (typeOf $r))>;

def AddSatSigned : Rule<(Widened<addi> "signed", "signed", $a, $b, $r),
                        (add_sat "signed", (Like $r, $a), (Like $r, $b))>;
def SubSatSigned : Rule<(Widened<subi> "signed", "signed", $a, $b, $r),
                        (sub_sat "signed", (Like $r, $a), (Like $r, $b))>;
def AddSatUnsigned : Rule<
  (oneOf (Widened<addi> "unsigned", "unsigned", $a, $b, $r), (Widened<addi, 2> "signed", "unsigned", $a, $b, $r)),
  (add_sat "unsigned", (Like $r, $a), (Like $r, $b))>;
def SubSatUnsigned : Rule<
  (oneOf (Widened<subi> "signed", "unsigned", $a, $b, $r),
         (trunci:$r (sub_sat "unsigned", (Within "unsigned", $a, $r), (Within "unsigned", $b, $r)))),
  (sub_sat "unsigned", (Like $r, $a), (Like $r, $b))>;

// The wide type stays: clamp(ext(a) + b, lowest, highest) = ext(a +sat b)
def OfExtension : Private<(ins $to, $a),
  (oneOf (addi (Extension $to, $a), (Within $to, $b, $a)), (subi (Extension $to, $a), (Within $to, $b, $a)),
         (subi (Within $to, $b, $a), (Extension $to, $a)))>;
foreach to = Ranges in
  def SaturateInWideType_ # to : Rule<(Saturated to, (OfExtension:$x to, $a), $a),
                                      (Extension to, (cast_sat "signed", to, $x, (typeOf $a)))>;
def SaturateInWideTypeByMinUI : Rule<(minui (addi:$x (extui $a), (Within "unsigned", $b, $a)), (unsignedMax $a)),
                                     (extui (cast_sat "unsigned", "unsigned", $x, (typeOf $a)))>;

// A float that holds each operand rounds only what is out of range anyway.
def AsFloat : Private<(ins $to, $a, $r),
  (where (oneOf:$float (sitofp (Extension $to, $a)), (ByRange $to, (sitofp $a), (uitofp (MaybeCast<[extui]> $a)))),
         (sameType $a, $r), (holdsIntegersOf $float, $r))>;
class OfFloats<Op op> : Private<(ins $to, $a, $b, $r), (op (AsFloat $to, $a, $r), (AsFloat $to, $b, $r))>;
def Cast : Private<(ins $to, $x), (cast_sat "float", $to, $x, (attr "nan", $_))>;

def AddSatSignedByFloats : Rule<(Cast:$r "signed", (OfFloats<addf> "signed", $a, $b, $r)), (add_sat "signed", $a, $b)>;
def SubSatSignedByFloats : Rule<(Cast:$r "signed", (OfFloats<subf> "signed", $a, $b, $r)), (sub_sat "signed", $a, $b)>;

// An unsigned sum needs only the upper bound, and a difference only the lower.
def CastBelowHighest : Private<(ins $x),
  (oneOf:$r (Cast "unsigned", $x), (fptoui (oneOf (minimumf $x, (unsignedMax $r)), (minnumf $x, (unsignedMax $r)))))>;
def CastAboveZero : Private<(ins $x), (oneOf (Cast "unsigned", $x), (fptoui (relu $_, $x)))>;
def AddSatUnsignedByFloats : Rule<(CastBelowHighest:$r (OfFloats<addf> "unsigned", $a, $b, $r)),
                                  (add_sat "unsigned", $a, $b)>;
def SubSatUnsignedByFloats : Rule<(CastAboveZero:$r (OfFloats<subf> "unsigned", $a, $b, $r)),
                                  (sub_sat "unsigned", $a, $b)>;
