// A C++ guard that a tool lends to the rules that it loads at run time.

#ifndef UPRAISE_LIB_TRANSFORMS_HOSTGUARD_H
#define UPRAISE_LIB_TRANSFORMS_HOSTGUARD_H

#include "upraise/Match/SsaView.h"

#include <functional>

namespace upraise {

struct HostGuard {
  /// Each list is in the order of the rule.
  struct Arguments {
    llvm::SmallVector<SsaView::Term, 2> values;
    llvm::SmallVector<int64_t, 2> integers;
    llvm::SmallVector<const char *, 1> strings;
  };

  /// As its Guard record spells it.
  std::string function;
  size_t numValues, numIntegers, numStrings;
  /// It gets whatever the rule has bound, and must not assume more.
  std::function<bool(const Arguments &)> holds;
};

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_HOSTGUARD_H
