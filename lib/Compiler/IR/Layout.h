// How a tensor's elements lie in memory.

#ifndef UPRAISE_LIB_COMPILER_IR_LAYOUT_H
#define UPRAISE_LIB_COMPILER_IR_LAYOUT_H

#include "Sizes/Sizes.h"

namespace upraise::compiler {

/// The attribute that holds a layout: on a group for its result, and on the
/// arguments and results of an outlined function. Without it, row-major.
constexpr llvm::StringLiteral layoutAttrName = "up.layout";

struct Layout {
  /// The dimensions, outermost first.
  llvm::SmallVector<int64_t> order;
  /// If `panelWidth` is above one, the dimension `panelled` counts panels of
  /// that many elements, and each panel's elements are innermost of all. The
  /// last panel is padded.
  int64_t panelled = 0, panelWidth = 1;
  /// If not zero, the tensor is a 3x3 filter in the order (column, y, x,
  /// channel). In place of y and x come the points of its transform for
  /// Winograd tiles of this side, and then its nine taps. One more number
  /// follows all of that.
  int64_t winograd = 0;

  static Layout rowMajor(int64_t rank);
  /// From an attribute of `toAttribute`, or null.
  static Layout of(mlir::Attribute attribute, mlir::Type type);
  /// The layout of a group's result or argument, or of any other value.
  static Layout of(mlir::Value value);
  /// Null if row-major.
  mlir::Attribute toAttribute(mlir::MLIRContext *context) const;

  int64_t winogradPoints() const { return (winograd + 2) * (winograd + 2); }
  bool hasPanels() const { return panelWidth > 1; }
  bool isRowMajor() const { return !hasPanels() && llvm::is_sorted(order); }
  /// For each dimension, the distance between neighbours, or between panels.
  Sizes strides(llvm::ArrayRef<Poly> sizes) const;
  Poly numElements(llvm::ArrayRef<Poly> sizes) const;
};

/// The bytes of an element in memory, or 0 if buffers cannot hold `type`.
int64_t elementBytes(mlir::Type type);
/// Whether `value` can pass from one kernel to another.
bool isStorable(mlir::Value value);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_LAYOUT_H
