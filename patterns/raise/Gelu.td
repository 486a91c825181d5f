// The three forms of gelu.

include "raise/Reals.td"

defvar Half = Real<"0.5">;

// x/2 * (1 + curve), multiplied out or not
def Gated : Fragment<(ins $x, $curve),
  (oneOf (product $x, Half, (sum 1, $curve)),
         (product $x, (sum Half, (product Half, $curve))),
         (product Half, (sum $x, (product $x, $curve))),
         (sum (product Half, $x), (product Half, $x, $curve)))>;

// A narrow type may take one function in f32.
class Applied<Op function> : Fragment<(ins $x),
  (oneOf (function $x), (Arith_TruncFOp (function (Arith_ExtFOp $x))))>;

// x/2 * (1 + erf(x / sqrt(2))) = x/2 * erfc(-x / sqrt(2))
def GeluErf : Rule<
  (oneOf (Gated $x, (Applied<Math_ErfOp> (product $x, Roughly<"0.7071067811865476">))),
         (product $x, Half, (Applied<Math_ErfcOp> (product $x, Roughly<"-0.7071067811865476">)))),
  (Up_GeluOp "erf", $x), Rounding>;

// torch-mlir writes 0.797724 for sqrt(2/pi), which this admits and the op corrects.
class Root<string text> : Real<text, "2.1e-4">;
class Times<Real c, int n> : Fragment<(ins $x),
  (oneOf (product c, !listsplat((product $x), n)), (product c, (Power<n> $x)),
         !if(!eq(n, 3), [(product c, $x, (Power<2> $x))], []<dag>))>;

// a (x + 0.044715 x^3) = a x (1 + 0.044715 x^2) = a x + b x^3 = x (a + b x^2)
defvar Weight = Roughly<"0.044715">;
class Cubic<string a, string b> : Fragment<(ins $x),
  (oneOf (product Root<a>, (sum $x, (Times<Weight, 3> $x))),
         (product Root<a>, $x, (sum 1, (Times<Weight, 2> $x))),
         (sum (product Root<a>, $x), (Times<Root<b>, 3> $x)),
         (product $x, (sum Root<a>, (Times<Root<b>, 2> $x))))>;

// x/2 * (1 + tanh(u)) = x sigmoid(2u), where u = sqrt(2/pi) (x + 0.044715 x^3)
def GeluTanh : Rule<
  (oneOf (Gated $x, (Applied<Math_TanhOp> (Cubic<"0.7978845608028654", "0.035677408136300125"> $x))),
         (product $x, (Up_SigmoidOp (Cubic<"1.5957691216057308", "0.07135481627260025"> $x))),
         (product $x, (over (sum 1, (Math_ExpOp (Cubic<"-1.5957691216057308", "-0.07135481627260025"> $x)))))),
  (Up_GeluOp "tanh", $x), Rounding>;

// x sigmoid(1.702 x)
def GeluSigmoid : Rule<
  (oneOf (product $x, (Up_SigmoidOp (product $x, Near<"1.702">))),
         (product $x, (over (sum 1, (Math_ExpOp (product $x, Near<"-1.702">)))))),
  (Up_GeluOp "sigmoid", $x), Rounding>;

def GeluThroughF32 : ThroughF32<(Up_GeluOp $form, (InF32 $wide, $x)), (Up_GeluOp $form, $x)>;
