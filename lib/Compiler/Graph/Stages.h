// The stages that work on the graph of tensors. Compile.cpp has their order.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_STAGES_H
#define UPRAISE_LIB_COMPILER_GRAPH_STAGES_H

#include "IR/Program.h"

namespace upraise::compiler {

mlir::LogicalResult raiseIdioms(Program &program);
/// Starts a group at each named op that has a kernel, and turns the others into
/// the cheapest upstream ops.
mlir::LogicalResult lowerNamedOps(Program &program);
/// Finds the contractions and windows, and lets them multiply narrow numbers.
mlir::LogicalResult narrowProducts(Program &program);
/// Moves the ops that give the same in each trip out of their loops.
mlir::LogicalResult hoistInvariants(Program &program);
/// Where only one place along a dimension is read, computes only that.
mlir::LogicalResult pruneUnread(Program &program);
/// Moves batch norms, scales and biases into the weights before them.
mlir::LogicalResult foldIntoWeights(Program &program);
/// Gathers the ops that can share a kernel into groups.
mlir::LogicalResult formGroups(Program &program);
/// Moves each op that is in no group into a function of its own.
mlir::LogicalResult outlineRest(Program &program);
/// Gives each group a kernel, and each result an order in memory.
mlir::LogicalResult chooseKernels(Program &program);
/// Moves each group into a function of its own, and merges equal functions.
mlir::LogicalResult outlineKernels(Program &program);
/// Replaces @main with schedules, and places their buffers.
mlir::LogicalResult planMemory(Program &program);

/// Gives each tensor whose sizes follow from the arguments' a record of them.
void recordSizes(Program &program);
/// Also removes the arithmetic on sizes, and checks those that must agree.
mlir::LogicalResult resolveSizes(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_STAGES_H
