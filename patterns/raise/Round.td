// Roundings that TOSA spells out on the way to an integer.

#ifndef UPRAISE_PATTERNS_RAISE_ROUND_TD
#define UPRAISE_PATTERNS_RAISE_ROUND_TD

include "raise/Conditions.td"

def RoundTowardZero : Rule<
  (oneOf (choose (oneOf (olt $x, 0), (ole $x, 0)), (ceil $x), (floor $x)), (select (oge $x, 0), (floor $x), (ceil $x))),
  (trunc $x)>;

// Down if the fraction is below a half, or is a half and the floor is even.
def IsEven : Private<(ins $n), (oeq $n, (mulf (floor (mulf $n, Real<"0.5">)), 2))>;
def RoundHalfToEven : Rule<
  (choose (atLeastOne (olt (subf:$fraction $x, $floor), Real<"0.5">),
                      (both (oeq $fraction, Real<"0.5">), (IsEven $floor))),
          (floor:$floor $x), (ceil (FullFloat $x))),
  (roundeven $x)>;

def Whole : Fragment<(ins), (oneOf (roundeven $_), (round $_), (floor $_), (ceil $_), (trunc $_))>;
def RoundTwice : Rule<(roundeven (Whole:$whole)), (same $whole)>;

#endif // UPRAISE_PATTERNS_RAISE_ROUND_TD
