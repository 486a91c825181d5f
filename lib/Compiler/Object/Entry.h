// What a library holds beside its kernels.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
#define UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H

#include "IR/Program.h"

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Adds the manifest and the functions of the entry point `number`, and hides
/// all else in `module`.
void addEntryPoint(Program &program, llvm::Module &module, size_t number);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_ENTRY_H
