// The polynomial for erf makes +0 of -0.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

void upstream::keepSignOfZero(math::ErfOp op) {
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  auto odd =
      math::CopySignOp::create(builder, op.getLoc(), op, op.getOperand());
  op.getResult().replaceAllUsesExcept(odd, odd);
}
