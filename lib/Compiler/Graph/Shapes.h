#ifndef UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
#define UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H

#include "mlir/IR/Operation.h"

namespace upraise::compiler {

/// Canonicalizes `function`, and makes each size static that follows from
/// static ones. That may change the types that it returns.
mlir::LogicalResult makeShapesStatic(mlir::Operation *function);

/// Canonicalizes `scope`, with the patterns that spread static sizes.
mlir::LogicalResult propagateShapes(mlir::Operation *scope);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
