// TOSA's folders, which a conversion runs, change the values of x + 0, x * 0,
// -(-x) and a clamp to the infinities.
//
// Needed with MLIR 21.1 and 22.1.

#include "Upstream/Mlir.h"
#include "upraise/Match/detail/Versions.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace upraise;

#if UPRAISE_CONVERSION_HAS_FOLDING_MODE

LogicalResult
upstream::convertWithoutFolding(Operation *scope,
                                function_ref<bool(Operation *)> isWanted,
                                const FrozenRewritePatternSet &patterns) {
  ConversionTarget target(*scope->getContext());
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) { return !isWanted(op); });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(scope, target, patterns, config);
}

#else

// Here a conversion folds each illegal op before it tries a pattern. So a
// marker stands before each op, is illegal in its place, and runs the patterns
// on it.

constexpr StringLiteral markerName = "upraise.convert_next";

namespace {
struct ConvertMarked : ConversionPattern {
  ConvertMarked(MLIRContext *context, const FrozenRewritePatternSet &patterns,
                DenseSet<Operation *> &spent)
      : ConversionPattern(MatchAnyOpTypeTag(), 1, context), patterns(patterns),
        spent(spent) {
    setHasBoundedRewriteRecursion();
  }

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value>,
                  ConversionPatternRewriter &rewriter) const override {
    PatternApplicator applicator(patterns);
    applicator.applyDefaultCostModel();
    if (!op->hasAttr(markerName))
      return applicator.matchAndRewrite(op, rewriter);
    spent.insert(op);
    // If this fails, the op is illegal from now on, and gets the usual error.
    (void)applicator.matchAndRewrite(op->getNextNode(), rewriter);
    rewriter.eraseOp(op);
    return success();
  }

  const FrozenRewritePatternSet &patterns;
  DenseSet<Operation *> &spent;
};
} // namespace

LogicalResult
upstream::convertWithoutFolding(Operation *scope,
                                function_ref<bool(Operation *)> isWanted,
                                const FrozenRewritePatternSet &patterns) {
  MLIRContext *context = scope->getContext();
  scope->walk([&](Operation *op) {
    if (op == scope || !isWanted(op))
      return;
    OpBuilder builder(op);
    UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                       builder.getNoneType(), ValueRange())
        ->setAttr(markerName, builder.getUnitAttr());
  });
  DenseSet<Operation *> spent;
  auto isMarker = [&](Operation *op) {
    return op && op->hasAttr(markerName) && !spent.contains(op);
  };
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([&](Operation *op) {
    return isWanted(op) ? isMarker(op->getPrevNode()) : !isMarker(op);
  });
  RewritePatternSet marked(context);
  marked.add<ConvertMarked>(context, patterns, spent);
  LogicalResult result =
      applyPartialConversion(scope, target, std::move(marked));
  // A conversion that fails puts them back.
  scope->walk([](UnrealizedConversionCastOp op) {
    if (op->hasAttr(markerName))
      op.erase();
  });
  return result;
}

#endif
