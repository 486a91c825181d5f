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

void upraise::detail::inlineGroups(Operation *scope) {
  PatternRewriter rewriter(scope->getContext());
  scope->walk([&](up::GroupOp group) { (void)inlineGroup(group, rewriter); });
}

LogicalResult
upraise::detail::expandOnly(Operation *scope,
                            std::function<bool(Operation *)> filter) {
  DriverOptions options;
  options.filter = std::move(filter);
  if (failed(applyRules<ExpandRules>(scope, options)))
    return failure();
  WalkResult walk = scope->walk([&](Operation *op) -> WalkResult {
    if (isUpOp(op) && !isa<up::GroupOp>(op) && options.filter(op))
      return op->emitOpError("cannot be expanded for these types");
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

LogicalResult upraise::expand(Operation *scope) {
  detail::inlineGroups(scope);
  return detail::expandOnly(scope, [](Operation *) { return true; });
}

void upraise::populateExpandPatterns(RewritePatternSet &patterns) {
  populatePatterns<ExpandRules>(patterns);
  patterns.add(inlineGroup);
}
