// Real functions of one element.

include "lower/define/Wide.td"

// x/2 * (1 + curve)
def Gated : Fragment<(ins $x, $curve),
                     (Arith_MulFOp (Arith_MulFOp $x, Real<"0.5">), (Arith_AddFOp $curve, 1))>;
def ErfGelu : Fragment<(ins $x), (Gated $x, (Math_ErfOp (Arith_MulFOp $x, Real<"0.7071067811865476">)))>;
def Cubic : Fragment<(ins $x),
  (Arith_AddFOp $x, (Arith_MulFOp (Arith_MulFOp (Arith_MulFOp $x, $x), $x), Real<"0.044715">))>;
def TanhGelu : Fragment<(ins $x),
  (Gated $x, (Math_TanhOp (Arith_MulFOp (Cubic $x), Real<"0.7978845608028654">)))>;
def SigmoidGelu : Fragment<(ins $x),
  (Arith_DivFOp $x, (Arith_AddFOp (Math_ExpOp (Arith_MulFOp $x, Real<"-1.702">)), 1))>;

def DefineGelu_erf : Rule<(Up_GeluOp "erf", $x), (Arith_TruncFOp (ErfGelu (Wide $x)))>;
def DefineGelu_tanh : Rule<(Up_GeluOp "tanh", $x), (Arith_TruncFOp (TanhGelu (Wide $x)))>;
def DefineGelu_sigmoid : Rule<(Up_GeluOp "sigmoid", $x), (Arith_TruncFOp (SigmoidGelu (Wide $x)))>;
