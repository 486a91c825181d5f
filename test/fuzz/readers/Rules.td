// Rules.cpp puts its own patterns and results into these two rules.

include "upraise/Rules.td"
include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
include "mlir/Dialect/Tensor/IR/TensorOps.td"

def First : Rule<(etc), (etc)>;
def Second : Rule<(etc), (etc), Rounding>;

def Twice : Fragment<(ins $a), (Arith_AddFOp $a, $a)>;
def Either : Fragment<(ins $a, $b), (oneOf (Arith_SubFOp $a, $b), (Arith_NegFOp $b))>;

def Words {
  dag operators = (? Arith_AddFOp, Arith_AddIOp, Arith_MulFOp, Arith_SubFOp, Arith_CmpFOp,
    Arith_CmpIOp, SelectOp, Arith_ExtSIOp, Arith_ConstantOp, Arith_AddUIExtendedOp, Math_ExpOp,
    Up_ReluOp, Up_ClampOp, Up_GeluOp, Up_SoftmaxOp, GenericOp, MatmulOp, TransposeOp, Tensor_PadOp,
    Tensor_ConcatOp, variadic);
  dag leaves = (? 0, 1, -1, 9223372036854775807, Real<"0.5">, Real<"nan">, "", "olt", "slt", "erf",
    "f32", "fastmath", "propagate_nan", "upper", "mk,kn->mn", "a(b+c),c->ab", "...->...", "(,->", F32,
    AnyTensor, etc, absent, Arith_AddFOp, Arith_MaxSIOp, [0, 1]);
}
