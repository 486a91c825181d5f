// Tells the values that depend on weights alone, and are computed once.

#ifndef UPRAISE_LIB_COMPILER_IR_WEIGHTS_H
#define UPRAISE_LIB_COMPILER_IR_WEIGHTS_H

#include "mlir/IR/Operation.h"

namespace upraise::compiler {

/// For an argument of @main, or the result of an op that has been marked. A
/// group keeps the marks of its ops.
bool isWeight(mlir::Value value);

/// Marks `op` if all that it uses is a weight.
void markIfWeight(mlir::Operation *op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_WEIGHTS_H
