// Arithmetic on tensor indices that may differ from one vector lane to the
// next.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_INDEX_H
#define UPRAISE_LIB_COMPILER_GRAPH_INDEX_H

#include "Graph/Layout.h"

#include "mlir/IR/AffineMap.h"

namespace upraise::compiler {

/// Lane i has the index base + i * step. The dimensions of `base` are
/// variables.
struct Index {
  mlir::AffineExpr base;
  int64_t step = 0;

  Index operator+(const Index &other) const {
    return {base + other.base, step + other.step};
  }
  Index operator*(int64_t factor) const {
    return {base * factor, step * factor};
  }
  bool operator==(const Index &other) const {
    return base == other.base && step == other.step;
  }
};
using Indices = llvm::SmallVector<Index>;

/// The terms of the sum `expr`.
llvm::SmallVector<mlir::AffineExpr> termsOf(mlir::AffineExpr expr);

/// Variables with known ranges. Its functions return nothing where the lanes of
/// the answer would not be evenly spaced.
class IndexSpace {
public:
  explicit IndexSpace(mlir::MLIRContext *context) : context(context) {}

  /// A new variable in [0, extent), or zero if that is its only value.
  mlir::AffineExpr addVariable(int64_t extent);
  Index constant(int64_t value) const;
  bool isNonNegative(mlir::AffineExpr expr) const;

  std::optional<Indices> apply(mlir::AffineMap map, llvm::ArrayRef<Index> loops,
                               int64_t lanes) const;
  /// The same position in row-major order, in another shape.
  std::optional<Indices> reshape(llvm::ArrayRef<Index> indices,
                                 llvm::ArrayRef<int64_t> from,
                                 llvm::ArrayRef<int64_t> to,
                                 int64_t lanes) const;
  /// In elements.
  std::optional<Index> offset(llvm::ArrayRef<Index> indices,
                              llvm::ArrayRef<int64_t> shape,
                              const Layout &layout, int64_t lanes) const;

private:
  std::optional<int64_t> bound(mlir::AffineExpr expr, bool isUpper) const;
  Index simplify(Index index) const;
  std::optional<Index> apply(mlir::AffineExpr expr, llvm::ArrayRef<Index> loops,
                             int64_t lanes) const;
  /// The quotient, rounded down, and the remainder.
  std::optional<std::pair<Index, Index>> divide(Index index, int64_t divisor,
                                                int64_t lanes) const;

  mlir::MLIRContext *context;
  llvm::SmallVector<std::optional<int64_t>> lowest, highest;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_INDEX_H
