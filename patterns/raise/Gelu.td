// The three forms of gelu.

include "upraise/Rules.td"

// Wide enough for a constant that was written with f32's digits.
class Near<string text> : Real<text, "1e-7">;

// x/2 * (1 + erf(x / sqrt(2)))
def GeluErf : Rule<
  (product $x, Real<"0.5">, (sum 1, (Math_ErfOp (product $x, Near<"0.7071067811865476">)))),
  (Up_GeluOp "erf", $x), Rounding>;

// x + 0.044715 x^3
defvar CubeWeight = Near<"0.044715">;
def Cubic : Fragment<(ins $x),
  (sum $x, (oneOf (product CubeWeight, $x, $x, $x),
                  (product CubeWeight, (oneOf (Math_FPowIOp $x, 3), (Math_PowFOp $x, 3)))))>;

// x/2 * (1 + tanh(sqrt(2/pi) * (x + 0.044715 x^3))). torch-mlir writes 0.797724
// for the root, which the tolerance admits and the op corrects.
def GeluTanh : Rule<
  (product $x, Real<"0.5">,
           (sum 1, (Math_TanhOp (product Real<"0.7978845608028654", "2.1e-4">, (Cubic $x))))),
  (Up_GeluOp "tanh", $x), Rounding>;

// x / (1 + exp(-1.702 x))
def GeluSigmoid : Rule<(product $x, (over (sum 1, (Math_ExpOp (product $x, Near<"-1.702">))))),
                       (Up_GeluOp "sigmoid", $x), Rounding>;
