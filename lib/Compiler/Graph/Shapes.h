#ifndef UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
#define UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H

#include "mlir/IR/Operation.h"

namespace upraise::compiler {

/// Canonicalizes `scope`, and makes each size static that follows from static
/// ones.
void propagateShapes(mlir::Operation *scope);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
