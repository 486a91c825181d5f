// Sizes of dimensions and loops, traced to where they come from so that two
// dynamic sizes can be compared.

#ifndef UPRAISE_MATCH_DETAIL_EXTENT_H
#define UPRAISE_MATCH_DETAIL_EXTENT_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace upraise::detail {

/// Whether `op` is one of the named ops that rules raise to.
inline bool isNamedOp(mlir::Operation *op) {
  return op->getNumRegions() == 0 &&
         op->getName().getDialectNamespace() == "up";
}

inline bool isElementwise(mlir::Operation *op) {
  return op->hasTrait<mlir::OpTrait::Elementwise>();
}

/// A constant, a dimension of the tensor `source`, or the index `source`.
struct Extent {
  int64_t constant = mlir::ShapedType::kDynamic;
  mlir::Value source = {};
  unsigned dimension = 0;

  bool isStatic() const { return !source; }
  bool operator==(const Extent &other) const {
    return constant == other.constant && source == other.source &&
           dimension == other.dimension;
  }

  mlir::Value build(mlir::OpBuilder &builder, mlir::Location loc) const {
    if (isStatic())
      return mlir::arith::ConstantIndexOp::create(builder, loc, constant);
    if (source.getType().isIndex())
      return source;
    return mlir::tensor::DimOp::create(builder, loc, source, dimension);
  }
};

inline Extent extentOf(mlir::OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return {*constant};
  return {mlir::ShapedType::kDynamic, llvm::cast<mlir::Value>(size)};
}

/// What the dynamic `extent` is a copy of, if anything.
inline std::optional<Extent> originOf(const Extent &extent) {
  namespace tensor = mlir::tensor;
  auto dimensionOf = [](mlir::Value value,
                        int64_t dimension) -> std::optional<Extent> {
    auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
    if (!type || dimension < 0 || dimension >= type.getRank())
      return std::nullopt;
    if (!type.isDynamicDim(dimension))
      return Extent{type.getDimSize(dimension)};
    return Extent{mlir::ShapedType::kDynamic, value, unsigned(dimension)};
  };

  auto result = llvm::dyn_cast<mlir::OpResult>(extent.source);
  if (!result)
    return std::nullopt;
  mlir::Operation *op = result.getOwner();
  if (auto dim = llvm::dyn_cast<tensor::DimOp>(op))
    return dimensionOf(dim.getSource(), dim.getConstantIndex().value_or(-1));
  if (result.getType().isIndex())
    return std::nullopt;
  if (auto empty = llvm::dyn_cast<tensor::EmptyOp>(op))
    return extentOf(empty.getDynamicSize(extent.dimension));
  if (auto expand = llvm::dyn_cast<tensor::ExpandShapeOp>(op))
    return extentOf(expand.getMixedOutputShape()[extent.dimension]);
  if (auto linalg = llvm::dyn_cast<mlir::linalg::LinalgOp>(op))
    return dimensionOf(linalg.getDpsInits()[result.getResultNumber()],
                       extent.dimension);
  if (isElementwise(op) || isNamedOp(op) || llvm::isa<tensor::CastOp>(op))
    for (mlir::Value operand : op->getOperands())
      if (llvm::isa<mlir::TensorType>(operand.getType()))
        return dimensionOf(operand, extent.dimension);
  return std::nullopt;
}

inline Extent traceExtent(Extent extent) {
  constexpr unsigned maxSteps = 64;
  for (unsigned step = 0; step < maxSteps && !extent.isStatic(); ++step) {
    std::optional<Extent> origin = originOf(extent);
    if (!origin)
      break;
    extent = *origin;
  }
  return extent;
}

inline Extent extentOf(mlir::Value tensor, unsigned dimension) {
  auto type = llvm::cast<mlir::RankedTensorType>(tensor.getType());
  if (!type.isDynamicDim(dimension))
    return {type.getDimSize(dimension)};
  return traceExtent({mlir::ShapedType::kDynamic, tensor, dimension});
}

/// All the extents that one loop is known to have; a constant one is first.
using Extents = llvm::SmallVector<Extent, 4>;

/// `op` is a linalg op, or has a loop for each dimension of its result.
inline Extents loopExtents(mlir::Operation *op, unsigned loop) {
  auto linalg = llvm::dyn_cast<mlir::linalg::LinalgOp>(op);
  if (!linalg)
    return {extentOf(op->getResult(0), loop)};
  Extents extents;
  for (mlir::OpOperand &operand : llvm::reverse(op->getOpOperands())) {
    mlir::AffineMap map = linalg.getMatchingIndexingMap(&operand);
    for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
      auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index);
      if (!dim || dim.getPosition() != loop)
        continue;
      Extent extent = extentOf(operand.get(), dimension);
      extents.insert(extent.isStatic() ? extents.begin() : extents.end(),
                     extent);
    }
  }
  return extents;
}

inline bool isUnit(const Extents &extents) {
  return !extents.empty() && extents.front().constant == 1;
}

inline bool agree(const Extents &a, const Extents &b) {
  return llvm::any_of(
      a, [&](const Extent &extent) { return llvm::is_contained(b, extent); });
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_EXTENT_H
