// A scatter of rows overwrites its destination, unless that is still needed.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_INPLACE_H
#define UPRAISE_LIB_COMPILER_GRAPH_INPLACE_H

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace upraise::compiler {

/// Whether it is a tensor.scatter of the rows of one matrix into another, at
/// positions of 64 bits. Of equal positions, the last wins.
bool scattersRows(mlir::Operation *op);
/// Turns such a one into a loop.
void expandScatter(mlir::tensor::ScatterOp op);

/// The tensor whose memory this is in another shape, or else itself.
mlir::Value behindViews(mlir::Value tensor);
/// Whether no later op, no later trip and no other operand reads its memory.
bool isLastToRead(mlir::OpOperand &use);
/// Whether a scatter between the two ops has that memory as its destination.
bool isOverwrittenBetween(mlir::Value tensor, mlir::Operation *first,
                          mlir::Operation *last);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_INPLACE_H
