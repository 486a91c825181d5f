#ifndef UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
#define UPRAISE_LIB_COMPILER_GRAPH_STEPS_H

#include "IR/Program.h"

namespace upraise::compiler {

/// What a profile says about `call`, a call of `callee`.
CompileReport::Step describeStep(mlir::func::CallOp call,
                                 mlir::func::FuncOp callee,
                                 const Symbols &symbols);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_STEPS_H
