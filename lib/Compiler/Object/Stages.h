// From loops on buffers to a library.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_STAGES_H
#define UPRAISE_LIB_COMPILER_OBJECT_STAGES_H

#include "IR/Program.h"

namespace upraise::compiler {

mlir::LogicalResult lowerToLlvm(Program &program);
/// Each program becomes an entry point.
mlir::LogicalResult writeLibrary(llvm::MutableArrayRef<Program> programs,
                                 llvm::StringRef path);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_STAGES_H
