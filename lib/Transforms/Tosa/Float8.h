// TOSA's two 8-bit floats. LLVM has neither, so their bits are converted by
// hand, and all arithmetic is in f32.

#ifndef UPRAISE_LIB_TRANSFORMS_TOSA_FLOAT8_H
#define UPRAISE_LIB_TRANSFORMS_TOSA_FLOAT8_H

#include "Upstream/Support/Builder.h"

namespace upraise::tosa {

/// The scalar `x`, an 8-bit float, as an f32.
mlir::Value eightBitsToF32(Builder &b, mlir::Value x);

/// A tosa.cast from or to an 8-bit float.
mlir::Value buildFloat8Cast(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

/// The same op on f32, between casts.
mlir::Value buildInF32(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::tosa

#endif // UPRAISE_LIB_TRANSFORMS_TOSA_FLOAT8_H
