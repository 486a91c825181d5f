// What the stages take for granted. Each of these reports what `program` lacks,
// and the stage that would have given it.

#ifndef UPRAISE_LIB_COMPILER_INPUTS_H
#define UPRAISE_LIB_COMPILER_INPUTS_H

#include "IR/Program.h"

namespace upraise::compiler {

/// The sizes that its ops record have their tensors' ranks, and use only
/// declared symbols. The stages keep that true, so only a file needs the test.
mlir::LogicalResult checkRecordedSizes(Program &program);

/// Nothing has been decided yet.
mlir::LogicalResult needsSource(Program &program);
/// Besides, @main is one block.
mlir::LogicalResult needsNormalSource(Program &program);
/// @main is one block, and takes tensors of known sizes.
mlir::LogicalResult needsGraph(Program &program);
/// Besides, only such tensors pass between its groups and calls.
mlir::LogicalResult needsSteps(Program &program);
/// Besides, each group has a kernel.
mlir::LogicalResult needsChoices(Program &program);
/// A function that starts with a group does nothing else.
mlir::LogicalResult needsOutlinedGroups(Program &program);
/// Besides, each function is a kernel on tensors of known sizes.
mlir::LogicalResult needsTensorKernels(Program &program);
/// No kernel is still a group.
mlir::LogicalResult needsBuiltKernels(Program &program);
/// There are both schedules, and all functions are in the LLVM dialect.
mlir::LogicalResult needsLoweredPlan(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_INPUTS_H
