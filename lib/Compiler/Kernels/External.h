// The kernel that calls a C function of the user's.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EXTERNAL_H
#define UPRAISE_LIB_COMPILER_KERNELS_EXTERNAL_H

#include "llvm/ADT/StringRef.h"

namespace upraise::compiler {

/// Also the kind of its groups.
constexpr llvm::StringLiteral externalKernelName = "external";

/// Before a C function's name in the module, where a kernel may have that too.
constexpr llvm::StringLiteral cFunctionPrefix = "c.";

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EXTERNAL_H
