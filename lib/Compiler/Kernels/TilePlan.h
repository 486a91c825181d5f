// How the tile kernel reads its two factors. The layouts of its weights and the
// code that it builds both follow from this.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_TILEPLAN_H
#define UPRAISE_LIB_COMPILER_KERNELS_TILEPLAN_H

#include "Kernels/Descriptor.h"

namespace upraise::compiler {

struct TilePlan {
  TilePlan(up::GroupOp group, const Symbols &symbols);

  /// The layout of one of `roles.packedOperands()`.
  Layout packed(mlir::OpOperand &operand) const;
  /// The layout of a copy of the left factor, and of a decoded panel.
  Layout staged() const;
  Layout decoded() const;
  /// The type in which the tile multiplies `lhs` or `rhs`.
  mlir::Type typeOf(mlir::OpOperand &factor) const;

  /// The sums are in the order in which the tile meets the left factor's
  /// elements in memory.
  Reduction roles;
  int64_t panelWidth;
  /// The rows that one right factor multiplies in a typical call.
  int64_t typicalRows;
  /// If set, it takes `depth` iterations of the last sum at a time.
  const DotStep *step = nullptr;
  int64_t depth = 1;
  /// If not, each block of the left factor is computed into a buffer first.
  bool isInPlace = false;
  /// Whether each panel of the right factor is decoded into a buffer, which
  /// many rows then share. Otherwise any decoding is done in the registers.
  bool decodesPanels = false;
  /// Whether there are so few rows that the speed of memory is the limit.
  bool streams = false;

private:
  void orderSums(const Symbols &symbols);
  Layout inWords(Layout layout, mlir::OpOperand &operand, int64_t size) const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_TILEPLAN_H
