// What the code for a rule file depends on.

#ifndef UPRAISE_TABLEGEN_EMIT_USES_H
#define UPRAISE_TABLEGEN_EMIT_USES_H

#include "Compile.h"

#include <set>

namespace upraise::tblgen {

/// Each header costs its users time to compile, so none is listed in vain.
class Uses {
public:
  Uses(const CompiledRules &compiled, bool withDrr);

  std::set<std::string> headers, dialects;
  /// Whether the rules need Linalg even in the view of plain values.
  bool hasLinalg = false;

private:
  void add(const Op *op);
  void add(const Guard *function);
  void add(const std::vector<Sequence> &sequences);
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_USES_H
