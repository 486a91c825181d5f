// Brings loops and branches on tensors into the graph.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_CONTROL_H
#define UPRAISE_LIB_COMPILER_GRAPH_CONTROL_H

#include "Graph/Maps.h"
#include "IR/Flow.h"
#include "IR/Program.h"

namespace upraise::compiler {

/// Turns the scf ops that work on whole tensors of known sizes into those of
/// Flow.td. The others stay, and each becomes one function.
mlir::LogicalResult scheduleControlFlow(Program &program);

/// Whether a tensor of rank zero can hold `value`.
bool isBoxable(mlir::Value value);
/// That tensor.
mlir::Value box(mlir::OpBuilder &builder, mlir::Value scalar);
/// Has the same elements, in row-major order.
mlir::Value reshaped(MapBuilder &builder, mlir::Value tensor,
                     const Sizes &sizes);

/// Turns the slices in loops whose place follows from the trip into lookups,
/// which fuse, and into scatters, which work in place.
void lowerMovingSlices(Program &program);
/// Moves the products that follow from a loop's trip alone before the loop.
void batchProducts(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_CONTROL_H
