#include "Graph/Shapes.h"
#include "upraise/Match/detail/LoopBody.h"

#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using upraise::detail::castTo;

namespace {

/// Moves a cast to a dynamic shape past an op that keeps its operand's shape.
/// Upstream does that for linalg and tensor ops only.
struct RefineShape : RewritePattern {
  explicit RefineShape(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), 1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    bool isElementwise = upraise::detail::isElementwise(op);
    if (op->getNumResults() != 1 ||
        !(isElementwise || upraise::detail::isNamedOp(op)))
      return failure();
    auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
    if (!type || type.hasStaticShape())
      return failure();
    MutableArrayRef<OpOperand> operands = op->getOpOperands();
    if (!isElementwise)
      operands = operands.take_front();
    std::optional<ArrayRef<int64_t>> shape = staticShapeOf(operands);
    if (!shape)
      return failure();

    SmallVector<Value> refined = op->getOperands();
    for (OpOperand &operand : operands)
      if (auto old = dyn_cast<RankedTensorType>(operand.get().getType()))
        refined[operand.getOperandNumber()] =
            castTo(rewriter, operand.get(), old.clone(*shape));
    Operation *copy = clone(rewriter, op, type.clone(*shape), refined);
    rewriter.replaceOp(op, castTo(rewriter, copy->getResult(0), type));
    return success();
  }

  static std::optional<ArrayRef<int64_t>>
  staticShapeOf(MutableArrayRef<OpOperand> operands) {
    for (OpOperand &operand : operands) {
      auto cast = operand.get().getDefiningOp<tensor::CastOp>();
      if (cast && cast.getSource().getType().hasStaticShape())
        return cast.getSource().getType().getShape();
    }
    return std::nullopt;
  }
};

} // namespace

void upraise::compiler::propagateShapes(Operation *scope) {
  MLIRContext *context = scope->getContext();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    name.getCanonicalizationPatterns(patterns, context);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  patterns.add<RefineShape>(context);
  // Stopping early only leaves more to the general path.
  (void)applyPatternsGreedily(scope, std::move(patterns),
                              GreedyRewriteConfig().setUseTopDownTraversal());
}
