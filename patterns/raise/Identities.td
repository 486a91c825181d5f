// Ops that do nothing, which front ends leave in the middle of idioms.

include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"
include "upraise/Rules.td"

let priority = -1 in {
  def LessZero : Rule<(Arith_SubFOp $x, 0), (same $x)>;
  def AndTrue : Rule<(Arith_AndIOp I1:$x, 1), (same $x)>;
  def SelectOfTruth : Rule<(where (SelectOp:$r $x, 1, 0), (hasType $r, "i1")), (same $x)>;
  def SelectOfConstant : Rule<(oneOf (SelectOp 1, $x, $_), (SelectOp 0, $_, $x)), (same $x)>;
}

// torch-mlir aborts on 1 / 0 and on 1 / NaN, where PyTorch divides.
def ReciprocalCheck : Rule<
  (AssertOp (Arith_CmpFOp "one", $_, 0), "unimplemented: tensor with zero element"), (results), Rounding>;
