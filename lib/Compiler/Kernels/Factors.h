// Where the factors of a contraction or a window lie in memory.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_FACTORS_H
#define UPRAISE_LIB_COMPILER_KERNELS_FACTORS_H

#include "IR/Anchor.h"

namespace upraise::compiler {

/// The dimension of the result of `anchor`, which has roles, along the column.
unsigned columnDimension(mlir::Operation *anchor);

/// The dimension of `operand` along `loop`, if it has one.
std::optional<unsigned> dimensionAlong(const Reduction &roles,
                                       mlir::OpOperand &operand, unsigned loop);

/// For a packed operand: panels of `width` columns, each in the order of
/// `roles.sums`.
Layout inPanels(const Reduction &roles, mlir::OpOperand &operand,
                int64_t width);

/// For each of `roles.sums`, its stride in the input that `lhs` is a copy of.
/// Nothing if `lhs` has to be computed, or is not evenly spaced.
std::optional<Sizes> stridesInPlace(const Reduction &roles);

/// The order of a copy of `lhs`: channels last.
Layout stagedLayout(const Reduction &roles);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_FACTORS_H
