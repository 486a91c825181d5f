#include "upraise/Match/Driver.h"
#include "upraise/Transforms/Passes.h"

#include "RaiseRules.h.inc"

using namespace mlir;

namespace upraise {
#define GEN_PASS_DEF_RAISEPASS
#include "upraise/Transforms/Passes.h.inc"

namespace {
struct RaisePass : impl::RaisePassBase<RaisePass> {
  using RaisePassBase::RaisePassBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    RaiseRules::getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(raise(getOperation(), fp)))
      signalPassFailure();
  }
};
} // namespace
} // namespace upraise

LogicalResult upraise::raise(Operation *scope, Fidelity fidelity,
                             RuleCounts *counts) {
  DriverOptions options;
  options.fidelity = fidelity;
  if (counts)
    options.onRewrite = [&](const RuleInfo &rule) { ++(*counts)[rule.name]; };
  return applyRules<RaiseRules>(scope, options);
}
