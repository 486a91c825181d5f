// Generated rules as patterns for MLIR's own drivers.

#ifndef UPRAISE_MATCH_PATTERNS_H
#define UPRAISE_MATCH_PATTERNS_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Rewrite.h"

#include "mlir/Transforms/DialectConversion.h"

namespace upraise {
namespace detail {

/// A conversion defers its changes, so it cannot have a linalg op rebuilt.
template <typename View>
mlir::LogicalResult convert(const RuleSet<View> &set, mlir::Operation *op,
                            mlir::ConversionPatternRewriter &rewriter,
                            const mlir::TypeConverter *converter,
                            const RuleFilter &filter, Verdicts &verdicts) {
  mlir::Operation *parent = op->getParentOp();
  if (asLinalg(parent) && !llvm::isa<mlir::linalg::GenericOp>(parent))
    return mlir::failure();
  auto convertType = [&](mlir::Type type) {
    return converter ? converter->convertType(type) : type;
  };
  auto remap = [&](mlir::Value value) {
    return rewriter.getRemappedValue(value);
  };
  View view;
  if constexpr (std::is_same_v<View, ElementView>)
    view.seesLoops = false;
  return mlir::success(rewrite<View>(
      set, view, op, {rewriter, verdicts, convertType, remap}, filter));
}

/// All rules with one op at their root.
template <typename Rules, typename View>
struct RootPattern : mlir::RewritePattern {
  RootPattern(llvm::StringRef root, mlir::PatternBenefit benefit,
              mlir::MLIRContext *context, RuleFilter filter)
      : RewritePattern(root, benefit, context), filter(std::move(filter)) {
    setHasBoundedRewriteRecursion();
  }

  mlir::LogicalResult
  matchAndRewrite(mlir::Operation *op,
                  mlir::PatternRewriter &rewriter) const override {
    if (auto *conversion =
            dynamic_cast<mlir::ConversionPatternRewriter *>(&rewriter))
      return convert(set, op, *conversion, nullptr, filter, verdicts);
    View view;
    return mlir::success(
        !asLinalg(op->getParentOp()) &&
        rewrite<View>(set, view, op, {rewriter, verdicts}, filter));
  }

  RuleSet<View> set = RuleSet<View>::template of<Rules>();
  RuleFilter filter;
  mutable Verdicts verdicts;
};

/// A rewrite inside a body can replace the linalg op around it, so for MLIR
/// that op has to be the root. Rules on the op as a whole come after those.
template <typename Rules, typename View>
struct BodyPattern : mlir::OpInterfaceRewritePattern<mlir::linalg::LinalgOp> {
  BodyPattern(mlir::MLIRContext *context, mlir::PatternBenefit benefit,
              RuleFilter filter)
      : OpInterfaceRewritePattern(context, benefit), filter(std::move(filter)) {
  }

  mlir::LogicalResult
  matchAndRewrite(mlir::linalg::LinalgOp op,
                  mlir::PatternRewriter &rewriter) const override {
    if (dynamic_cast<mlir::ConversionPatternRewriter *>(&rewriter))
      return mlir::failure();
    // The walk driver comes only once, so this does all that there is to do.
    constexpr unsigned maxRewrites = 256;
    mlir::Block *block = op->getBlock();
    mlir::Operation *previous = op->getPrevNode(), *next = op->getNextNode();
    unsigned rewrites = 0;
    while (block && op && rewrites < maxRewrites &&
           rewriteInside(op, rewriter)) {
      ++rewrites;
      // Only what now stands between the two neighbours is this pattern's.
      mlir::Operation *last = next             ? next->getPrevNode()
                              : block->empty() ? nullptr
                                               : &block->back();
      op = last == previous ? nullptr : asLinalg(last);
    }
    return mlir::success(rewrites > 0);
  }

  bool rewriteInside(mlir::linalg::LinalgOp op,
                     mlir::PatternRewriter &rewriter) const {
    View view;
    for (mlir::Operation &scalar : llvm::reverse(*op.getBlock()))
      if (rewrite<View>(set, view, &scalar, {rewriter, verdicts}, filter))
        return true;
    return rewrite<View>(set, view, op, {rewriter, verdicts}, filter);
  }

  RuleSet<View> set = RuleSet<View>::template of<Rules>();
  RuleFilter filter;
  mutable Verdicts verdicts;
};

template <typename Rules>
struct ConvertingPattern : mlir::ConversionPattern {
  ConvertingPattern(const mlir::TypeConverter &converter, llvm::StringRef root,
                    mlir::PatternBenefit benefit, mlir::MLIRContext *context,
                    RuleFilter filter)
      : ConversionPattern(converter, root, benefit, context),
        filter(std::move(filter)) {
    setHasBoundedRewriteRecursion();
  }

  mlir::LogicalResult
  matchAndRewrite(mlir::Operation *op, llvm::ArrayRef<mlir::Value>,
                  mlir::ConversionPatternRewriter &rewriter) const override {
    return convert(RuleSet<SsaView>::of<Rules>(), op, rewriter,
                   getTypeConverter(), filter, verdicts);
  }

  RuleFilter filter;
  mutable Verdicts verdicts;
};

} // namespace detail

/// Adds `Rules` to `patterns`, for the greedy, the walk or a conversion driver.
/// In a conversion, they match values, and do not look into other linalg ops.
template <typename Rules, typename View = ElementView>
void populatePatterns(mlir::RewritePatternSet &patterns,
                      const RuleFilter &filter = {},
                      mlir::PatternBenefit benefit = 1) {
  mlir::MLIRContext *context = patterns.getContext();
  for (const char *root : Rules::rootOps)
    patterns.add<detail::RootPattern<Rules, View>>(root, benefit, context,
                                                   filter);
  patterns.add<detail::BodyPattern<Rules, View>>(context, benefit, filter);
}

/// Adds `Rules` for a dialect conversion. They match the original ops, and
/// their results are built from converted values, with converted types.
template <typename Rules>
void populateConversionPatterns(const mlir::TypeConverter &converter,
                                mlir::RewritePatternSet &patterns,
                                const RuleFilter &filter = {},
                                mlir::PatternBenefit benefit = 1) {
  for (const char *root : Rules::rootOps)
    patterns.add<detail::ConvertingPattern<Rules>>(
        converter, root, benefit, patterns.getContext(), filter);
}

} // namespace upraise

#endif // UPRAISE_MATCH_PATTERNS_H
