// Ops such as x ^ x are folded to a constant of their type, even if that has a
// dynamic size, which the constant then loses.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace upraise;

LogicalResult upstream::giveDynamicOpsLoops(Operation *scope) {
  auto isDynamic = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && !tensor.hasStaticShape();
  };
  SmallVector<Operation *> ops;
  scope->walk([&](Operation *op) {
    if (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
        llvm::any_of(op->getResultTypes(), isDynamic))
      ops.push_back(op);
  });
  RewritePatternSet patterns(scope->getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingOps)
          .enableFolding(false));
}
