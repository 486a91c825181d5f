// The limits of an integer type, and tests against them. $r has that type.

#ifndef UPRAISE_PATTERNS_RAISE_LIMITS_TD
#define UPRAISE_PATTERNS_RAISE_LIMITS_TD

include "raise/Conditions.td"

// For n bits, the limit is scale * 2^n + offset.
class Limit<dag value, string scaleText, int offsetValue> : Fragment<(ins $r), value> {
  Real scale = Real<scaleText>;
  int offset = offsetValue;
}
class Range<string signedness, Limit low, Limit high, Op extension> {
  string name = signedness;
  Limit lowest = low;
  Limit highest = high;
  Op extend = extension;
}
def Signed : Range<"signed", Limit<(signedMin $r), "-0.5", 0>, Limit<(signedMax $r), "0.5", -1>,
                   Arith_ExtSIOp>;
def Unsigned : Range<"unsigned", Limit<(oneOf 0), "0", 0>, Limit<(unsignedMax $r), "1", -1>,
                     Arith_ExtUIOp>;

// The constant limit + step, as an integer or a float.
class LimitPlus<Limit limit, int step> : Fragment<(ins $r),
  (where $k, (isScaledSum limit.scale, (bitWidth $r), $k, !sub(0, !add(limit.offset, step)), 0))>;
class NearLimit<Limit limit, int step> : Fragment<(ins $r),
  (oneOf (LimitPlus<limit, 0> $r), (LimitPlus<limit, step> $r))>;

// x > limit, where x == limit may go either way.
class AboveLimit<string kind, Limit limit, bit holds> : Fragment<(ins $x, $r),
  (Exceeds<kind, holds> $x, (NearLimit<limit, -1> $r), (NearLimit<limit, 1> $r))>;

// $x, if the ops that compute it keep it in the range.
class Within<Range range> : Fragment<(ins $x, $r),
  (where $x, (neverUnderflows range.name, $x, $r), (neverOverflows range.name, $x, $r))>;

// A signed clamp to the range. A bound that x cannot pass may be missing.
class Saturated<Range range> : Fragment<(ins $x, $r),
  (oneOf (Up_ClampOp "signed", "signed", $_, $x, (range.lowest $r), (range.highest $r)),
         (where (Arith_MinSIOp $x, (range.highest $r)), (neverUnderflows range.name, $x, $r)),
         (where !if(!eq(range, Signed), (Arith_MaxSIOp $x, (signedMin $r)), (Up_ReluOp "signed", $x)),
                (neverOverflows range.name, $x, $r)))>;

// x < 0 ? low : high, for the signed limits in either order. `sign` tests x.
class LimitBySign<Limit low, Limit high, Fragment holds, Fragment fails> : Fragment<(ins $x, $r),
  (oneOf (If (holds $x), (fails $x), (high $r), (low $r)),
         (Arith_XOrIOp (MaybeCast<[Arith_TruncIOp]> (TopBit<Arith_ShRSIOp> $x)), (high $r)),
         !if(!eq(high, Signed.highest),
             (Arith_AddIOp (MaybeCast<[Arith_TruncIOp]> (TopBit<Arith_ShRUIOp> $x)), (high $r)),
             (where (Arith_AddIOp (TopBit<Arith_ShRSIOp> $x), (high $r)), (sameType $x, $r))))>;
def LimitWithSign : LimitBySign<Signed.lowest, Signed.highest, NonNegative<1>, NonNegative<0>>;
def LimitAgainstSign : LimitBySign<Signed.highest, Signed.lowest, NonNegative<1>, NonNegative<0>>;
// The same, where x cannot be zero.
def LimitWithNonzero : LimitBySign<Signed.lowest, Signed.highest, Positive<1>, Positive<0>>;
def LimitAgainstNonzero : LimitBySign<Signed.highest, Signed.lowest, Positive<1>, Positive<0>>;

#endif // UPRAISE_PATTERNS_RAISE_LIMITS_TD
