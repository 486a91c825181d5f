// The files that decide what the compiler writes, for the key of a cache.

#ifndef UPRAISE_LIB_TOOLS_DEPENDENCIES_H
#define UPRAISE_LIB_TOOLS_DEPENDENCIES_H

#include "upraise/Compiler/Compile.h"

namespace upraise::tools {

/// Prints the linker and the libraries of this process; or if `options` has
/// files, them and their includes. A zero byte ends each path.
llvm::LogicalResult printDependencies(const CompileOptions &options);

} // namespace upraise::tools

#endif // UPRAISE_LIB_TOOLS_DEPENDENCIES_H
