// Plain loops for a generic with a gate that no kernel takes.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_GATEDLOOPS_H
#define UPRAISE_LIB_COMPILER_GRAPH_GATEDLOOPS_H

#include "mlir/IR/Operation.h"

namespace upraise::compiler {

/// If `op` has a gate, turns it into loops over the iterations that pass.
void expandGate(mlir::Operation *op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_GATEDLOOPS_H
