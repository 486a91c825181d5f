// Where and how a record is written in its file.

#ifndef UPRAISE_TABLEGEN_RULE_ORIGINS_H
#define UPRAISE_TABLEGEN_RULE_ORIGINS_H

#include "Rule/Rule.h"

namespace upraise::tblgen {

/// From the name of `def` to the end of its file.
llvm::StringRef textFrom(const llvm::Record &def);
Origin originOf(const llvm::Record &def);
/// The comment lines just above the definition of `def`.
std::string commentAbove(const llvm::Record &def);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_ORIGINS_H
