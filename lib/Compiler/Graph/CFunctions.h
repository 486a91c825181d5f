// Hands named ops to the C functions that the user's rules give for them.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_CFUNCTIONS_H
#define UPRAISE_LIB_COMPILER_GRAPH_CFUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace upraise::compiler {

/// Gives each such op a group of its own, whose inputs have the dimensions that
/// the function's signature asks for.
void groupCFunctions(mlir::func::FuncOp main);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_CFUNCTIONS_H
