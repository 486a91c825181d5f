// A float that is converted, and stops at the limits of the integer type.

#ifndef UPRAISE_PATTERNS_RAISE_FLOATTOINTEGER_TD
#define UPRAISE_PATTERNS_RAISE_FLOATTOINTEGER_TD

include "raise/Extremum.td"
include "raise/Limits.td"

def FromFloat : Fragment<(ins $to, $nan, $x), (cast_sat "float", $to, $x, (attr "nan", $nan))>;

// Above the signed range fptosi gives poison, so it may as well be fptoui. torch-mlir relies on that.
def Convert : Fragment<(ins $to, $x), (oneOf (fptosi $x), (with $to, "unsigned", (fptoui $x)))>;
// Perhaps through a wider integer.
def ConvertWider : Fragment<(ins $to, $x), (oneOf (Convert $to, $x), (trunci (Convert $to, $x)))>;

// A cast that gives 0 where it would overflow. Of a number clamped to 16 bits, that leaves NaN.
def UnlessHuge : Fragment<(ins $x, $conversion),
  (where (select (olt (absf $x), $k), $conversion, 0), (less 65535, $k))>;

// $x, as the input of a bound with that order. A NaN becomes `bound`, or goes on to poison.
class Meeting<string bound> : Private<(ins $order, $nan, $x),
  (oneOf (with $nan, bound, (Given<DroppingNan> $order, $x)), (with $nan, "poison", (Given<KeepingNan> $order, $x)))>;

// A clamp to the limits. Both orders replace a NaN if the lower bound wins.
def ClampedTo : Private<(ins $to, $nan, $x, $r),
  (clamp $lower, $upper, $wins,
         (oneOf (with $nan, "lowest", (with $wins, "upper", (Given<DroppingNan> $lower, $x))),
                (with $wins, "upper", (Meeting<"highest"> $upper, $nan, (Given<KeepingNan> $lower, $x))),
                (with $nan, "highest", (with $wins, "lower", (Given<DroppingNan> $upper, $x)))),
         (Lowest $to, $r), (Highest $to, $r))>;

foreach to = Ranges in {
  def ConvertClamped_ # to : Rule<(ConvertWider:$r to, (ClampedTo to, $nan, $x, $r)), (FromFloat to, $nan, $x)>;
  def ConvertClampedNumber_ # to : Rule<
    (oneOf:$r (ConvertWider to, (IfNan $x, 0, (clamp $_, $_, $_, $x, (Lowest to, $r), (Highest to, $r)))),
              (where (UnlessHuge $c, (ConvertWider to, (ClampedTo:$c to, "poison", $x, $r))),
                     (lessOrEqual (bitWidth $r), 16))),
    (FromFloat to, "zero", $x)>;

  // A clamp that saturation makes needless, but for what it does to a NaN.
  def ClampBeforeCast_ # to : Rule<
    (oneOf:$r (FromFloat to, $nan, (ClampedTo to, "poison", $x, $r)),
              (FromFloat to, $_, (ClampedTo to, $nan, (Given<["lowest", "highest"]> $nan, $x), $r))),
    (FromFloat to, $nan, $x)>;

  // Rounding commutes with whole bounds, but for the sign of a zero.
  foreach rounding = [roundeven, round, floor, ceil, trunc] in
    def ConvertRounded_ # to # _ # rounding.opName
        : Rule<(Convert:$r to, (rounding (ClampedTo to, $nan, $x, $r))), (FromFloat to, $nan, (rounding $x))>;
}

// What the conversion does anyway.
def CastOfExact : Rule<(FromFloat $to, $nan, (oneOf (trunc $x), (ExactlyExtended $x))), (FromFloat $to, $nan, $x)>;

// isnan(x) ? 0 : convert(x), as Rust and fptosi.sat have it.
def CastWithNanToZero : Rule<(oneOf (IfNan $x, 0, (FromFloat $to, $_, $x)), (FromFloat $to, $_, (IfNan $x, 0, $x))),
                             (FromFloat $to, "zero", $x)>;
// A rule that takes in more of the input goes first.
let priority = -1 in
def ZeroIsLowest : Rule<(FromFloat "unsigned", "zero", $x), (FromFloat "unsigned", "lowest", $x)>;

//===----------------------------------------------------------------------===//
// Selects after the conversion, which need no float for the highest integer
//===----------------------------------------------------------------------===//

// The last float before 2^n is 2^n (1 - 2^-digits).
def LastBelow : Private<(ins $type, $scale, $r),
  (where $k, (hasType $k, $type), (isScaledSum $scale, (bitWidth $r), $k, 0, 0))>;
def LastInRange : Private<(ins $to, $r),
  (ByRange $to, (oneOf (LastBelow "f32", Real<"0.4999999701976776123046875">, $r),
                       (LastBelow "f64", Real<"0.49999999999999994">, $r)),
                (oneOf (LastBelow "f32", Real<"0.999999940395355224609375">, $r),
                       (LastBelow "f64", Real<"0.99999999999999989">, $r)))>;

// Of f16, only the infinities are outside a signed type with more bits. `kind` is "o", or "u" to catch a NaN.
class IsInfinity<string kind> : Private<(ins $to, $x, $infinity, $r),
  (with $to, "signed", (where (cmpf kind # "eq", $x, $infinity), (hasType $x, "f16"), (less 16, (bitWidth $r))))>;
class IfTooHigh<string kind> : Private<(ins $to, $x, $r, $rest),
  (choose (oneOf (cmpf kind # "gt", $x, (oneOf (HighestLess $to, $r, 0), (LastInRange $to, $r))),
                 (cmpf kind # "ge", $x, (oneOf (HighestLess $to, $r, 0), (HighestLess $to, $r, -1))),
                 (IsInfinity<kind> $to, $x, Real<"inf">, $r)),
          (Highest $to, $r), $rest)>;
class IfTooLow<string kind> : Private<(ins $to, $x, $r, $rest),
  (choose (oneOf (cmpf kind # "lt", $x, (LowestLess $to, $r, 0)),
                 (cmpf kind # "le", $x, (oneOf (LowestLess $to, $r, 0), (LowestLess $to, $r, 1))),
                 (IsInfinity<kind> $to, $x, Real<"-inf">, $r)),
          (Lowest $to, $r), $rest)>;

def Unbounded : Private<(ins $to, $nan, $x),
  (oneOf (with $nan, "poison", (Convert $to, $x)), (with $nan, "zero", (IfNan $x, 0, (Convert $to, $x))))>;

// Against a limit that is no zero, each order becomes an upstream op.
class AtLimit<Fragment extremum, string bound> : Private<(ins $nan, $x, $limit),
  (oneOf (with $nan, bound, (extremum "ignore_nan", $x, $limit)),
         (with $nan, "poison", (extremum "propagate_nan", $x, $limit)))>;

// The conversion with one bound.
def BoundedBelow : Private<(ins $to, $nan, $x, $r),
  (oneOf (with $nan, "lowest", (IfTooLow<"u"> $to, $x, $r, (Convert $to, $x))),
         (IfTooLow<"o"> $to, $x, $r, (Unbounded $to, $nan, $x)),
         (Convert $to, (ByRange $to, (AtLimit<Max, "lowest"> $nan, $x, (signedMin $r)),
                                     (relu $order, (Meeting<"lowest"> $order, $nan, $x)))))>;
def BoundedAbove : Private<(ins $to, $nan, $x, $r),
  (oneOf (with $nan, "highest", (IfTooHigh<"u"> $to, $x, $r, (Convert $to, $x))),
         (IfTooHigh<"o"> $to, $x, $r, (Unbounded $to, $nan, $x)),
         (Convert $to, (AtLimit<Min, "highest"> $nan, $x, (Highest $to, $r))))>;

// Behind an unordered compare no NaN arrives, so either answer to one will do.
foreach to = Ranges in
  def ConvertInSelects_ # to : Rule<
    (oneOf:$r (with $nan, "highest", (IfTooHigh<"u"> to, $x, $r,
                (oneOf (BoundedBelow to, "poison", $x, $r), (BoundedBelow to, "lowest", $x, $r)))),
              (with $nan, "lowest", (IfTooLow<"u"> to, $x, $r,
                (oneOf (BoundedAbove to, "poison", $x, $r), (BoundedAbove to, "highest", $x, $r)))),
              (IfTooHigh<"o"> to, $x, $r, (BoundedBelow to, $nan, $x, $r)),
              (IfTooLow<"o"> to, $x, $r, (BoundedAbove to, $nan, $x, $r))),
    (FromFloat to, $nan, $x)>;

#endif // UPRAISE_PATTERNS_RAISE_FLOATTOINTEGER_TD
