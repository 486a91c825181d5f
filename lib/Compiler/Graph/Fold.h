// The guard and the hook of patterns/fuse/Fold.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_FOLD_H
#define UPRAISE_LIB_COMPILER_GRAPH_FOLD_H

#include "Graph/Guards.h"

namespace upraise::compiler {

/// Whether the generic `tail` has the elements of `sums` in their places, and
/// both its other inputs and the init of `sums` are weights that are the same
/// for each row.
bool variesByColumn(SsaView &, const Term &tail, const Term &sums);

/// For such a root: the given sums, from an init to which it is applied.
mlir::Value buildFolded(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                        llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_FOLD_H
