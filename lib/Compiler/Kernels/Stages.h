// The stages that turn functions on tensors into loops on buffers.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_STAGES_H
#define UPRAISE_LIB_COMPILER_KERNELS_STAGES_H

#include "IR/Program.h"

namespace upraise::compiler {

/// For each function that is no group.
mlir::LogicalResult bufferizeRest(Program &program);
/// For the groups, each with its code generator.
mlir::LogicalResult buildKernels(Program &program);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_STAGES_H
