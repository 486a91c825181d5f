// Finds what a matmul needs once for each of its rows, such as the scale with
// which a row is quantized.

#ifndef UPRAISE_LIB_COMPILER_IR_ROWTENSORS_H
#define UPRAISE_LIB_COMPILER_IR_ROWTENSORS_H

#include "IR/Anchor.h"

namespace upraise::compiler {

/// The tensors in the group of `roles`, and its inputs, that have one element
/// for each batch and row in their order, and of which a row reads only its
/// own.
llvm::DenseSet<mlir::Value> rowTensorsOf(const Reduction &roles);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_ROWTENSORS_H
