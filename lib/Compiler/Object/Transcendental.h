// Functions of f32 as arithmetic, exp and log, which all run on vectors. libm
// would be called for each lane.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_TRANSCENDENTAL_H
#define UPRAISE_LIB_COMPILER_OBJECT_TRANSCENDENTAL_H

#include "mlir/IR/Operation.h"

namespace upraise::compiler {

/// Replaces the logarithms, powers, remainders, erfc, and the circular and
/// hyperbolic functions in `scope`. Each result is within one ulp.
void expandThroughF64(mlir::Operation *scope);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_TRANSCENDENTAL_H
