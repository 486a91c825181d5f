// Float truncations that name a rounding mode.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_ROUNDING_H
#define UPRAISE_LIB_COMPILER_OBJECT_ROUNDING_H

#include "mlir/IR/BuiltinOps.h"

namespace upraise::compiler {

/// Rewrites them with truncations to the nearest. LLVM takes a mode for a
/// promise about the CPU's state, and not for an order.
void expandRoundingModes(mlir::ModuleOp module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_ROUNDING_H
