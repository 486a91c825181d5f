// Workarounds for faults of LLVM. Each has a file that says what the fault is,
// and a test of the same name in test/Upstream that fails once it is mended.

#ifndef UPRAISE_LIB_UPSTREAM_LLVM_H
#define UPRAISE_LIB_UPSTREAM_LLVM_H

#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace upraise::upstream {

/// Each adds passes that must come just before the loop vectorizer.
void hoistInvariantDivisions(llvm::FunctionPassManager &passes);
void keepMinMaxNumReductionsScalar(llvm::FunctionPassManager &passes);

void hideComparesFromCombiner(llvm::PassInstrumentationCallbacks &callbacks);

/// Both come after the optimizer, and before the code generator.
void expandBFloat16(llvm::Module &module);
void splitLongBlocks(llvm::Module &module);

/// Calls `compile` on a stack that is deep enough for `module`.
void withDeepStack(const llvm::Module &module,
                   llvm::function_ref<void()> compile);

} // namespace upraise::upstream

#endif // UPRAISE_LIB_UPSTREAM_LLVM_H
