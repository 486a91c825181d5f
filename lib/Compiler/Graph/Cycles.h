// Guesses how long a step takes, so that a report can point at slow ones before
// any run. It is right within a factor of a few, and nothing is chosen by it.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_CYCLES_H
#define UPRAISE_LIB_COMPILER_GRAPH_CYCLES_H

#include "IR/Program.h"

namespace upraise::compiler {

/// Of `call` in a typical run, if its callee's groups compute so many `flops`.
double guessCycles(mlir::func::CallOp call, mlir::func::FuncOp callee,
                   double flops, const Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_CYCLES_H
