// Runs the back end's rule sets on @main.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_RULES_H
#define UPRAISE_LIB_COMPILER_GRAPH_RULES_H

#include "Stages.h"

namespace upraise::compiler {

/// patterns/fuse/Start.td, then patterns/fuse/Producers.td.
mlir::LogicalResult startAndFuseGroups(Program &program);
/// patterns/lower/Kernels.td.
mlir::LogicalResult applyKernelRules(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_RULES_H
