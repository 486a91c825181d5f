// The guard and the hook of patterns/narrow/Pools.td.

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

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_POOLS_H
