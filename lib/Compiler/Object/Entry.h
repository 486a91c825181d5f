// What a library holds beside its kernels.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
#define UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H

#include "Stages.h"

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Adds the manifest and the two entry points, and hides all else in `module`.
void addEntryPoints(const Program &program, llvm::Module &module);

/// Adds the bf16 roundings that LLVM calls, and that libgcc lacks before 13.
void addBFloat16Helpers(llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
