#ifndef UPRAISE_LIB_COMPILER_GRAPH_SCALARS_H
#define UPRAISE_LIB_COMPILER_GRAPH_SCALARS_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::compiler {

/// Copies the ops that compute the scalars that `op` uses into its body, since
/// only tensors pass between kernels.
void sinkScalars(mlir::linalg::GenericOp op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_SCALARS_H
