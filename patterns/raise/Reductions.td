// Reductions that start from their identity.

#ifndef UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
#define UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD

include "upraise/Rules.td"

def SumAlong : Fragment<(ins $v, $axes), (reduce Arith_AddFOp, $v, $axes, (oneOf 0, Real<"-0">))>;

def MeanAlong : Fragment<(ins $v, $axes), (product (SumAlong $v, $axes), (over (count $axes)))>;

def MaxAlong : Fragment<(ins $v, $axes),
  (oneOf (reduce Arith_MaximumFOp, $v, $axes, Real<"-inf">),
         (reduce Arith_MaxNumFOp, $v, $axes, (oneOf Real<"-inf">, Real<"nan">)))>;

#endif // UPRAISE_PATTERNS_RAISE_REDUCTIONS_TD
