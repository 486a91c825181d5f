#ifndef UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
#define UPRAISE_LIB_COMPILER_GRAPH_STEPS_H

#include "IR/Program.h"

namespace upraise::compiler {

/// What a profile says about `call`, a call of `callee`.
/// `op` is that of a Plan::Step.
CompileReport::Step describeStep(mlir::Operation *op,
                                 mlir::SymbolTable &functions,
                                 const Symbols &symbols);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
