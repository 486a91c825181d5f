// A set of rules, whether generated or loaded at run time. This is also all
// that the code from upraise-tblgen is written against.

#ifndef UPRAISE_MATCH_RULESET_H
#define UPRAISE_MATCH_RULESET_H

#include "upraise/Match/Flat.h"
#include "upraise/Match/Match.h"
#include "upraise/Match/Replacement.h"

#include <functional>

namespace upraise {

/// Runs `rules`, whose roots are elements of the tensor that `op` makes. If one
/// of them wins, `view` gets their axes.
template <typename View, typename Rules>
void matchElements(View &view, mlir::Operation *op, Match &match, Rules rules) {
  View own;
  unsigned before = match.standing();
  if (std::optional<typename View::Term> root = own.elementRoot(op))
    rules(own, *root, match);
  if (match.standing() != before)
    view = std::move(own);
}

template <typename View = ElementView>
struct RuleSet {
  /// In the order in which they win.
  llvm::ArrayRef<RuleInfo> rules;
  std::function<void(View &, mlir::Operation *, Match &)> match;
  std::function<const Expr *(const Match &, Replacement &)> build;

  /// From a struct that upraise-tblgen has written.
  template <typename Rules>
  static RuleSet of() {
    return {Rules::rules, Rules::template match<View>, Rules::build};
  }
};

} // namespace upraise

#endif // UPRAISE_MATCH_RULESET_H
