// The guard and the hook of patterns/fuse/Fold.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_FOLD_H
#define UPRAISE_LIB_COMPILER_GRAPH_FOLD_H

#include "upraise/Match/SsaView.h"

namespace upraise::compiler {

/// Whether the generic `tail` is `sums` + b, where b and the init of `sums` are
/// weights that are the same for each row.
bool shiftsColumns(SsaView &, const SsaView::Term &tail,
                   const SsaView::Term &sums);

/// Given `sums`, whose only user is such a tail, those from init + b.
mlir::Value buildFolded(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::ValueRange operands,
                        llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_FOLD_H
