// Drops the dimensions of size one that an operand's map indexes with 0.

#ifndef UPRAISE_MATCH_DETAIL_UNITDIMS_H
#define UPRAISE_MATCH_DETAIL_UNITDIMS_H

#include "upraise/Match/detail/Step.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace upraise::detail {

class UnitDims {
public:
  explicit UnitDims(mlir::AffineMap map)
      : hasAny(llvm::any_of(map.getResults(), isZero)) {
    mlir::ReassociationIndices pending;
    for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
      pending.push_back(dimension);
      if (!isZero(index))
        groups.push_back(std::exchange(pending, {}));
    }
    if (!groups.empty())
      groups.back().append(pending);
  }

  /// Null for a memref whose layout does not allow it.
  mlir::Type dropFrom(mlir::Type type) const {
    using mlir::memref::CollapseShapeOp;
    if (!hasAny)
      return type;
    if (auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type))
      return mlir::tensor::CollapseShapeOp::inferCollapsedType(tensor, groups);
    auto memref = llvm::dyn_cast<mlir::MemRefType>(type);
    return memref && CollapseShapeOp::isGuaranteedCollapsible(memref, groups)
               ? CollapseShapeOp::computeCollapsedType(memref, groups)
               : nullptr;
  }

  mlir::Value dropFrom(mlir::OpBuilder &builder, mlir::Location loc,
                       mlir::Value value) const {
    if (!hasAny)
      return value;
    if (llvm::isa<mlir::MemRefType>(value.getType()))
      return builder.createOrFold<mlir::memref::CollapseShapeOp>(loc, value,
                                                                 groups);
    return builder.createOrFold<mlir::tensor::CollapseShapeOp>(loc, value,
                                                               groups);
  }

  mlir::Value restore(mlir::OpBuilder &builder, mlir::Value tensor,
                      mlir::Type type) const {
    if (!hasAny)
      return tensor;
    return mlir::tensor::ExpandShapeOp::create(builder, tensor.getLoc(), type,
                                               tensor, groups);
  }

private:
  bool hasAny;
  llvm::SmallVector<mlir::ReassociationIndices> groups;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_UNITDIMS_H
