// Follows one element through the ops of a group, without writing code.

#ifndef UPRAISE_LIB_COMPILER_IR_PATH_H
#define UPRAISE_LIB_COMPILER_IR_PATH_H

#include "IR/Index.h"

namespace upraise::compiler {

/// Whether `op` keeps the elements of its operand, and their row-major order.
inline bool isReshape(mlir::Operation *op) {
  return llvm::isa<mlir::tensor::ExpandShapeOp, mlir::tensor::CollapseShapeOp,
                   mlir::tensor::CastOp>(op);
}

/// Whether each element of the result is one of an operand, or a constant.
bool onlyMoves(mlir::linalg::GenericOp op);

/// The condition 0 <= index < size.
struct Bound {
  Index index;
  Poly size;

  bool operator==(const Bound &other) const {
    return index == other.index && size == other.size;
  }
};
using Bounds = llvm::SmallVector<Bound, 0>;

/// The part of a larger tensor that a slice, pad or concatenation is about.
struct Box {
  Sizes offsets, sizes, strides;
  /// The dimensions of size one that the smaller tensor lacks.
  llvm::SmallBitVector dropped;

  /// Where `piece` lies in the larger tensor: an operand in the result of a
  /// pad, concat or insert_slice, or an extract_slice in its source. Nothing if
  /// that depends on data.
  static std::optional<Box> of(mlir::OpOperand &piece);

  bool isDense() const;
  Indices outside(llvm::ArrayRef<Index> inner) const;
  /// For a dense box. Adds what has to hold for `outer` to be inside.
  Indices inside(llvm::ArrayRef<Index> outer, llvm::ArrayRef<Poly> outerSizes,
                 Bounds &bounds) const;
};

struct Path {
  /// For each tensor on the way, the element that the first one goes into.
  llvm::SmallDenseMap<mlir::Value, Indices> elements;
  /// Unless these hold, a slice drops it.
  Bounds bounds;
  /// Whether the result has elements that are on no such path, as a pad has.
  bool leavesGaps = false;
};

/// From the element `at` of `source` to the result of its group. Nothing if an
/// element goes into several of any tensor on the way, or several into one.
std::optional<Path> followToResult(mlir::Value source, llvm::ArrayRef<Index> at,
                                   IndexSpace &space, int64_t lanes);

/// The same up to the operands of `end`.
std::optional<Path> followTo(mlir::Operation *end, mlir::Value source,
                             llvm::ArrayRef<Index> at, IndexSpace &space,
                             int64_t lanes);

/// The loops of `op` that write the element `at`. Those of a reduction are
/// zero.
Indices loopsWriting(mlir::linalg::LinalgOp op, llvm::ArrayRef<Index> at);

/// `map` gives the same for each so many iterations of `loop`, from a multiple
/// of that on. Zero if it gives the same for all.
int64_t repeatsAlong(mlir::AffineMap map, unsigned loop);

/// The offset of an element in the group's input that it is a copy of, if any.
std::optional<Poly> offsetInInput(mlir::Value tensor, llvm::ArrayRef<Index> at,
                                  IndexSpace &space);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_PATH_H
