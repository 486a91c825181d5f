// What of Patterns.h needs Linalg.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_BODYPATTERN_H
#define UPRAISE_MATCH_DETAIL_DEFINE_BODYPATTERN_H

#include "upraise/Match/detail/LoopRewrite.h"
#include "upraise/Match/detail/define/Patterns.h"

namespace upraise::detail {

/// A rewrite inside a body can replace the linalg op around it, so for MLIR
/// that op has to be the root. Rules on the op as a whole come after those.
template <typename Rewrite, typename View>
struct BodyPattern : mlir::OpInterfaceRewritePattern<mlir::linalg::LinalgOp> {
  BodyPattern(const PatternSource<View> &source, mlir::MLIRContext *context)
      : OpInterfaceRewritePattern(context, source.benefit), rules(source) {}

  mlir::LogicalResult
  matchAndRewrite(mlir::linalg::LinalgOp op,
                  mlir::PatternRewriter &rewriter) const override {
    if (asConversion(rewriter))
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
      if (rules.rewrite(view, &scalar, rewriter))
        return true;
    return rules.rewrite(view, op, rewriter);
  }

  PatternRules<Rewrite, View> rules;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEFINE_BODYPATTERN_H
