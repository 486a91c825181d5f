// A set of rules, whether generated or loaded at run time. This is also all
// that the code from upraise-tblgen is written against.

#ifndef UPRAISE_MATCH_RULESET_H
#define UPRAISE_MATCH_RULESET_H

#include "upraise/Match/Match.h"
#include "upraise/Match/detail/Flat.h"
#include "upraise/Match/detail/Replacement.h"

#include "llvm/ADT/STLForwardCompat.h"

#include <functional>

namespace upraise {

/// Runs `rules`, whose roots are elements of the tensor that `op` makes, if
/// `isRegrouped` with one dimension as two axes. Only if one of them wins does
/// `view` keep their axes.
template <bool isRegrouped = false, typename View, typename Rules>
void matchElements(View &view, mlir::Operation *op, Match &match, Rules rules) {
  if (op->getNumResults() == 0 || op->getNumOperands() == 0 ||
      !llvm::isa<mlir::RankedTensorType>(op->getResult(0).getType()))
    return;
  auto axes = view.save();
  unsigned before = match.standing();
  if (auto root = isRegrouped ? view.regroupedRoot(op) : view.elementRoot(op))
    rules(view, *root, match);
  if (match.standing() == before)
    view.restore(std::move(axes));
}

/// Whether swapping the two operands of `op` changes nothing.
inline bool hasTwinOperands(mlir::Operation *op) {
  return op->getOperand(0) == op->getOperand(1);
}

/// What follows a choice. The alias keeps a lambda from being deduced.
template <typename Signature>
using Next = typename llvm::type_identity<llvm::function_ref<Signature>>::type;

template <typename View = ElementView>
struct RuleSet {
  /// In the order in which they win.
  llvm::ArrayRef<RuleInfo> rules;
  std::function<void(View &, mlir::Operation *, Match &)> match;
  std::function<const Expr *(const Match &, Replacement &)> build;
  /// Whether what matches depends on nothing but the ops that the view visits.
  bool readsOnlyOperands = false;

  /// From a struct that upraise-tblgen has written.
  template <typename Rules>
  static RuleSet of() {
    return {Rules::rules, Rules::template match<View>, Rules::build,
            Rules::readsOnlyOperands};
  }
};

} // namespace upraise

#endif // UPRAISE_MATCH_RULESET_H
