// The register tile, which all matmuls, convolutions and attentions run on.
//
// A tile of sums stays in registers: a few rows, each a few vectors wide. One
// step loads a row of a packed panel of the right factor, and for each row
// broadcasts one element of the left. That element can lie anywhere, so a
// convolution is just a matmul whose rows are output pixels.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_PRODUCT_H
#define UPRAISE_LIB_COMPILER_KERNELS_PRODUCT_H

#include "Kernels/Kernel.h"

namespace upraise::compiler {

/// No tile has more rows, since each may need a register for its address. A
/// buffer of sums has that many to spare.
constexpr int64_t maxTileRows = 8;

/// Some rows times one panel.
struct Product {
  mlir::Type sumType;
  /// If set, `left` and `right` give words for it, and `depths` count those.
  const DotStep *step = nullptr;
  /// The innermost loop is unrolled by a multiple of this.
  int64_t stepsAtOnce = 1;
  Poly rows;
  /// The values that `rows` can have, if they are known.
  llvm::SmallVector<int64_t, 2> rowCases;
  /// If it is known.
  int64_t typicalRows = 0;
  int64_t columns = 0;
  /// The extents of the loops that are summed over, outermost first.
  Sizes depths;
  /// If set, a tile takes only so many steps of the innermost of them.
  std::function<Poly(const Poly &firstRow)> stepsAt;

  std::function<mlir::Value(const Poly &row, llvm::ArrayRef<Poly> depth)> left;
  /// Whether `right` may be asked for columns up to the end of a vector.
  bool isPadded = true;
  std::function<mlir::Value(const Lanes &columns, llvm::ArrayRef<Poly> depth)>
      right;

  StoredTensor sums;
  /// The place in `sums` of the first column of a tile's row.
  std::function<Indices(const Poly &firstRow, int64_t row)> sumsAt;
  /// If set and true, the sums add to those that are there.
  mlir::Value continues;
  /// If set, is called when some rows of `sums` are ready.
  std::function<void(const Poly &firstRow, const Poly &count)> afterTile;

  /// If set, the panel to prefetch: where it starts, and how much of it goes
  /// with one step.
  mlir::Value nextMemory;
  Poly nextOffset;
  int64_t nextWidth = 0;

  void build(const Kernel &kernel) const;
};

/// Adds the anchor's `init` at `loops` to a finished sum, and passes that on.
void finishSum(const Kernel &kernel, const Reduction &roles,
               llvm::ArrayRef<Index> loops, int64_t lanes, mlir::Value sum);

/// One panel of a packed factor, and one part of its depth.
struct PanelPart {
  Poly firstColumn;
  /// Those to compute, and those that are inside the factor.
  int64_t columns;
  Poly validColumns;
  /// Its first column, counted from that of its group.
  Poly inGroup;
  Poly part;
  /// The start of the one that follows.
  Poly nextOffset;
};

/// Visits a packed factor in groups of panels: each part in turn, for all
/// panels of the group. The left factor's part stays in the cache meanwhile.
struct PanelSweep {
  Poly columns;
  int64_t panelWidth, panelsPerGroup;
  Poly parts;
  Poly firstOffset, panelStride, partStride;

  void build(Emitter &emit, const Interval &panels,
             llvm::function_ref<void(const PanelPart &)> body,
             llvm::function_ref<void(const Interval &)> afterGroup = {}) const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_PRODUCT_H
