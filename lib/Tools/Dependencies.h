// The files that decide what the compiler writes, for the key of a cache.

#ifndef UPRAISE_LIB_TOOLS_DEPENDENCIES_H
#define UPRAISE_LIB_TOOLS_DEPENDENCIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/LogicalResult.h"

#include <string>

namespace upraise::tools {

/// Prints the linker and the libraries of this process; or if there are
/// `ruleFiles`, them and their includes. A zero byte ends each path.
llvm::LogicalResult printDependencies(llvm::ArrayRef<std::string> ruleFiles);

} // namespace upraise::tools

#endif // UPRAISE_LIB_TOOLS_DEPENDENCIES_H
