// The three forms of gelu.

include "raise/Reals.td"

defvar Half = Real<"0.5">;

// x/2 * (1 + curve), multiplied out or not
def Gated : Private<(ins $x, $curve),
  (oneOf (product $x, Half, (sum 1, $curve)),
         (product $x, (sum Half, (product Half, $curve))),
         (product Half, (sum $x, (product $x, $curve))),
         (sum (product Half, $x), (product Half, $x, $curve)))>;

// x/2 * (1 + erf(x / sqrt(2))) = x/2 * erfc(-x / sqrt(2))
def GeluErf : Rule<
  (oneOf (Gated $x, (Applied<erf> (product $x, Roughly<"0.7071067811865476">))),
         (product $x, Half, (Applied<erfc> (product $x, Roughly<"-0.7071067811865476">)))),
  (gelu "erf", $x), Rounding>;

// torch-mlir writes 0.797724 for sqrt(2/pi), which this admits and the op corrects.
class Root<string text> : Real<text, "2.1e-4">;
def TimesSquare : Private<(ins $c, $x), (oneOf (product $c, $x, $x), (product $c, (Power<2> $x)))>;
def TimesCube : Private<(ins $c, $x),
  (oneOf (product $c, $x, $x, $x), (product $c, (Power<3> $x)), (product $c, $x, (Power<2> $x)))>;

// a (x + 0.044715 x^3) = a x (1 + 0.044715 x^2) = a x + b x^3 = x (a + b x^2)
defvar Weight = Roughly<"0.044715">;
class Cubic<string a, string b> : Private<(ins $x),
  (oneOf (product Root<a>, (sum $x, (TimesCube Weight, $x))),
         (product Root<a>, $x, (sum 1, (TimesSquare Weight, $x))),
         (sum (product Root<a>, $x), (TimesCube Root<b>, $x)),
         (product $x, (sum Root<a>, (TimesSquare Root<b>, $x))))>;

// x/2 * (1 + tanh(u)) = x sigmoid(2u), where u = sqrt(2/pi) (x + 0.044715 x^3)
def GeluTanh : Rule<
  (oneOf (Gated $x, (Applied<tanh> (Cubic<"0.7978845608028654", "0.035677408136300125"> $x))),
         (product $x, (sigmoid (Cubic<"1.5957691216057308", "0.07135481627260025"> $x))),
         (product $x, (over (sum 1, (exp (Cubic<"-1.5957691216057308", "-0.07135481627260025"> $x)))))),
  (gelu "tanh", $x), Rounding>;

// x sigmoid(1.702 x)
def GeluSigmoid : Rule<
  (oneOf (product $x, (sigmoid (product $x, Near<"1.702">))),
         (product $x, (over (sum 1, (exp (product $x, Near<"-1.702">)))))),
  (gelu "sigmoid", $x), Rounding>;

def GeluThroughF32 : ThroughF32<(gelu $form, (InF32 $wide, $x)), (gelu $form, $x)>;
