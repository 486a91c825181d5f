// Runs the back end's rule sets on @main.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_RULES_H
#define UPRAISE_LIB_COMPILER_GRAPH_RULES_H

#include "Graph/Stages.h"

namespace upraise::compiler {

/// Starts a group at each new copy.
mlir::LogicalResult groupNewCopies(Program &program);
/// Lets such groups take in what comes before them.
mlir::LogicalResult fuseMoves(Program &program);
/// The user's kernel rules, and then patterns/lower/Kernels.td.
mlir::LogicalResult applyKernelRules(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_RULES_H
