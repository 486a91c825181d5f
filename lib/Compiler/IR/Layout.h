// How a tensor's elements lie in memory.

#ifndef UPRAISE_LIB_COMPILER_IR_LAYOUT_H
#define UPRAISE_LIB_COMPILER_IR_LAYOUT_H

#include "IR/Sizes.h"

namespace upraise::compiler {

/// The attribute that holds a layout: on a group for its result, and on the
/// arguments and results of an outlined function. Without it, row-major.
constexpr llvm::StringLiteral layoutAttrName = "cpu.layout";

struct Layout {
  /// The dimensions, outermost first.
  llvm::SmallVector<int64_t> order;
  /// If `panelWidth` is above one, the dimension `panelled` counts panels of
  /// that many elements, and each panel's elements are innermost of all. The
  /// last panel is padded.
  int64_t panelled = 0, panelWidth = 1;
  /// If `groupSize` is above one, so many neighbours along `grouped` share a
  /// word of 32 bits, the first in its lowest bits. The last word is padded
  /// with zeros. Strides and offsets then count words.
  int64_t grouped = 0, groupSize = 1;
  /// If not zero, the tensor takes this much room, in a form that only the
  /// kernel that reads it knows.
  int64_t ownBytes = 0;

  static Layout rowMajor(int64_t rank);
  /// From an attribute of `toAttribute`, or null.
  static Layout of(mlir::Attribute attribute, mlir::Type type);
  /// The layout of a group's result or argument, or of any other value.
  static Layout of(mlir::Value value);
  /// Null if row-major.
  mlir::Attribute toAttribute(mlir::MLIRContext *context) const;

  bool hasPanels() const { return panelWidth > 1; }
  bool hasWords() const { return groupSize > 1; }
  bool isRowMajor() const {
    return !hasPanels() && !hasWords() && !ownBytes && llvm::is_sorted(order);
  }
  /// The sizes of the tensor of words. A dynamic one is an upper bound.
  Sizes inWords(llvm::ArrayRef<Poly> sizes) const;
  /// For each dimension, the distance between neighbours, or between panels.
  Sizes strides(llvm::ArrayRef<Poly> sizes) const;
  Poly numElements(llvm::ArrayRef<Poly> sizes) const;
  Poly bytes(llvm::ArrayRef<Poly> sizes, mlir::Type element) const;
};

/// Whether `attribute`, on `op`, is a layout for tensors of `type`.
mlir::LogicalResult verifyLayout(mlir::Operation *op, mlir::Attribute attribute,
                                 mlir::Type type);

/// The bytes of an element in memory, or 0 if buffers cannot hold `type`.
int64_t elementBytes(mlir::Type type);
/// Whether `value` can pass from one kernel to another.
bool isStorable(mlir::Value value);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_LAYOUT_H
