// Reductions that start from their identity.

#ifndef UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
#define UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD

include "raise/Reals.td"

// A narrow type may be summed, or averaged, in a wider one.
class MaybeWider<Fragment of> : Fragment<(ins $v, $axes),
  (oneOf (of $v, $axes), (truncf (of (extf $v), $axes)))>;

def PlainSum : Fragment<(ins $v, $axes), (reduce addf, $v, $axes, (Zero))>;
def SumAlong : MaybeWider<PlainSum>;
def MeanAlong : MaybeWider<Fragment<(ins $v, $axes), (product (SumAlong $v, $axes), (over (count $axes)))>>;

// JAX takes the maximum with -inf once more.
def Peak : Private<(ins $v, $axes),
  (oneOf (reduce maximumf, $v, $axes, (Endless<"-">)),
         (reduce maxnumf, $v, $axes, (oneOf (Endless<"-">), Real<"nan">)))>;
def MaxAlong : Fragment<(ins $v, $axes), (oneOf (Peak $v, $axes), (Larger (Peak $v, $axes), Real<"-inf">))>;

#endif // UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
