// A whole pass that applies one generated rule set.

#ifndef UPRAISE_MATCH_RULESPASS_H
#define UPRAISE_MATCH_RULESPASS_H

#include "upraise/Match/Driver.h"
#include "upraise/Match/Remarks.h"

#include "mlir/Pass/Pass.h"

namespace upraise {

/// Fails if `filter` switches off a rule that none of `sets` has.
template <typename View>
mlir::LogicalResult checkDisabled(llvm::ArrayRef<RuleSet<View>> sets,
                                  const RuleFilter &filter,
                                  mlir::Location loc) {
  for (const std::string &name : filter.disabled)
    if (llvm::none_of(sets, [&](const RuleSet<View> &set) {
          return llvm::any_of(set.rules, [&](const RuleInfo &rule) {
            return name == rule.name;
          });
        }))
      return mlir::emitError(loc, "cannot disable '")
             << name << "': there is no such rule";
  return mlir::success();
}

/// `Name` is the pass's flag, as a constant array with static storage.
template <typename Rules, const char *Name>
class RulesPass
    : public mlir::PassWrapper<RulesPass<Rules, Name>, mlir::OperationPass<>> {
  using Base = mlir::PassWrapper<RulesPass, mlir::OperationPass<>>;

public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RulesPass)

  RulesPass() = default;
  RulesPass(const RulesPass &other) : Base(other) {}

  llvm::StringRef getName() const override { return Name; }
  llvm::StringRef getArgument() const override { return Name; }
  llvm::StringRef getDescription() const override {
    return "Apply Upraise rules";
  }

  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    Rules::getDependentDialects(registry);
  }

  void runOnOperation() override {
    mlir::Operation *scope = this->getOperation();
    auto set = RuleSet<>::of<Rules>();
    if (expands) {
      if constexpr (llvm::is_detected<DefinitionsOf, Rules>::value)
        set = RuleSet<>::of<DefinitionsOf<Rules>>();
      else
        return;
    }
    std::map<std::string, unsigned> counts;
    DriverOptions options;
    options.fidelity = fidelity;
    options.disabled.assign(disabled.begin(), disabled.end());
    options.onRewrite = [&](const RuleInfo &rule) { ++counts[rule.name]; };
    if (failed(checkDisabled<ElementView>(set, options, scope->getLoc())) ||
        failed(applyRuleSets<ElementView>(set, scope, options)))
      return this->signalPassFailure();
    if (summary)
      emitSummary(counts, "fired", scope->getLoc());
  }

private:
  template <typename Set>
  using DefinitionsOf = typename Set::Definitions;

  mlir::Pass::Option<bool> expands{
      *this, "expand",
      llvm::cl::desc(
          "Replace the named ops of these rules with their definitions")};
  mlir::Pass::Option<Fidelity> fidelity{
      *this, "fp", llvm::cl::desc("How far float results may change"),
      llvm::cl::init(Fidelity::Rounding),
      llvm::cl::values(
          clEnumValN(Fidelity::Exact, "exact", "Keep every bit"),
          clEnumValN(Fidelity::Rounding, "rounding", "Allow other rounding"))};
  mlir::Pass::ListOption<std::string> disabled{
      *this, "disable", llvm::cl::desc("Rules to switch off")};
  mlir::Pass::Option<bool> summary{*this, "summary",
                                   llvm::cl::desc("Count the rules that fire")};
};

} // namespace upraise

#endif // UPRAISE_MATCH_RULESPASS_H
