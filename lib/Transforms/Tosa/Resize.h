// tosa.resize. Upstream divides toward zero where the specification floors.

#ifndef UPRAISE_LIB_TRANSFORMS_TOSA_RESIZE_H
#define UPRAISE_LIB_TRANSFORMS_TOSA_RESIZE_H

#include "mlir/IR/Builders.h"

namespace upraise::tosa {

mlir::Value buildResize(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::tosa

#endif // UPRAISE_LIB_TRANSFORMS_TOSA_RESIZE_H
