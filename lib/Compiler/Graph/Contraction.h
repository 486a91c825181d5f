// The roles of a contraction's loops, and the way of its sums to its group's
// result.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_CONTRACTION_H
#define UPRAISE_LIB_COMPILER_GRAPH_CONTRACTION_H

#include "Graph/Index.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/detail/Step.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::compiler {

/// result = init + the sum of lhs * rhs, seen as a batch of matrix products.
struct Contraction {
  mlir::linalg::LinalgOp op;
  llvm::SmallVector<int64_t> extents;

  /// The loop that vectors run along. Only `rhs` depends on it.
  unsigned column = 0;
  /// The parallel loops that `rhs` does not depend on.
  llvm::SmallVector<unsigned> rows = {};
  /// The other parallel loops.
  llvm::SmallVector<unsigned> batches = {};
  llvm::SmallVector<unsigned> sums = {};

  /// Nothing if no loop can be the column.
  static std::optional<Contraction> of(mlir::linalg::LinalgOp op);
  /// The one in the contents of a contraction group.
  static Contraction in(mlir::Block &contents);

  mlir::OpOperand &lhs() const { return op->getOpOperand(0); }
  mlir::OpOperand &rhs() const { return op->getOpOperand(1); }
  mlir::OpOperand &init() const { return op->getOpOperand(2); }
  mlir::AffineMap map(mlir::OpOperand &operand) const {
    return mlir::linalg::LinalgOp(op).getMatchingIndexingMap(&operand);
  }
  llvm::SmallVector<int64_t> extentsOf(llvm::ArrayRef<unsigned> loops) const;
  int64_t count(llvm::ArrayRef<unsigned> loops) const;
};

/// For each tensor between two, the element that one element goes into.
using Path = llvm::SmallDenseMap<mlir::Value, Indices>;

/// From the element `at` of `source` to the result of `contents`. Nothing
/// unless each element goes into exactly one of each tensor on the way.
std::optional<Path> followToResult(mlir::Block &contents, mlir::Value source,
                                   llvm::ArrayRef<Index> at,
                                   const IndexSpace &space, int64_t lanes);

using upraise::detail::shapeOf;

inline bool isReshape(mlir::Operation *op) {
  return llvm::isa<mlir::tensor::ExpandShapeOp, mlir::tensor::CollapseShapeOp>(
      op);
}

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_CONTRACTION_H
