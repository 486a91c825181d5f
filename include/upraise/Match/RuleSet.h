// A set of rules, whether generated or loaded at run time. This is also all
// that the code from upraise-tblgen is written against.

#ifndef UPRAISE_MATCH_RULESET_H
#define UPRAISE_MATCH_RULESET_H

#include "upraise/Match/Flat.h"
#include "upraise/Match/Match.h"
#include "upraise/Match/Replacement.h"

#include <functional>

namespace upraise {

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
