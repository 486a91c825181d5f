// An integer that is narrowed, and stops at the limits of the narrow type.

include "raise/Limits.td"

// x > highest ? highest : rest, and x < lowest ? lowest : rest, in the narrow type.
class CappedAbove<string kind, Range to> : Fragment<(ins $x, $r, $rest),
  (If (AboveLimit<kind, to.highest, 1> $x, $r), (AboveLimit<kind, to.highest, 0> $x, $r), (to.highest $r), $rest)>;
class CappedBelow<Range to> : Fragment<(ins $x, $r, $rest),
  (If (AboveLimit<"s", to.lowest, 1> $x, $r), (AboveLimit<"s", to.lowest, 0> $x, $r), $rest, (to.lowest $r))>;

// Narrowed with one bound, applied before the truncation or after it.
class OnlyAbove<Range to> : Fragment<(ins $x, $r),
  (oneOf (Arith_TruncIOp (Arith_MinSIOp $x, (to.highest $r))), (CappedAbove<"s", to> $x, $r, (Arith_TruncIOp $x)))>;
class OnlyBelow<Range to> : Fragment<(ins $x, $r),
  (oneOf (Arith_TruncIOp !if(!eq(to, Signed), (Arith_MaxSIOp $x, (signedMin $r)), (Up_ReluOp "signed", $x))),
         (CappedBelow<to> $x, $r, (Arith_TruncIOp $x)))>;

// The highest signed i1 is 0, so a test that may be off by one there changes sign.
defvar HasPositives = (not (hasType $r, "i1"));

foreach to = [Signed, Unsigned] in {
  // trunc(clamp(x, lowest, highest))
  def Narrow_ # to.name : Rule<(Arith_TruncIOp:$r (Saturated<to> $x, $r)), (Up_CastSatOp "signed", to.name, $x)>;

  // The same with the truncation inside the selects.
  let priority = 1 in def NarrowInSelects_ # to.name : Rule<
    (oneOf:$r (CappedBelow<to> $x, $r, (OnlyAbove<to> $x, $r)),
              (CappedAbove<"s", to> $x, $r, (OnlyBelow<to> $x, $r)),
              (where (CappedAbove<"s", to> $x, $r, (Arith_TruncIOp $x)), (neverUnderflows to.name, $x, $r)),
              (where (CappedBelow<to> $x, $r, (Arith_TruncIOp $x)), (neverOverflows to.name, $x, $r))),
    (Up_CastSatOp "signed", to.name, $x)>;

  // trunc(minui(x, highest))
  let priority = !eq(to, Signed) in def NarrowUnsignedTo_ # to.name : Rule<
    (oneOf:$r (Arith_TruncIOp (Arith_MinUIOp $x, (to.highest $r))),
              (where (CappedAbove<"u", to> $x, $r, (Arith_TruncIOp $x)), HasPositives)),
    (Up_CastSatOp "unsigned", to.name, $x)>;
}

// An unsigned narrowing, once nothing negative is left.
def NarrowAfterRelu : Rule<
  (oneOf:$r (Up_CastSatOp "unsigned", "unsigned", (Up_ReluOp "signed", $x)),
            (CappedBelow<Unsigned> $x, $r, (Up_CastSatOp "unsigned", "unsigned", $x))),
  (Up_CastSatOp "signed", "unsigned", $x)>;

//===----------------------------------------------------------------------===//
// One test for both limits
//===----------------------------------------------------------------------===//

def HighBits : Fragment<(ins $x, $r),
  (oneOf (where (Arith_AndIOp $x, $mask), (isScaledSum -1, (bitWidth $r), $mask, 0, 0)),
         (where (oneOf (Arith_ShRUIOp $x, $n), (Arith_ShRSIOp $x, $n)), (equal $n, (bitWidth $r))))>;
class RoundTrips<Range range, bit holds> : Fragment<(ins $x, $r),
  (CmpI<"", "eq", holds> $x, (range.extend (where (Arith_TruncIOp:$narrow $x), (sameType $narrow, $r))))>;

// x is in the range. At the highest value the test may go either way.
class FitsUnsigned<bit holds> : Fragment<(ins $x, $r),
  (oneOf (RoundTrips<Unsigned, holds> $x, $r), (CmpI<"", "eq", holds> (HighBits $x, $r), 0),
         (AboveLimit<"u", Unsigned.highest, !not(holds)> $x, $r))>;
class FitsSigned<bit holds> : Fragment<(ins $x, $r),
  (oneOf (RoundTrips<Signed, holds> $x, $r),
         (FitsUnsigned<holds> (Arith_AddIOp $x, (LimitPlus<Signed.highest, 1> $r)), $r))>;

// fits ? x : limit, truncated inside the select or outside.
class IfFits<Fragment holds, Fragment fails> : Fragment<(ins $x, $r, $limit),
  (oneOf (Arith_TruncIOp (If (holds $x, $r), (fails $x, $r), $x, $limit)),
         (If (holds $x, $r), (fails $x, $r), (Arith_TruncIOp $x), (MaybeCast<[Arith_TruncIOp]> $limit)))>;

let priority = -1 in {
  def NarrowIfOutside_signed : Rule<
    (where (IfFits<FitsSigned<1>, FitsSigned<0>>:$r $x, $r, (LimitWithNonzero $x, $r)), HasPositives),
    (Up_CastSatOp "signed", "signed", $x)>;
  def NarrowIfOutside_unsigned : Rule<
    (IfFits<FitsUnsigned<1>, FitsUnsigned<0>>:$r $x, $r,
      (oneOf (IfPositive $x, (unsignedMax $r), 0), (SignMask (Not $x)), (Not (MaybeCast<[Arith_TruncIOp]> (SignMask $x))))),
    (Up_CastSatOp "signed", "unsigned", $x)>;
  def NarrowUnsignedIfOutside : Rule<(IfFits<FitsUnsigned<1>, FitsUnsigned<0>>:$r $x, $r, (unsignedMax $r)),
                                     (Up_CastSatOp "unsigned", "unsigned", $x)>;
}

//===----------------------------------------------------------------------===//
// In two steps
//===----------------------------------------------------------------------===//

// The first step keeps each value that the second does.
def NarrowTwice : Rule<
  (oneOf (Up_CastSatOp "signed", $to, (Up_CastSatOp $from, "signed", $x, (attr "nan", $nan))),
         (with $to, "unsigned", (Up_CastSatOp "unsigned", "unsigned",
                                              (Up_CastSatOp $from, "unsigned", $x, (attr "nan", $nan))))),
  (Up_CastSatOp $from, $to, $x, (attr "nan", $nan))>;

// A constant at a limit, or outside it.
class AtMostLowest<Range range> : Fragment<(ins $r),
  (oneOf (range.lowest $r), (where $c, (less $c, 0), (not (neverUnderflows range.name, $c, $r))))>;
class AtLeastHighest<Range range> : Fragment<(ins $r),
  (oneOf (range.highest $r), (where $c, (less 0, $c), (not (neverOverflows range.name, $c, $r))))>;

foreach to = [Signed, Unsigned] in {
  def NarrowAfterClamp_ # to.name : Rule<
    (Up_CastSatOp:$r "signed", to.name,
      (oneOf (Up_ClampOp "signed", "signed", $_, $x, (AtMostLowest<to> $r), (AtLeastHighest<to> $r)),
             (Arith_MaxSIOp $x, (AtMostLowest<to> $r)), (Arith_MinSIOp $x, (AtLeastHighest<to> $r)))),
    (Up_CastSatOp "signed", to.name, $x)>;

  // An extension changes no value, and what then fits needs no saturation.
  def NarrowExtension_ # to.name : Rule<
    (where (Up_CastSatOp:$r "signed", $to, (to.extend $x)), (isWiderBy 1, $x, $r)),
    (Up_CastSatOp to.name, $to, $x)>;
  def NarrowWhatFits_ # to.name : Rule<
    (where (Up_CastSatOp:$r $from, to.name,
                            (to.extend !if(!eq(to, Signed), (with $from, "signed", $x), (oneOf $x)))),
           (isWiderBy 0, $r, $x)),
    (to.extend $x)>;
}
