// How the IR records the sizes that its types leave open.

#ifndef UPRAISE_LIB_COMPILER_IR_SIZES_H
#define UPRAISE_LIB_COMPILER_IR_SIZES_H

#include "IR/Cpu.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace upraise::compiler {

/// A constant, or a SizeOp.
mlir::Value buildSize(mlir::OpBuilder &builder, mlir::Location loc,
                      const Poly &size);
/// The reverse.
std::optional<Poly> asSize(mlir::OpFoldResult index);
/// Empty unless each is a size.
std::optional<Sizes> asSizes(llvm::ArrayRef<mlir::OpFoldResult> indices);

/// Whether `value` is a tensor whose sizes are static or recorded.
bool hasSizes(mlir::Value value);
Sizes sizesOf(mlir::Value tensor);
/// For the result of an op, or an argument of a function.
void setSizes(mlir::Value tensor, llvm::ArrayRef<Poly> sizes);

Sizes sizesOfResult(mlir::FunctionOpInterface function, unsigned number);
void setSizesOfResult(mlir::FunctionOpInterface function, unsigned number,
                      llvm::ArrayRef<Poly> sizes);

mlir::RankedTensorType tensorType(llvm::ArrayRef<Poly> sizes,
                                  mlir::Type element);
mlir::Value buildEmpty(mlir::OpBuilder &builder, mlir::Location loc,
                       llvm::ArrayRef<Poly> sizes, mlir::Type element);

/// The extents of the loops that `maps` lead from to `operands`.
Sizes loopSizes(mlir::ValueRange operands,
                llvm::ArrayRef<mlir::AffineMap> maps);
Sizes loopSizes(mlir::linalg::LinalgOp op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_SIZES_H
