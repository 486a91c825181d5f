// Applies a generated rule set to IR.
//
//   #include "upraise/Match/Driver.h"
//   #include "MyRules.h.inc"
//   ...
//   if (failed(upraise::applyRules<upraise::MyRules>(getOperation())))
//     signalPassFailure();

#ifndef UPRAISE_MATCH_DRIVER_H
#define UPRAISE_MATCH_DRIVER_H

#include "upraise/Match/Match.h"
#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Cost.h"
#include "upraise/Match/detail/Group.h"
#include "upraise/Match/detail/Materializer.h"
#include "upraise/Match/detail/Worklist.h"

namespace upraise {

struct DriverOptions {
  /// The loosest rules that may fire.
  Fidelity fidelity = Fidelity::Rounding;
  /// If set, only ops for which it is true are roots.
  std::function<bool(mlir::Operation *)> filter = nullptr;
  /// If set, is told of each rewrite.
  std::function<void(const RuleInfo &)> onRewrite = nullptr;
};

namespace detail {

/// The body of a named contraction or window is part of what the name means.
inline bool canBeRoot(mlir::Operation *op) {
  if (op->getNumResults() != 1 || op->use_empty() || !op->getParentOp())
    return false;
  auto parent = llvm::dyn_cast<mlir::linalg::LinalgOp>(op->getParentOp());
  return !parent ||
         llvm::isa<mlir::linalg::GenericOp, mlir::linalg::ReduceOp>(*parent) ||
         parent.getNumReductionLoops() == 0;
}

inline bool replace(mlir::RewriterBase &rewriter, ElementView &view,
                    mlir::Operation *root, const Replacement &replacement,
                    const Expr *result) {
  DeadCode dead(rewriter);
  if (result->is(Expr::Kind::Kernel)) {
    if (!isGroup(root))
      return false;
    rewriter.modifyOpInPlace(root, [&] {
      for (mlir::NamedAttribute attribute : result->attributes)
        root->setAttr(attribute.getName(), attribute.getValue());
    });
  } else if (result->is(Expr::Kind::Group)) {
    if (!replacement.isPossible())
      return false;
    replaceWithGroup(rewriter, root, *result, dead);
  } else {
    if (!RewriteCheck(view, root, replacement).allows(result))
      return false;
    Materializer(rewriter, view, root, dead).replaceRoot(replacement, result);
  }
  dead.sweep();
  return true;
}

} // namespace detail

/// Rewrites `op` with the best rule that matches and is worth applying, and
/// returns that rule. Returns null, with the IR untouched, if there is none.
template <typename Rules, typename View = ElementView>
const RuleInfo *rewriteOnce(mlir::Operation *op, mlir::RewriterBase &rewriter,
                            Fidelity fidelity = Fidelity::Rounding) {
  if (!detail::canBeRoot(op))
    return nullptr;
  for (unsigned firstRule = 0;;) {
    View view;
    Match match(Rules::rules, fidelity, firstRule);
    Rules::match(view, op, match);
    if (!match)
      return nullptr;

    ElementView elements;
    if constexpr (std::is_same_v<View, ElementView>)
      elements = view;
    Replacement replacement(elements, op);
    const Expr *result = Rules::build(match, replacement);
    if (detail::replace(rewriter, elements, op, replacement, result))
      return &Rules::rules[match.rule()];
    firstRule = match.rule() + 1;
  }
}

/// Rewrites the ops inside `scope` until no rule applies. Consumers go first,
/// so that an idiom is seen before its parts are raised. Fails, with an error,
/// if the rules do not come to rest.
template <typename Rules, typename View = ElementView>
mlir::LogicalResult applyRules(mlir::Operation *scope,
                               const DriverOptions &options = {}) {
  // Far above what rules that make progress need.
  constexpr size_t rewritesPerOp = 256;
  detail::Worklist worklist;
  mlir::IRRewriter rewriter(scope->getContext(), &worklist);
  worklist.fill(scope);
  size_t budget = rewritesPerOp * worklist.size();

  for (bool changed = true; std::exchange(changed, false);) {
    while (mlir::Operation *op = worklist.pop()) {
      if (options.filter && !options.filter(op))
        continue;
      mlir::Location loc = op->getLoc();
      const RuleInfo *rule =
          rewriteOnce<Rules, View>(op, rewriter, options.fidelity);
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
    // A rewrite can complete a match whose root is far from it.
    if (changed)
      worklist.fill(scope);
  }
  return mlir::success();
}

} // namespace upraise

#endif // UPRAISE_MATCH_DRIVER_H
