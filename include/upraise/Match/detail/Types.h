// What the matcher needs of types. It asks very often, and MLIR's interfaces
// take a hundred instructions to answer.

#ifndef UPRAISE_MATCH_DETAIL_TYPES_H
#define UPRAISE_MATCH_DETAIL_TYPES_H

#include "upraise/Match/detail/Access.h"

#include "mlir/IR/Dialect.h"
#include "mlir/IR/Operation.h"

namespace upraise::detail {

inline bool isShaped(mlir::Type type) {
  if (llvm::isa<mlir::Float32Type, mlir::IntegerType, mlir::IndexType,
                mlir::Float64Type, mlir::BFloat16Type, mlir::Float16Type>(type))
    return false;
  return llvm::isa<mlir::RankedTensorType, mlir::ShapedType>(type);
}

inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) {
  if (auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(value.getType()))
    return tensor.getShape();
  return llvm::cast<mlir::ShapedType>(value.getType()).getShape();
}

/// Whether single elements of `type` can be tracked. An encoding, such as a
/// sparse one, may give the tensor a meaning that a rewrite would lose.
inline bool isPlainTensor(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && !tensor.getEncoding() &&
         tensor.getRank() <= Access::maxRank &&
         !isShaped(tensor.getElementType());
}

inline bool isOnPlainTensors(mlir::Operation *op) {
  return llvm::all_of(op->getOperandTypes(), [](mlir::Type type) {
    return isPlainTensor(type) || !isShaped(type);
  });
}

inline bool isSparse(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.getEncoding() &&
         tensor.getEncoding().getDialect().getNamespace() == "sparse_tensor";
}

/// This goes by name, so that a pass on plain values needs nothing of Linalg.
inline bool isInLinalgDialectOp(mlir::Operation *op) {
  mlir::Operation *parent = op->getParentOp();
  return parent && parent->getNumOperands() > 0 &&
         parent->getName().getDialectNamespace() == "linalg";
}

/// Whether the sparsifier will meet `op`, as an op on tensors or in a body.
inline bool isSparseCode(mlir::Operation *op) {
  if (isInLinalgDialectOp(op))
    op = op->getParentOp();
  return llvm::any_of(op->getOperandTypes(), isSparse);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_TYPES_H
