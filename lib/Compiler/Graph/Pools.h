// The guard and the hook of the rules on pools.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_POOLS_H
#define UPRAISE_LIB_COMPILER_GRAPH_POOLS_H

#include "Graph/Guards.h"

namespace upraise::compiler {

/// Whether the largest level of `widen` in each window of `pool` gives that
/// window's maximum: the scale is one positive number, and no window is all
/// padding.
bool poolsLevelsOf(SsaView &, const Term &pool, const Term &widen);

/// For such a root: the given cpu.widen of a pool of its levels.
mlir::Value buildPooledLevels(mlir::OpBuilder &, mlir::Location,
                              mlir::ValueRange,
                              llvm::ArrayRef<mlir::Attribute>);

/// For a pool that takes the maximum of floats, from -inf: one of integers that
/// are in the same order, with all NaNs at the top.
mlir::Value buildPooledKeys(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                            llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_POOLS_H
