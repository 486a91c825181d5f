// Pieces of real functions, as rounding rules may read them.

#ifndef UPRAISE_PATTERNS_RAISE_REALS_TD
#define UPRAISE_PATTERNS_RAISE_REALS_TD

include "upraise/Rules.td"

// Wide enough for a constant that was written with f32's digits.
class Near<string text> : Real<text, "1e-7">;
// And for one that was written with five.
class Roughly<string text> : Real<text, "2.1e-5">;

def Zero : Fragment<(ins), (oneOf 0, Real<"-0">)>;
def Opposite : Fragment<(ins $x), (product $x, -1)>;
def Magnitude : Fragment<(ins $x), (oneOf (Math_AbsFOp $x), (Up_AbsOp $_, $x))>;
def Extended : MaybeCast<[Arith_ExtFOp]>;
def Truncated : MaybeCast<[Arith_TruncFOp]>;

// For 2 and 3, which as exponents of two bits are negative.
class Power<int n> : Fragment<(ins $x),
  (oneOf (where (Math_FPowIOp $x, n:$exponent), (less 2, (bitWidth $exponent))), (Math_PowFOp $x, n))>;
def Squared : Fragment<(ins $x), (oneOf (Arith_MulFOp $x, $x), (Power<2> $x))>;

// An infinity, or the finite value that TOSA puts in its place.
class Endless<string sign> : Fragment<(ins),
  (oneOf Real<sign # "inf">,
         !foreach(row, [["f16", "65504"], ["bf16", "3.3895313892515355e38"],
                        ["f32", "3.4028234663852886e38"], ["f64", "1.7976931348623157e308"]],
                  (where Real<sign # row[1]>:$limit, (hasType $limit, row[0]))))>;

// Whatever they do with a NaN or a tie.
class AnyExtremum<Op named, Op keepingNan, Op droppingNan> : Fragment<(ins $a, $b),
  (oneOf (keepingNan $a, $b), (droppingNan $a, $b), (named $_, $a, $b), (named $_, $b, $a))>;
def Larger : AnyExtremum<Up_MaxOp, Arith_MaximumFOp, Arith_MaxNumFOp>;
def Smaller : AnyExtremum<Up_MinOp, Arith_MinimumFOp, Arith_MinNumFOp>;
def Clamped : Fragment<(ins $x, $lo, $hi), (Up_ClampOp $_, $_, $_, $x, $lo, $hi)>;
def PositivePart : Fragment<(ins $x), (oneOf (Up_ReluOp $_, $x), (Clamped $x, (Zero), (Endless<"">)))>;
def NegativePart : Fragment<(ins $x), (oneOf (Smaller $x, (Zero)), (Clamped $x, (Endless<"-">), (Zero)))>;

// x > bound ? above : below, for a function that has no jump at the bound.
def Past : Fragment<(ins $x, $bound, $above, $below),
  (oneOf !foreach(p, ["ogt", "oge", "ugt", "uge"], (SelectOp (Arith_CmpFOp p, $x, $bound), $above, $below)))>;

// `wide` of a widened $x, narrowed again: a narrow op computes in f32 already.
class ThroughF32<dag wide, dag narrow> : Rule<
  (where (Arith_TruncFOp:$r wide), (hasType $wide, "f32"), (sameType $x, $r)), narrow, Rounding>;
def InF32 : Fragment<(ins $wide, $x), (Arith_ExtFOp:$wide $x)>;

#endif // UPRAISE_PATTERNS_RAISE_REALS_TD
