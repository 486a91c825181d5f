// The guards and hooks of patterns/narrow/Widen.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_WIDEN_H
#define UPRAISE_LIB_COMPILER_GRAPH_WIDEN_H

#include "Graph/Guards.h"
#include "Graph/Maps.h"
#include "IR/Cpu.h"

namespace upraise::compiler {

/// A cpu.widen, with maps from the elements of its result.
struct Widening {
  mlir::Value input;
  Indexed zeroPoint, scale;
  bool isUnsigned;
  int64_t bits;

  static Widening of(mlir::Value result);
  /// Without a scale, it may be to integers.
  mlir::Value build(MapBuilder &builder, mlir::Type element) const;
  /// The same numbers, with a constant zero point in the type of the input if
  /// it fits there, or with none if it is zero.
  Widening simplified(MapBuilder &builder) const;
};

/// Turns it into a generic with an encoding.
void expandWidening(WidenOp op);

/// Whether the zero point and the scale of `widen` can follow `move`.
bool canFollow(SsaView &, const Term &widen, const Term &move);
/// Whether padding its input with its zero point pads its result with +0.
bool widensToZero(SsaView &, const Term &widen);

/// For a root that only extends the given tensor.
mlir::Value buildExtension(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                           llvm::ArrayRef<mlir::Attribute>);
/// For a root that is an up.dequantize.
mlir::Value buildDequantization(mlir::OpBuilder &, mlir::Location,
                                mlir::ValueRange,
                                llvm::ArrayRef<mlir::Attribute>);
/// For a root that widens the low halves of the given bytes.
mlir::Value buildFromNibbles(mlir::OpBuilder &, mlir::Location,
                             mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);
/// For a root that moves or pads the given cpu.widen: the two in the other
/// order.
mlir::Value buildWidenedLast(mlir::OpBuilder &, mlir::Location,
                             mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_WIDEN_H
