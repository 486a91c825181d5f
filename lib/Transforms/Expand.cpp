#include "Expand.h"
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
    addExpansionDialects(registry);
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

static bool hasDefinition(Operation *op) {
  return upraise::detail::isNamedOp(op) && !isa<upraise::up::YieldOp>(op);
}

void upraise::addExpansionDialects(DialectRegistry &registry) {
  ExpandRules::getDependentDialects(registry);
}

void upraise::detail::inlineGroups(Operation *scope) {
  PatternRewriter rewriter(scope->getContext());
  scope->walk([&](up::GroupOp group) {
    if (group != scope)
      (void)inlineGroup(group, rewriter);
  });
}

LogicalResult
upraise::detail::expandOnly(Operation *scope,
                            std::function<bool(Operation *)> filter) {
  DriverOptions options;
  options.filter = std::move(filter);
  if (failed(applyRules<ExpandRules>(scope, options)))
    return failure();
  WalkResult walk = scope->walk([&](Operation *op) -> WalkResult {
    if (hasDefinition(op) && options.filter(op))
      return op->emitOpError("cannot be expanded for these types");
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

LogicalResult upraise::expand(Operation *scope) {
  detail::inlineGroups(scope);
  return detail::expandOnly(scope, [](Operation *) { return true; });
}

/// A caller that has not loaded them leaves expanding to another context.
static bool hasExpansionDialects(MLIRContext *context) {
  DialectRegistry registry;
  upraise::addExpansionDialects(registry);
  return llvm::all_of(registry.getDialectNames(), [&](StringRef name) {
    return context->getLoadedDialect(name) != nullptr;
  });
}

bool upraise::canExpand(Operation *op) {
  if (!hasDefinition(op) || !hasExpansionDialects(op->getContext()))
    return true;
  // No loops are built for a tensor inside a linalg body.
  if (isa<TensorType>(op->getResult(0).getType()) &&
      detail::asLinalg(op->getParentOp()))
    return false;
  OwningOpRef<ModuleOp> scratch = ModuleOp::create(op->getLoc());
  IRMapping operands;
  for (Value operand : op->getOperands())
    operands.map(operand, scratch->getBody()->addArgument(operand.getType(),
                                                          op->getLoc()));
  scratch->push_back(op->clone(operands));
  DriverOptions options;
  options.emitsRemarks = false;
  return succeeded(applyRules<ExpandRules>(*scratch, options)) &&
         !scratch
              ->walk([](Operation *left) {
                return hasDefinition(left) ? WalkResult::interrupt()
                                           : WalkResult::advance();
              })
              .wasInterrupted();
}

void upraise::populateExpandPatterns(RewritePatternSet &patterns) {
  populatePatterns<ExpandRules>(patterns);
  patterns.add(inlineGroup);
}
