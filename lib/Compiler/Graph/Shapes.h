#ifndef UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
#define UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H

#include "IR/Program.h"

namespace upraise::compiler {

/// Canonicalizes @main and records its sizes, until each size that is a
/// constant has reached the types.
mlir::LogicalResult propagateSizes(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_SHAPES_H
