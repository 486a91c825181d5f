#include "Expand.h"
#include "Parts.h"
#include "RuleFiles.h"
#include "upraise/Match/Driver.h"
#include "upraise/Match/Linalg.h"
#include "upraise/Match/Patterns.h"

#include "ExpandRules.h.inc"

using namespace mlir;

namespace upraise {
#define GEN_PASS_DEF_EXPANDPASS
#include "upraise/Transforms/Passes.h.inc"

namespace {
struct ExpandPass : impl::ExpandPassBase<ExpandPass> {
  using ExpandPassBase::ExpandPassBase;

  const RuleFiles &given() const {
    if (!files)
      files.emplace(ruleFiles, includeDirs);
    return *files;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    addExpansionDialects(registry);
    given().getDependentDialects(registry);
  }

  LogicalResult initialize(MLIRContext *context) override {
    return given().checkRunnable(context);
  }

  void runOnOperation() override {
    inlineGroups(getOperation());
    if (failed(expandWith(given().definitions(), getOperation(),
                          [](Operation *) { return true; })))
      signalPassFailure();
  }

  mutable std::optional<RuleFiles> files;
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
  return isa_and_present<upraise::up::UpDialect>(op->getDialect()) &&
         upraise::isNamedOp(op);
}

void upraise::addExpansionDialects(DialectRegistry &registry) {
  ExpandRules::getDependentDialects(registry);
}

void upraise::inlineGroups(Operation *scope) {
  PatternRewriter rewriter(scope->getContext());
  scope->walk([&](up::GroupOp group) {
    if (group != scope)
      (void)inlineGroup(group, rewriter);
  });
}

LogicalResult upraise::expandWith(ArrayRef<RuleSet<>> definitions,
                                  Operation *scope,
                                  std::function<bool(Operation *)> filter) {
  DriverOptions options;
  options.filter = std::move(filter);
  auto sets = llvm::to_vector(definitions);
  sets.push_back(RuleSet<>::of<ExpandRules>());
  if (failed(applyRuleSets<ElementView>(sets, scope, options)))
    return failure();
  // Not each map has a formula for a half of an axis, but a full copy does.
  bool isUnshared = false;
  scope->walk([&](Operation *op) {
    isUnshared |=
        hasDefinition(op) && options.filter(op) && unshareOperands(op);
  });
  if (isUnshared && failed(applyRuleSets<ElementView>(sets, scope, options)))
    return failure();
  WalkResult walk = scope->walk([&](Operation *op) -> WalkResult {
    if (!hasDefinition(op) || !options.filter(op))
      return WalkResult::advance();
    if (auto named = dyn_cast<up::NamedOp>(op))
      return definitions.empty()
                 ? op->emitOpError(
                       "has no definition; give the rule file that defines '")
                       << named.getName() << "' with 'rules'"
                 : op->emitOpError("has no definition that fits: none in the "
                                   "rule files is called '")
                       << named.getName()
                       << "' and has these operands, attributes and types";
    return op->emitOpError("cannot be expanded for these types");
  });
  return failure(walk.wasInterrupted());
}

LogicalResult upraise::expandOnly(Operation *scope,
                                  std::function<bool(Operation *)> filter) {
  return expandWith({}, scope, std::move(filter));
}

LogicalResult upraise::expand(Operation *scope) {
  inlineGroups(scope);
  return expandOnly(scope, [](Operation *) { return true; });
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
  if (!hasDefinition(op) || isa<up::NamedOp>(op) ||
      !hasExpansionDialects(op->getContext()))
    return true;
  // No loops are built for a tensor inside a linalg body.
  if (isa<TensorType>(op->getResult(0).getType()) && isInLinalgBody(op))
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
