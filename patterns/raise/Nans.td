// The pieces of Reals.td, told apart by what they make of a NaN.

#ifndef UPRAISE_PATTERNS_RAISE_NANS_TD
#define UPRAISE_PATTERNS_RAISE_NANS_TD

include "raise/Extremum.td"
include "raise/Reals.td"

// These options of an activation, under their own names.
defvar AsNan = (attr "nan", $nan);
defvar InPieces = (attr "pieces", $pieces);

// A clamp, where $nan is "nan" if it keeps one, or else the bound in its place. The side that acts first decides.
class Deciding<list<string> whereFirst> : Private<(ins $own, $other, $wins, $x),
  (Given<DroppingNan> $own, (oneOf (Given<KeepingNan> $other, $x),
                                   (Given<whereFirst> $wins, (Given<DroppingNan> $other, $x))))>;
def ClampedAs : Fragment<(ins $nan, $x, $lo, $hi),
  (clamp $lower, $upper, $wins,
         (oneOf (with $nan, "nan", (Given<KeepingNan> $lower, (Given<KeepingNan> $upper, $x))),
                (with $nan, "lowest", (Deciding<["upper", "lower_test"]> $lower, $upper, $wins, $x)),
                (with $nan, "highest", (Deciding<["lower", "upper_test"]> $upper, $lower, $wins, $x))), $lo, $hi)>;

// max(x, 0) and min(x, 0), where $nan says whether a NaN stays "nan" or gives "zero".
def PositivePartAs : Fragment<(ins $nan, $x),
  (oneOf (with $nan, "nan", (oneOf (relu $order, (Given<KeepingNan> $order, $x)),
                                   (ClampedAs "nan", $x, (Zero), (Endless<"">)))),
         (with $nan, "zero", (oneOf (relu $order, (Given<DroppingNan> $order, $x)),
                                    (ClampedAs "lowest", $x, (Zero), (Endless<"">)))))>;
def NegativePartAs : Fragment<(ins $nan, $x),
  (oneOf (with $nan, "nan", (oneOf (minimumf $x, (Zero)), (Own<min> $order, (Given<KeepingNan> $order, $x), (Zero)),
                                   (ClampedAs "nan", $x, (Endless<"-">), (Zero)))),
         (with $nan, "zero", (oneOf (minnumf $x, (Zero)), (Own<min> $order, (Given<DroppingNan> $order, $x), (Zero)),
                                    (ClampedAs "highest", $x, (Endless<"-">), (Zero)))))>;

#endif // UPRAISE_PATTERNS_RAISE_NANS_TD
