// Ops that do nothing, which front ends leave in the middle of idioms.

include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.td"
include "upraise/Algebra.td"

// A rule that has one of these at the root of an idiom does more.
let priority = -1 in {
  def LessZero : Rule<(subf $x, 0), (same $x)>;
  def AndTrue : Rule<(andi I1:$x, 1), (same $x)>;
  def SelectOfTruth : Rule<(select $x, 1, 0, (typeOf I1)), (same $x)>;
  def SelectOfConstant : Rule<(oneOf (select 1, $x, $_), (select 0, $_, $x)), (same $x)>;
}

// torch-mlir aborts on 1 / 0 and on 1 / NaN, where PyTorch divides.
def ReciprocalCheck : Rule<(AssertOp (one $_, 0), "unimplemented: tensor with zero element"), (results), Rounding>;
