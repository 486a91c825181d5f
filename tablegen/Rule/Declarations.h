// The kernels and the kinds of group that a file declares.

#ifndef UPRAISE_TABLEGEN_RULE_DECLARATIONS_H
#define UPRAISE_TABLEGEN_RULE_DECLARATIONS_H

#include "Rule/Rule.h"

namespace upraise::tblgen {

/// In the order of their definitions. Reports each that is malformed.
std::vector<Declaration> readDeclarations(const llvm::RecordKeeper &records);

/// Checks a `(kernel ...)` whose fragments are inlined.
llvm::LogicalResult checkKernelChoice(const Origin &origin, const Node &choice);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_DECLARATIONS_H
