// Reductions that start from their identity.

#ifndef UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
#define UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD

include "raise/Reals.td"

// A narrow type may be summed, or averaged, in a wider one.
class MaybeWider<Fragment of> : Fragment<(ins $v, $axes),
  (oneOf (of $v, $axes), (Arith_TruncFOp (of (Arith_ExtFOp $v), $axes)))>;

def PlainSum : Fragment<(ins $v, $axes), (reduce Arith_AddFOp, $v, $axes, (Zero))>;
def SumAlong : MaybeWider<PlainSum>;
def MeanAlong : MaybeWider<Fragment<(ins $v, $axes), (product (SumAlong $v, $axes), (over (count $axes)))>>;

// JAX takes the maximum with -inf once more.
def Peak : Fragment<(ins $v, $axes),
  (oneOf (reduce Arith_MaximumFOp, $v, $axes, (Endless<"-">)),
         (reduce Arith_MaxNumFOp, $v, $axes, (oneOf (Endless<"-">), Real<"nan">)))>;
def MaxAlong : Fragment<(ins $v, $axes), (oneOf (Peak $v, $axes), (Larger (Peak $v, $axes), Real<"-inf">))>;

#endif // UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
