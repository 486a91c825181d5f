// The guards and hooks of patterns/fuse/Gates.td. IR/Gate.h says what a gate
// is.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_GATES_H
#define UPRAISE_LIB_COMPILER_GRAPH_GATES_H

#include "Graph/Guards.h"

namespace upraise::compiler {

bool hasGate(SsaView &, const Term &op);
bool isScatter(SsaView &, const Term &op);
/// Whether it is the element of the output, in the body of a linalg op.
bool isOutputElement(SsaView &, const Term &element);
/// Whether the bounds are elements of inputs of the generic that has the
/// linalg.index `loop`, and a kernel could go to the iterations within them.
bool canBeKey(SsaView &, const Term &key, const Term &loop);
bool canBeRange(SsaView &, const Term &begin, const Term &end,
                const Term &loop);
/// Whether a product with a gate has no more rows than that for each matrix, in
/// a typical call.
bool hasRowsPerKeyAtMost(SsaView &, int64_t rows, const Term &op);

/// The root with a gate, from the test of the select that it yields.
mlir::Value buildGated(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                       llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_GATES_H
