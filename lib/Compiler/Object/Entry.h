// What a library holds beside its kernels.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
#define UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H

#include "IR/Program.h"

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Adds the manifest and the entry points, and hides all else in `module`.
void addEntryPoints(Program &program, llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
