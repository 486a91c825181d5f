// A float that is converted, and stops at the limits of the integer type.

include "raise/Extremum.td"
include "raise/Limits.td"
include "raise/Round.td"

class FromFloat<Range to> : Fragment<(ins $nan, $x), (Up_CastSatOp "float", to.name, $x, (attr "nan", $nan))>;

// Above the signed range fptosi gives poison, so it may as well be fptoui. torch-mlir relies on that.
class Convert<Range to> : Fragment<(ins $x),
  !if(!eq(to, Signed), (Arith_FPToSIOp $x), (oneOf (Arith_FPToUIOp $x), (Arith_FPToSIOp $x)))>;
// Perhaps through a wider integer.
class Converted<Range to> : Fragment<(ins $x), (oneOf (Convert<to> $x), (Arith_TruncIOp (Convert<to> $x)))>;

// $x, as the input of a bound with that order. A NaN becomes `bound`, or goes on to poison.
class Meeting<string bound> : Fragment<(ins $order, $nan, $x),
  (oneOf (with $nan, bound, (Given<DroppingNan> $order, $x)),
         (with $nan, "poison", (Given<KeepingNan> $order, $x)))>;

// A clamp to the limits. Both orders replace a NaN if the lower bound wins.
class ClampedTo<Range to> : Fragment<(ins $nan, $x, $r),
  (Up_ClampOp $lower, $upper, $wins,
    (oneOf (with $nan, "lowest", (with $wins, "upper", (Given<DroppingNan> $lower, $x))),
           (with $wins, "upper", (Meeting<"highest"> $upper, $nan, (Given<KeepingNan> $lower, $x))),
           (with $nan, "highest", (with $wins, "lower", (Given<DroppingNan> $upper, $x)))),
    (to.lowest $r), (to.highest $r))>;

foreach to = [Signed, Unsigned] in {
  // convert(clamp(x, lowest, highest))
  def ConvertClamped_ # to.name : Rule<(Converted<to>:$r (ClampedTo<to> $nan, $x, $r)), (FromFloat<to> $nan, $x)>;
  def ConvertClampedNumber_ # to.name : Rule<
    (Converted<to>:$r (IfNan $x, 0, (Up_ClampOp $_, $_, $_, $x, (to.lowest $r), (to.highest $r)))),
    (FromFloat<to> "zero", $x)>;

  // A clamp that saturation makes needless, but for what it does to a NaN.
  def ClampBeforeCast_ # to.name : Rule<
    (oneOf:$r (FromFloat<to> $nan, (ClampedTo<to> "poison", $x, $r)),
              (FromFloat<to> $_, (ClampedTo<to> $nan, (Given<["lowest", "highest"]> $nan, $x), $r))),
    (FromFloat<to> $nan, $x)>;
}

// Rounding commutes with whole bounds, but for the sign of a zero.
foreach to = [Signed, Unsigned] in foreach round = Roundings in
  def ConvertRounded_ # to.name # _ # round.opName
      : Rule<(Convert<to>:$r (round (ClampedTo<to> $nan, $x, $r))), (FromFloat<to> $nan, (round $x))>;

// What the conversion does anyway.
def CastOfExact : Rule<
  (Up_CastSatOp "float", $to, (oneOf (Math_TruncOp $x), (ExactlyExtended $x)), (attr "nan", $nan)),
  (Up_CastSatOp "float", $to, $x, (attr "nan", $nan))>;

// isnan(x) ? 0 : convert(x), as Rust and fptosi.sat have it.
def CastWithNanToZero : Rule<
  (oneOf (IfNan $x, 0, (Up_CastSatOp "float", $to, $x, (attr "nan", $_))),
         (Up_CastSatOp "float", $to, (IfNan $x, 0, $x), (attr "nan", $_))),
  (Up_CastSatOp "float", $to, $x, (attr "nan", "zero"))>;
let priority = -1 in
def ZeroIsLowest : Rule<(FromFloat<Unsigned> "zero", $x), (FromFloat<Unsigned> "lowest", $x)>;

//===----------------------------------------------------------------------===//
// Selects after the conversion, which need no float for the highest integer
//===----------------------------------------------------------------------===//

// The last float before 2^n is 2^n (1 - 2^-digits).
class LastBelow<string type, string scale> : Fragment<(ins $r),
  (where $k, (hasType $k, type), (isScaledSum Real<scale>, (bitWidth $r), $k, 0, 0))>;
class LastInRange<Range to> : Fragment<(ins $r),
  !if(!eq(to, Signed),
      (oneOf (LastBelow<"f32", "0.4999999701976776123046875"> $r), (LastBelow<"f64", "0.49999999999999994"> $r)),
      (oneOf (LastBelow<"f32", "0.999999940395355224609375"> $r), (LastBelow<"f64", "0.99999999999999989"> $r)))>;

// Of f16, only the infinities are outside a signed type with more bits.
class IsInfinite<string infinity, Range to, string kind, bit holds> {
  list<dag> tests = !if(!eq(to, Signed),
    [(where (CmpF<kind, "eq", holds> $x, Real<infinity>), (hasType $x, "f16"), (less 16, (bitWidth $r)))], []<dag>);
}
class TooHigh<Range to, string kind, bit holds> : Fragment<(ins $x, $r),
  (oneOf (CmpF<kind, "gt", holds> $x, (oneOf (LimitPlus<to.highest, 0> $r), (LastInRange<to> $r))),
         (CmpF<kind, "ge", holds> $x, (NearLimit<to.highest, 1> $r)),
         IsInfinite<"inf", to, kind, holds>.tests)>;
class TooLow<Range to, string kind, bit holds> : Fragment<(ins $x, $r),
  (oneOf (CmpF<kind, "lt", holds> $x, (LimitPlus<to.lowest, 0> $r)),
         (CmpF<kind, "le", holds> $x, (NearLimit<to.lowest, -1> $r)),
         IsInfinite<"-inf", to, kind, holds>.tests)>;
class IfTooHigh<Range to, string kind> : Fragment<(ins $x, $r, $rest),
  (If (TooHigh<to, kind, 1> $x, $r), (TooHigh<to, kind, 0> $x, $r), (to.highest $r), $rest)>;
class IfTooLow<Range to, string kind> : Fragment<(ins $x, $r, $rest),
  (If (TooLow<to, kind, 1> $x, $r), (TooLow<to, kind, 0> $x, $r), (to.lowest $r), $rest)>;

class Unbounded<Range to> : Fragment<(ins $nan, $x),
  (oneOf (with $nan, "poison", (Convert<to> $x)), (with $nan, "zero", (IfNan $x, 0, (Convert<to> $x))))>;

// Against a limit that is no zero, each order becomes an upstream op.
class AtLimit<Fragment extremum, Limit limit, string bound> : Fragment<(ins $nan, $x, $r),
  (oneOf (with $nan, bound, (extremum "ignore_nan", $x, (limit $r))),
         (with $nan, "poison", (extremum "propagate_nan", $x, (limit $r))))>;

// The conversion with one bound. An unordered compare catches a NaN.
class BoundedBelow<Range to> : Fragment<(ins $nan, $x, $r),
  (oneOf (with $nan, "lowest", (IfTooLow<to, "u"> $x, $r, (Convert<to> $x))),
         (IfTooLow<to, "o"> $x, $r, (Unbounded<to> $nan, $x)),
         (Convert<to> !if(!eq(to, Signed), (AtLimit<Max, to.lowest, "lowest"> $nan, $x, $r),
                                           (Up_ReluOp $order, (Meeting<"lowest"> $order, $nan, $x)))))>;
class BoundedAbove<Range to> : Fragment<(ins $nan, $x, $r),
  (oneOf (with $nan, "highest", (IfTooHigh<to, "u"> $x, $r, (Convert<to> $x))),
         (IfTooHigh<to, "o"> $x, $r, (Unbounded<to> $nan, $x)),
         (Convert<to> (AtLimit<Min, to.highest, "highest"> $nan, $x, $r)))>;

// Where no NaN arrives.
class Whatever<Fragment bounded, string bound> : Fragment<(ins $x, $r),
  (oneOf (bounded "poison", $x, $r), (bounded bound, $x, $r))>;

foreach to = [Signed, Unsigned] in
  def ConvertInSelects_ # to.name : Rule<
    (oneOf:$r (with $nan, "highest", (IfTooHigh<to, "u"> $x, $r, (Whatever<BoundedBelow<to>, "lowest"> $x, $r))),
              (IfTooHigh<to, "o"> $x, $r, (BoundedBelow<to> $nan, $x, $r)),
              (with $nan, "lowest", (IfTooLow<to, "u"> $x, $r, (Whatever<BoundedAbove<to>, "highest"> $x, $r))),
              (IfTooLow<to, "o"> $x, $r, (BoundedAbove<to> $nan, $x, $r))),
    (FromFloat<to> $nan, $x)>;
