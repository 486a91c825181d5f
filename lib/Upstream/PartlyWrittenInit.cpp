// Bufferization takes an init that the body does not read to be overwritten,
// even if only its diagonal is.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace upraise;

void upstream::keepUnwrittenElements(linalg::LinalgOp op) {
  OpBuilder builder(op);
  for (OpOperand &init : op.getDpsInitsMutable()) {
    auto type = dyn_cast<RankedTensorType>(init.get().getType());
    if (type && !op.payloadUsesValueFromOperand(&init) &&
        !op.getMatchingIndexingMap(&init).isPermutation())
      init.set(bufferization::AllocTensorOp::create(builder, op.getLoc(), type,
                                                    ValueRange(), init.get()));
  }
}
