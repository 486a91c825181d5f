#include "upraise/Match/Driver.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/IR/Iterators.h"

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

static void inlineGroup(upraise::up::GroupOp group) {
  IRRewriter rewriter(group);
  Operation *yield = group.getBody()->getTerminator();
  rewriter.inlineBlockBefore(group.getBody(), group, group.getInputs());
  rewriter.replaceOp(group, yield->getOperands());
  rewriter.eraseOp(yield);
}

static bool isUpOp(Operation *op) {
  return isa_and_present<upraise::up::UpDialect>(op->getDialect());
}

LogicalResult upraise::expand(Operation *scope) {
  scope->walk(inlineGroup);
  // The driver passes over unused ops, and they must not be left behind.
  scope->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isUpOp(op) && op->use_empty())
      op->erase();
  });
  if (failed(applyRules<ExpandRules>(scope)))
    return failure();
  WalkResult walk = scope->walk([](Operation *op) -> WalkResult {
    if (isUpOp(op))
      return op->emitOpError("cannot be expanded for these types");
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}
