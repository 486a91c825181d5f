// A generic with an encoding that gives (level - zero point) * scale.

#ifndef UPRAISE_LIB_COMPILER_IR_DEQUANTIZED_H
#define UPRAISE_LIB_COMPILER_IR_DEQUANTIZED_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::compiler {

struct Dequantized {
  mlir::linalg::GenericOp op;
  bool isUnsigned;
  int64_t bits;
  /// Null if it has none. It is a byte, like the levels.
  mlir::OpOperand *zeroPoint;

  /// Nothing unless `op` is one, with all three as tensors, and with scales of
  /// its result's type and of at most 32 bits.
  static std::optional<Dequantized> of(mlir::Operation *op);

  mlir::OpOperand &levels() const { return op->getOpOperand(0); }
  mlir::OpOperand &scale() const { return op->getOpOperand(zeroPoint ? 2 : 1); }
  /// The zero point, if it has one, and the scale.
  llvm::MutableArrayRef<mlir::OpOperand> parameters() const {
    return op->getOpOperands().slice(1, zeroPoint ? 2 : 1);
  }
  /// From an element of the result to that of one of those.
  mlir::AffineMap map(mlir::OpOperand &operand) const {
    return mlir::linalg::GenericOp(op).getMatchingIndexingMap(&operand);
  }
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_DEQUANTIZED_H
