// The two lowerings of a transposed convolution that
// patterns/lower/TransposeConv.td chooses from. Each replaces the op at the
// builder's insertion point.

#ifndef UPRAISE_LIB_TRANSFORMS_TOSA_TRANSPOSECONV_H
#define UPRAISE_LIB_TRANSFORMS_TOSA_TRANSPOSECONV_H

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace upraise::tosa {

/// Reports what is wrong with the operands, and adds checks before `op` for
/// what only a run can tell.
mlir::LogicalResult checkOperands(mlir::tosa::TransposeConv2DOp op);
/// The same if `op` is upraise's "transpose_conv", which is that op for one to
/// three axes, with a `dilation` and `groups`, and without zero points.
mlir::LogicalResult checkOperands(mlir::tosa::CustomOp op);

/// Whether each weight times zero is sure to be zero.
bool paddingIsHarmless(mlir::tosa::TransposeConv2DOp op);
template <typename View, typename Term>
bool paddingIsHarmless(View &, const Term &term) {
  return paddingIsHarmless(llvm::cast<mlir::tosa::TransposeConv2DOp>(term.op));
}

/// One matmul of all pixels with all taps. Each output then adds up the
/// products that land on it.
mlir::Value buildDirect(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

/// An ordinary convolution, with a padded and reversed filter for each position
/// within a stride. Their results are interleaved.
mlir::Value buildDecomposed(mlir::OpBuilder &builder, mlir::Location loc,
                            mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::tosa

#endif // UPRAISE_LIB_TRANSFORMS_TOSA_TRANSPOSECONV_H
