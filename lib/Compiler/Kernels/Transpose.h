// Transposes a square block in registers.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_TRANSPOSE_H
#define UPRAISE_LIB_COMPILER_KERNELS_TRANSPOSE_H

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace upraise::compiler {

/// There are as many vectors as lanes, which is a power of two.
inline llvm::SmallVector<mlir::Value>
transposed(mlir::ImplicitLocOpBuilder &builder,
           llvm::SmallVector<mlir::Value> vectors) {
  auto side = int64_t(vectors.size());
  // Each round swaps one bit of the vector's number with that of the lane's.
  for (int64_t bit = 1; bit < side; bit *= 2) {
    llvm::SmallVector<mlir::Value> next;
    for (int64_t i = 0; i < side; ++i) {
      auto sourceOf = [&](int64_t lane) {
        return (lane & bit ? side : 0) + (lane & ~bit) + (i & bit);
      };
      next.push_back(mlir::vector::ShuffleOp::create(
          builder, vectors[i & ~bit], vectors[i | bit],
          llvm::map_to_vector(llvm::seq(side), sourceOf)));
    }
    vectors = next;
  }
  return vectors;
}

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_TRANSPOSE_H
