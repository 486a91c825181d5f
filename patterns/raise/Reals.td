// Pieces of real functions, as rounding rules may read them.

#ifndef UPRAISE_PATTERNS_RAISE_REALS_TD
#define UPRAISE_PATTERNS_RAISE_REALS_TD

include "raise/Conditions.td"

// Wide enough for a constant that was written with f32's digits.
class Near<string text> : Real<text, "1e-7">;
// And for one that was written with five.
class Roughly<string text> : Real<text, "2.1e-5">;

def Opposite : Fragment<(ins $x), (product $x, -1)>;
def Magnitude : Fragment<(ins $x), (oneOf (absf $x), (abs $_, $x))>;
def Extended : MaybeCast<[extf]>;
def Truncated : MaybeCast<[truncf]>;

// For 2 and 3, which as exponents of two bits are negative.
class Power<int n> : Fragment<(ins $x),
  (oneOf (where (fpowi $x, n:$exponent), (less 2, (bitWidth $exponent))), (powf $x, n))>;
def Squared : Fragment<(ins $x), (oneOf (mulf $x, $x), (Power<2> $x))>;

// An infinity, or the finite value that TOSA puts in its place.
class LimitOf<string type, string text> : Private<(ins), (where Real<text>:$limit, (hasType $limit, type))>;
class Endless<string sign> : Fragment<(ins),
  (oneOf Real<sign # "inf">, (LimitOf<"f16", sign # "65504">), (LimitOf<"bf16", sign # "3.3895313892515355e38">),
         (LimitOf<"f32", sign # "3.4028234663852886e38">), (LimitOf<"f64", sign # "1.7976931348623157e308">))>;

// Whatever they do with a NaN or a tie.
class AnyExtremum<Op named, Op keepingNan, Op droppingNan> : Fragment<(ins $a, $b),
  (oneOf (keepingNan $a, $b), (droppingNan $a, $b), (named $_, $a, $b), (named $_, $b, $a))>;
def Larger : AnyExtremum<max, maximumf, maxnumf>;
def Smaller : AnyExtremum<min, minimumf, minnumf>;
def Clamped : Fragment<(ins $x, $lo, $hi), (clamp $_, $_, $_, $x, $lo, $hi)>;
def PositivePart : Fragment<(ins $x), (oneOf (relu $_, $x), (Clamped $x, (Zero), (Endless<"">)))>;
def NegativePart : Fragment<(ins $x), (oneOf (Smaller $x, (Zero)), (Clamped $x, (Endless<"-">), (Zero)))>;

// x > bound ? above : below, for a function that has no jump at the bound. A NaN goes "below" or "above".
def Passes : Fragment<(ins $nan, $x, $bound),
  (oneOf (with $nan, "below", (oneOf (ogt $x, $bound), (oge $x, $bound))),
         (with $nan, "above", (oneOf (cmpf "ugt", $x, $bound), (cmpf "uge", $x, $bound))))>;
def Past : Fragment<(ins $x, $bound, $above, $below),
  (choose (oneOf (Passes "below", $x, $bound), (Passes "above", $x, $bound)), $above, $below)>;

// A narrow type may take one function in f32.
class Applied<Op function> : Fragment<(ins $x),
  (oneOf (function $x), (truncf (function (extf $x))))>;

// `wide` of a widened $x, narrowed again: a narrow op computes in f32 already.
class ThroughF32<dag wide, dag narrow> : Rule<
  (where (truncf:$r wide), (hasType $wide, "f32"), (sameType $x, $r)), narrow, Rounding>;
def InF32 : Fragment<(ins $wide, $x), (extf:$wide $x)>;

#endif // UPRAISE_PATTERNS_RAISE_REALS_TD
