// Sums and differences that are computed in a wider type, and then saturated.

include "raise/Limits.td"

// narrow(op(a, b)), where a and b fit the narrow type and the wide one has `spare`
// more bits, so that the op cannot wrap.
class Widened<string from, Range to, Op op, int spare = 1> : Fragment<(ins $a, $b, $r),
  (where (Up_CastSatOp:$r from, to.name, (op:$wide (Within<to> $a, $r), (Within<to> $b, $r))),
         (isWiderBy spare, $wide, $r))>;
class Narrow<Op named, Range range> : Fragment<(ins $a, $b, $r),
  (named range.name, (Arith_TruncIOp $a, (typeOf $r)), (Arith_TruncIOp $b, (typeOf $r)))>;

def AddSatSigned : Rule<(Widened<"signed", Signed, Arith_AddIOp> $a, $b, $r),
                        (Narrow<Up_AddSatOp, Signed> $a, $b, $r)>;
def SubSatSigned : Rule<(Widened<"signed", Signed, Arith_SubIOp> $a, $b, $r),
                        (Narrow<Up_SubSatOp, Signed> $a, $b, $r)>;
def AddSatUnsigned : Rule<(oneOf (Widened<"unsigned", Unsigned, Arith_AddIOp> $a, $b, $r),
                                 (Widened<"signed", Unsigned, Arith_AddIOp, 2> $a, $b, $r)),
                          (Narrow<Up_AddSatOp, Unsigned> $a, $b, $r)>;
def SubSatUnsigned : Rule<
  (oneOf (Widened<"signed", Unsigned, Arith_SubIOp> $a, $b, $r),
         (Arith_TruncIOp:$r (Up_SubSatOp "unsigned", (Within<Unsigned> $a, $r), (Within<Unsigned> $b, $r)))),
  (Narrow<Up_SubSatOp, Unsigned> $a, $b, $r)>;

// The wide type stays: clamp(ext(a) + b, lowest, highest) = ext(a +sat b)
class OfExtension<Range range> : Fragment<(ins $a),
  (oneOf (Arith_AddIOp (range.extend $a), (Within<range> $b, $a)),
         (Arith_SubIOp (range.extend $a), (Within<range> $b, $a)),
         (Arith_SubIOp (Within<range> $b, $a), (range.extend $a)))>;
foreach range = [Signed, Unsigned] in
  def SaturateInWideType_ # range.name : Rule<
    (Saturated<range> (OfExtension<range>:$x $a), $a),
    (range.extend (Up_CastSatOp "signed", range.name, $x, (typeOf $a)))>;
def SaturateInWideTypeByMinUI : Rule<
  (Arith_MinUIOp (Arith_AddIOp:$x (Arith_ExtUIOp $a), (Within<Unsigned> $b, $a)), (unsignedMax $a)),
  (Arith_ExtUIOp (Up_CastSatOp "unsigned", "unsigned", $x, (typeOf $a)))>;

// A float that holds each operand rounds only what is out of range anyway.
class AsFloat<Range range> : Fragment<(ins $a, $r),
  (where (oneOf:$float (Arith_SIToFPOp (range.extend $a)),
                       !if(!eq(range, Signed), [(Arith_SIToFPOp $a)],
                                               [(Arith_UIToFPOp (MaybeCast<[Arith_ExtUIOp]> $a))])),
         (sameType $a, $r), (holdsIntegersOf $float, $r))>;
class OfFloats<Range range, Op op> : Fragment<(ins $a, $b, $r),
  (op (AsFloat<range> $a, $r), (AsFloat<range> $b, $r))>;
class Cast<Range range> : Fragment<(ins $x), (Up_CastSatOp "float", range.name, $x, (attr "nan", $_))>;

def AddSatSignedByFloats : Rule<(Cast<Signed>:$r (OfFloats<Signed, Arith_AddFOp> $a, $b, $r)),
                                (Up_AddSatOp "signed", $a, $b)>;
def SubSatSignedByFloats : Rule<(Cast<Signed>:$r (OfFloats<Signed, Arith_SubFOp> $a, $b, $r)),
                                (Up_SubSatOp "signed", $a, $b)>;

// An unsigned sum needs only the upper bound, and a difference only the lower.
def CastBelowHighest : Fragment<(ins $x),
  (oneOf:$r (Cast<Unsigned> $x), (Arith_FPToUIOp (oneOf (Arith_MinimumFOp $x, (unsignedMax $r)),
                                                        (Arith_MinNumFOp $x, (unsignedMax $r)))))>;
def CastAboveZero : Fragment<(ins $x), (oneOf (Cast<Unsigned> $x), (Arith_FPToUIOp (Up_ReluOp $_, $x)))>;
def AddSatUnsignedByFloats : Rule<(CastBelowHighest:$r (OfFloats<Unsigned, Arith_AddFOp> $a, $b, $r)),
                                  (Up_AddSatOp "unsigned", $a, $b)>;
def SubSatUnsignedByFloats : Rule<(CastAboveZero:$r (OfFloats<Unsigned, Arith_SubFOp> $a, $b, $r)),
                                  (Up_SubSatOp "unsigned", $a, $b)>;
