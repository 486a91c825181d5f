#ifndef UPRAISE_LIB_COMPILER_OBJECT_OPTIMIZE_H
#define UPRAISE_LIB_COMPILER_OBJECT_OPTIMIZE_H

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace upraise::compiler {

/// Runs LLVM's -O2 passes.
void optimize(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_OPTIMIZE_H
