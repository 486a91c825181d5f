// Ops with nan_mode = IGNORE. The specification starts them from NaN, which
// only a number replaces. Upstream starts from -inf, and cannot tell the two
// apart.

#ifndef UPRAISE_LIB_TRANSFORMS_TOSA_IGNORENAN_H
#define UPRAISE_LIB_TRANSFORMS_TOSA_IGNORENAN_H

#include "mlir/IR/Builders.h"

namespace upraise::tosa {

mlir::Value buildPoolIgnoringNan(mlir::OpBuilder &builder, mlir::Location loc,
                                 mlir::ValueRange,
                                 llvm::ArrayRef<mlir::Attribute>);

/// The first element that equals the maximum, or else the first.
mlir::Value buildArgMaxIgnoringNan(mlir::OpBuilder &builder, mlir::Location loc,
                                   mlir::ValueRange,
                                   llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::tosa

#endif // UPRAISE_LIB_TRANSFORMS_TOSA_IGNORENAN_H
