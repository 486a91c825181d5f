// Rotary embedding: each pair (a, b) turns into (a cos - b sin, b cos + a sin).

include "raise/Reals.td"

// A narrow type may take each step in f32.
class Step<Op op> : Private<(ins $a, $b), (oneOf (op $a, $b), (truncf (op (extf $a), (extf $b))))>;
def Minus : Private<(ins $x), (oneOf (Applied<negf> $x), (mulf $x, -1), (subf (Zero), $x))>;

// As x cos + (-b, a) sin, or with a formula for each of the two.
class Turned<Form join, Form first, Form second> : Private<(ins $x, $cos, $sin, $axis), ?> {
  defvar a = (first $x, $axis);
  defvar b = (second $x, $axis);
  // A table may have been doubled, to have an entry for each of a pair.
  defvar cosines = (oneOf (join $axis, $cos, $cos), $cos);
  defvar sines = (oneOf (join $axis, $sin, $sin), $sin);
  let body = (oneOf
    (Step<addf> (Step<mulf> $x, cosines), (Step<mulf> (join $axis, (Minus b), a), sines)),
    (subf (mulf $x, cosines), (mulf (join $axis, b, (Minus a)), sines)),
    (join $axis, (oneOf (Step<subf> (Step<mulf> a, $cos), (Step<mulf> b, $sin)),
                        (addf (mulf a, $cos), (oneOf (mulf (Minus b), $sin), (mulf b, (Minus $sin))))),
                 (Step<addf> (Step<mulf> b, $cos), (Step<mulf> a, $sin))));
}

def Rotary : Rule<(oneOf (with $partners, "halves", (Turned<concat, lowerHalf, upperHalf> $x, $cos, $sin, $axis)),
                         (with $partners, "pairs", (Turned<interleave, evens, odds> $x, $cos, $sin, $axis))),
                  (Up_RotaryOp $partners, $x, $cos, $sin, $axis), Rounding>;
def RotaryThroughF32 : ThroughF32<(Up_RotaryOp $partners, (InF32 $wide, $x), (Extended $cos), (Extended $sin), $axis),
                                  (Up_RotaryOp $partners, $x, $cos, $sin, $axis)>;
