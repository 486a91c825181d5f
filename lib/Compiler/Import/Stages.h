// The stages that turn any input into a graph of tensors.

#ifndef UPRAISE_LIB_COMPILER_IMPORT_STAGES_H
#define UPRAISE_LIB_COMPILER_IMPORT_STAGES_H

#include "IR/Program.h"

namespace upraise::compiler {

/// Leaves @main alone in the module, as one block of supported ops, without
/// TOSA.
mlir::LogicalResult normalize(Program &program);
/// Turns memrefs into tensors. Arguments that are written become results too.
mlir::LogicalResult liftBuffers(Program &program);
/// Makes the arguments and results tensors, with sizes that a call fixes.
mlir::LogicalResult fixSignature(Program &program);

/// Shields the asserts that are to show their sizes from folding.
void keepExpectations(mlir::func::FuncOp main);
/// Decides them, or leaves them to the runtime.
mlir::LogicalResult settleExpectations(Program &program);

/// A copy of `module` for each further entry point that @main asks for.
mlir::FailureOr<std::vector<mlir::OwningOpRef<mlir::ModuleOp>>>
splitEntryPoints(mlir::ModuleOp module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IMPORT_STAGES_H
