// Applies rules to IR.
//
//   #include "upraise/Match/Driver.h"
//   #include "MyRules.h.inc"
//   ...
//   if (failed(upraise::applyRules<upraise::MyRules>(getOperation())))
//     signalPassFailure();

#ifndef UPRAISE_MATCH_DRIVER_H
#define UPRAISE_MATCH_DRIVER_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Rewrite.h"
#include "upraise/Match/detail/Worklist.h"

namespace upraise {

struct DriverOptions : RuleFilter {
  /// If set, only ops for which it is true are roots.
  std::function<bool(mlir::Operation *)> filter = nullptr;
  /// If set, is told of each rewrite.
  std::function<void(const RuleInfo &)> onRewrite = nullptr;
};

/// Rewrites the ops inside `scope` until no rule applies. Consumers go first,
/// so that an idiom is seen before its parts are raised. Fails, with an error,
/// if the rules do not come to rest.
template <typename View>
mlir::LogicalResult applyRuleSets(llvm::ArrayRef<RuleSet<View>> sets,
                                  mlir::Operation *scope,
                                  const DriverOptions &options = {}) {
  // Far above what rules that make progress need.
  constexpr size_t rewritesPerOp = 256;
  View view;
  detail::Worklist worklist;
  mlir::IRRewriter rewriter(scope->getContext(), &worklist);
  detail::Host host{rewriter, /*erasesProducers=*/true};
  worklist.fill(scope);
  size_t budget = rewritesPerOp * worklist.size();

  RuleFilter allowed = options;
  allowed.allowsLastResort = false;
  bool hasLastResort =
      options.allowsLastResort && llvm::any_of(sets, [](const auto &set) {
        return !set.rules.empty() && set.rules.back().priority <= lastResort;
      });

  for (bool changed = true; std::exchange(changed, false);) {
    while (mlir::Operation *op = worklist.pop()) {
      if (options.filter && !options.filter(op))
        continue;
      mlir::Location loc = op->getLoc();
      const RuleInfo *rule = detail::rewrite(sets, view, op, host, allowed);
      if (!rule)
        continue;
      if (budget-- == 0)
        return mlir::emitError(loc,
                               "the rules keep rewriting here; the last was '")
               << rule->name << "' (" << rule->location << ")";
      if (options.onRewrite)
        options.onRewrite(*rule);
      changed = true;
    }
    if (!changed && hasLastResort && !allowed.allowsLastResort)
      changed = allowed.allowsLastResort = true;
    // A rewrite can complete a match whose root is far from it.
    if (changed)
      worklist.fill(scope);
  }
  return mlir::success();
}

/// The same for one struct that upraise-tblgen has written.
template <typename Rules, typename View = ElementView>
mlir::LogicalResult applyRules(mlir::Operation *scope,
                               const DriverOptions &options = {}) {
  return applyRuleSets<View>(RuleSet<View>::template of<Rules>(), scope,
                             options);
}

} // namespace upraise

#endif // UPRAISE_MATCH_DRIVER_H
