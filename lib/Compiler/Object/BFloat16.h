#ifndef UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H
#define UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Adds the bf16 roundings that LLVM calls, and that libgcc lacks before 13.
void addBFloat16Helpers(llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H
