// Upstream's verifier refuses a transposed convolution whose kernel is dynamic
// along an axis on which its input and result are static.

#ifndef UPRAISE_LIB_TRANSFORMS_TOSA_VERIFY_H
#define UPRAISE_LIB_TRANSFORMS_TOSA_VERIFY_H

#include "mlir/Pass/Pass.h"

namespace upraise::tosa {

/// For IR that was parsed without verification: hides the input's size from
/// such ops, and then verifies.
mlir::LogicalResult mendAndVerify(mlir::Operation *scope);
std::unique_ptr<mlir::Pass> createMendAndVerifyPass();

} // namespace upraise::tosa

#endif // UPRAISE_LIB_TRANSFORMS_TOSA_VERIFY_H
