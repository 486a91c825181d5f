#include "upraise/Match/Driver.h"
#include "upraise/Match/Patterns.h"
#include "upraise/Transforms/Passes.h"

#include "ExpandRules.h.inc"

using namespace mlir;

namespace upraise {
#define GEN_PASS_DEF_EXPANDPASS
#include "upraise/Transforms/Passes.h.inc"

namespace {
struct ExpandPass : impl::ExpandPassBase<ExpandPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    ExpandRules::getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(expand(getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace upraise

static LogicalResult inlineGroup(upraise::up::GroupOp group,
                                 PatternRewriter &rewriter) {
  Operation *yield = group.getBody()->getTerminator();
  rewriter.inlineBlockBefore(group.getBody(), group, group.getInputs());
  rewriter.replaceOp(group, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

static bool isUpOp(Operation *op) {
  return isa_and_present<upraise::up::UpDialect>(op->getDialect());
}

LogicalResult upraise::expand(Operation *scope) {
  PatternRewriter rewriter(scope->getContext());
  scope->walk([&](up::GroupOp group) { (void)inlineGroup(group, rewriter); });
  if (failed(applyRules<ExpandRules>(scope)))
    return failure();
  WalkResult walk = scope->walk([](Operation *op) -> WalkResult {
    if (isUpOp(op))
      return op->emitOpError("cannot be expanded for these types");
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

void upraise::populateExpandPatterns(RewritePatternSet &patterns) {
  populatePatterns<ExpandRules>(patterns);
  patterns.add(inlineGroup);
}
