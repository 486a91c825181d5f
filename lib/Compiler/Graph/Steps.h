#ifndef UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
#define UPRAISE_LIB_COMPILER_GRAPH_STEPS_H

#include "IR/Program.h"

namespace upraise::compiler {

/// What a profile says about the Plan::Step that has `op`.
CompileReport::Step describeStep(mlir::Operation *op,
                                 mlir::SymbolTable &functions,
                                 const Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
