// What each loop of a contraction, a window or an attention is for.

#ifndef UPRAISE_LIB_COMPILER_IR_ROLES_H
#define UPRAISE_LIB_COMPILER_IR_ROLES_H

#include "IR/Path.h"
#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

using Loops = llvm::SmallVector<unsigned>;

/// The one op in a group that is not computed element by element, or null.
mlir::Operation *anchorOf(up::GroupOp group);

/// The operand of the anchor that its kernel takes in a layout of its own, or
/// null.
mlir::OpOperand *packedFactorOf(up::GroupOp group);

/// A named linalg op that reduces two operands into a third.
struct Reduction {
  mlir::linalg::LinalgOp op;
  Sizes extents;
  /// The loop that vectors run along.
  unsigned column = 0;
  /// The parallel loops that `rhs` does not depend on.
  Loops rows = {};
  /// The other parallel loops.
  Loops batches = {};
  Loops sums = {};

  /// With the column still among the batches or rows.
  static std::optional<Reduction> of(mlir::linalg::LinalgOp op);
  /// As a batch of matrix products: only `rhs` depends on the column.
  static std::optional<Reduction> asContraction(mlir::linalg::LinalgOp op);
  /// As a window that slides over `lhs`: the column is the channel.
  static std::optional<Reduction> asWindow(mlir::linalg::LinalgOp op);
  /// The anchor of a contraction or window group.
  static Reduction in(up::GroupOp group);

  mlir::OpOperand &lhs() const { return op->getOpOperand(0); }
  mlir::OpOperand &rhs() const { return op->getOpOperand(1); }
  mlir::OpOperand &init() const { return op->getOpOperand(2); }
  mlir::AffineMap map(mlir::OpOperand &operand) const {
    return mlir::linalg::LinalgOp(op).getMatchingIndexingMap(&operand);
  }
  Sizes extentsOf(llvm::ArrayRef<unsigned> loops) const;
  Poly count(llvm::ArrayRef<unsigned> loops) const {
    return product(extentsOf(loops));
  }
  /// The type that sums are kept in: the result's, but no float below f32.
  mlir::Type sumType() const;

  /// A dimension of `lhs` whose index is row * stride + sum * dilation.
  struct Slide {
    unsigned dimension, row, sum;
    int64_t stride, dilation;
  };
  llvm::SmallVector<Slide> slides() const;

  /// For each of `sums`, its stride in the input that `lhs` is a copy of.
  /// Nothing if `lhs` has to be computed, or is not evenly spaced.
  std::optional<Sizes> stridesInPlace() const;
  /// The order of a copy of `lhs`: channels last.
  Layout stagedLayout() const;
};

struct AttentionRoles {
  up::AttentionOp op;
  Sizes extents;
  unsigned key, depth;
  /// Only the values depend on it.
  unsigned column = 0;
  /// Neither keys nor values depend on it.
  std::optional<unsigned> query = {};
  Loops batches = {};

  static std::optional<AttentionRoles> of(up::AttentionOp op);
  mlir::AffineMap map(unsigned operand) const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_ROLES_H
