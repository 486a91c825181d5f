#ifndef UPRAISE_PATTERNS_LOWER_DEFINE_WIDE_TD
#define UPRAISE_PATTERNS_LOWER_DEFINE_WIDE_TD

include "upraise/Algebra.td"

// Types narrower than f32 compute in f32.
def Wide : Fragment<(ins $x), (extf $x, (atLeastF32 $x))>;
// A parameter, in the type that $x computes in.
def WideLike : Fragment<(ins $parameter, $x), (extf $parameter, (atLeastF32 $x))>;

#endif // UPRAISE_PATTERNS_LOWER_DEFINE_WIDE_TD
