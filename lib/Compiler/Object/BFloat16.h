#ifndef UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H
#define UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Moves bf16 as i16, computes in f32, and rounds with integer ops. Where its
/// code generator sees the type, LLVM makes a call for each element, uses an
/// x86 instruction that flushes subnormals, or aborts.
void expandBFloat16(llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_BFLOAT16_H
