// The limits of an integer type, and tests against them. $r has that type, and $to says
// whether its range is "signed" or "unsigned".

#ifndef UPRAISE_PATTERNS_RAISE_LIMITS_TD
#define UPRAISE_PATTERNS_RAISE_LIMITS_TD

include "raise/Conditions.td"

defvar Ranges = ["signed", "unsigned"];

// One pattern for the signed range, and one for the other.
def ByRange : Fragment<(ins $to, $signed, $unsigned),
  (oneOf (with $to, "signed", $signed), (with $to, "unsigned", $unsigned))>;
def Lowest : Fragment<(ins $to, $r), (ByRange $to, (signedMin $r), 0)>;
def Highest : Fragment<(ins $to, $r), (ByRange $to, (signedMax $r), (unsignedMax $r))>;
def Extension : Fragment<(ins $to, $x), (ByRange $to, (extsi $x), (extui $x))>;
// max(x, lowest)
def Floored : Fragment<(ins $to, $x, $r), (ByRange $to, (maxsi $x, (signedMin $r)), (relu "signed", $x))>;

// The constant limit - n, as an integer or a float. For b bits, a limit is a multiple of 2^b, or one less.
def LowestLess : Fragment<(ins $to, $r, $n),
  (ByRange $to, (where $k, (isScaledSum Real<"-0.5">, (bitWidth $r), $k, 0, $n)), (where $k, (isSum 0, $k, 0, $n)))>;
def HighestLess : Fragment<(ins $to, $r, $n),
  (ByRange $to, (where $k, (isScaledSum Real<"0.5">, (bitWidth $r), $k, 1, $n)),
                (where $k, (isScaledSum 1, (bitWidth $r), $k, 1, $n)))>;

// x > limit, where x == limit may go either way.
class AboveLimit<Fragment less> : Fragment<(ins $order, $to, $x, $r),
  (Exceeds $order, $x, (oneOf (less $to, $r, 0), (less $to, $r, 1)), (oneOf (less $to, $r, 0), (less $to, $r, -1)))>;
def AboveLowest : AboveLimit<LowestLess>;
def AboveHighest : AboveLimit<HighestLess>;

// $x, if the ops that compute it keep it in the range.
def Within : Fragment<(ins $to, $x, $r), (where $x, (neverUnderflows $to, $x, $r), (neverOverflows $to, $x, $r))>;

// A signed clamp to the range. A bound that x cannot pass may be missing.
def Saturated : Fragment<(ins $to, $x, $r),
  (oneOf (clamp "signed", "signed", $_, $x, (Lowest $to, $r), (Highest $to, $r)),
         (where (minsi $x, (Highest $to, $r)), (neverUnderflows $to, $x, $r)),
         (where (Floored $to, $x, $r), (neverOverflows $to, $x, $r)))>;

// The signed limit that has the sign of x, and the one that has the other. `isUp` tests x.
class LimitWith<Fragment isUp> : Fragment<(ins $x, $r),
  (oneOf (choose (isUp $x), (signedMax $r), (signedMin $r)), (xori (Narrowed (TopBit<shrsi> $x)), (signedMax $r)),
         (addi (Narrowed (TopBit<shrui> $x)), (signedMax $r)))>;
class LimitAgainst<Fragment isUp> : Fragment<(ins $x, $r),
  (oneOf (choose (isUp $x), (signedMin $r), (signedMax $r)), (xori (Narrowed (TopBit<shrsi> $x)), (signedMin $r)),
         (where (addi (TopBit<shrsi> $x), (signedMin $r)), (sameType $x, $r)))>;

#endif // UPRAISE_PATTERNS_RAISE_LIMITS_TD
