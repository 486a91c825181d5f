// Applies rules to IR.
//
//   #include "upraise/Match/Driver.h"
//   #include "MyRules.h.inc"
//   ...
//   if (failed(upraise::applyRules<upraise::MyRules>(getOperation())))
//     signalPassFailure();

#ifndef UPRAISE_MATCH_DRIVER_H
#define UPRAISE_MATCH_DRIVER_H

#include "upraise/Match/RuleSet.h"

namespace upraise {

struct DriverOptions : RuleFilter {
  /// If set, only ops for which it is true are roots.
  std::function<bool(mlir::Operation *)> filter = nullptr;
  /// If set, is told of each rewrite.
  std::function<void(const RuleInfo &)> onRewrite = nullptr;
  /// Whether MLIR's remarks hear of what fires and of what is declined.
  bool emitsRemarks = true;
};

namespace detail {

template <typename Rewrite, typename View>
mlir::LogicalResult apply(llvm::ArrayRef<RuleSet<View>> sets,
                          mlir::Operation *scope, const DriverOptions &options);

} // namespace detail

/// Rewrites the ops inside `scope` until no rule applies. Consumers go first,
/// so that an idiom is seen before its parts are raised. Neither `scope` nor an
/// op outside it is erased. Fails, with an error, if the rules do not come to
/// rest, or a search does not end.
template <typename View>
mlir::LogicalResult applyRuleSets(llvm::ArrayRef<RuleSet<View>> sets,
                                  mlir::Operation *scope,
                                  const DriverOptions &options = {}) {
  return detail::apply<detail::LoopRewrite>(sets, scope, options);
}

/// The same for one struct that upraise-tblgen has written.
template <typename Rules, typename View = ElementView>
mlir::LogicalResult applyRules(mlir::Operation *scope,
                               const DriverOptions &options = {}) {
  return detail::apply<detail::RewriteFor<Rules, View>, View>(
      RuleSet<View>::template of<Rules>(), scope, options);
}

/// Why the rule at position `rule` of `set`, which matches at `op`, would not
/// fire there. Null if it would.
const char *whyDeclined(const RuleSet<> &set, unsigned rule,
                        mlir::Operation *op, const RuleFilter &filter,
                        mlir::Operation *scope = nullptr);

} // namespace upraise

#ifdef UPRAISE_INCLUDES_CORE
#include "upraise/Match/detail/define/Driver.h"
#endif
#ifdef UPRAISE_INCLUDES_LINALG
#include "upraise/Match/detail/define/LoopDriver.h"
#endif

#endif // UPRAISE_MATCH_DRIVER_H
