// Sizes of dimensions and loops, traced to where they come from so that two
// dynamic sizes can be compared.

#ifndef UPRAISE_MATCH_DETAIL_EXTENT_H
#define UPRAISE_MATCH_DETAIL_EXTENT_H

#include "upraise/Match/Traits.h"
#include "upraise/Match/detail/Branch.h"
#include "upraise/Match/detail/Nest.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace upraise::detail {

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
      return mlir::arith::ConstantOp::create(builder, loc,
                                             builder.getIndexAttr(constant));
    if (source.getType().isIndex())
      return source;
    return mlir::tensor::DimOp::create(builder, loc, source, dimension);
  }
  mlir::OpFoldResult buildFolded(mlir::OpBuilder &builder,
                                 mlir::Location loc) const {
    if (isStatic())
      return builder.getIndexAttr(constant);
    return build(builder, loc);
  }
};

inline Extent extentOf(mlir::OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return {*constant};
  return {mlir::ShapedType::kDynamic, llvm::cast<mlir::Value>(size)};
}

/// Follows dynamic sizes to their origins, for a bounded number of steps.
class ExtentTracer {
public:
  Extent trace(Extent extent) {
    constexpr unsigned maxSteps = 64;
    for (unsigned step = 0; step < maxSteps; ++step) {
      std::optional<Extent> origin = originOf(extent);
      if (!origin)
        break;
      extent = *origin;
    }
    return extent;
  }

  /// Goes back only as far as where the two meet.
  bool areEqual(Extent a, Extent b) {
    while (!(a == b)) {
      Extent &later = isLater(a, b) ? a : b;
      std::optional<Extent> origin = originOf(later);
      if (!origin)
        return false;
      later = *origin;
    }
    return true;
  }

  /// Whether `stretch` gives its source back, whichever way it goes.
  bool isIdle(const Stretch &stretch) {
    Extent size = dimensionOf(stretch.source, stretch.dimension);
    return areEqual(size, extentOf(stretch.size)) &&
           areEqual(size, dimensionOf(stretch.repeated, stretch.dimension));
  }

  static Extent dimensionOf(mlir::Value tensor, unsigned dimension) {
    auto type = llvm::cast<mlir::RankedTensorType>(tensor.getType());
    if (!type.isDynamicDim(dimension))
      return {type.getDimSize(dimension)};
    return {mlir::ShapedType::kDynamic, tensor, dimension};
  }

private:
  static bool isLater(const Extent &a, const Extent &b) {
    mlir::Operation *x = a.source ? a.source.getDefiningOp() : nullptr;
    mlir::Operation *y = b.source ? b.source.getDefiningOp() : nullptr;
    if (!x || !y)
      return x != nullptr;
    return x->getBlock() == y->getBlock()
               ? y->isBeforeInBlock(x)
               : y->getParentRegion()->isAncestor(x->getParentRegion());
  }

  static std::optional<Extent> ifRanked(mlir::Value value, int64_t dimension) {
    auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
    if (!type || dimension < 0 || dimension >= type.getRank())
      return std::nullopt;
    return dimensionOf(value, dimension);
  }

  /// What a dynamic `extent` is a copy of, if anything.
  std::optional<Extent> originOf(const Extent &extent) {
    auto result = llvm::dyn_cast_if_present<mlir::OpResult>(extent.source);
    if (!result || budget == 0)
      return std::nullopt;
    --budget;
    return result.getType().isIndex() ? originOfIndex(result.getOwner())
                                      : originOf(result, extent.dimension);
  }

  std::optional<Extent> originOfIndex(mlir::Operation *op) {
    namespace arith = mlir::arith;
    if (auto dim = llvm::dyn_cast<mlir::tensor::DimOp>(op))
      return ifRanked(dim.getSource(), dim.getConstantIndex().value_or(-1));
    if (llvm::isa<arith::MaxUIOp, arith::MaxSIOp>(op) &&
        areEqual(extentOf(op->getOperand(0)), extentOf(op->getOperand(1))))
      return extentOf(op->getOperand(0));
    // torch-mlir passes sizes through i64.
    if (auto cast = llvm::dyn_cast<arith::IndexCastOp>(op))
      if (auto back = cast.getIn().getDefiningOp<arith::IndexCastOp>();
          back && back.getType().isInteger(64))
        return extentOf(back.getIn());
    return std::nullopt;
  }

  std::optional<Extent> originOf(mlir::OpResult result, unsigned dimension) {
    namespace tensor = mlir::tensor;
    mlir::Operation *op = result.getOwner();
    if (auto empty = llvm::dyn_cast<tensor::EmptyOp>(op))
      return extentOf(empty.getDynamicSize(dimension));
    if (auto expand = llvm::dyn_cast<tensor::ExpandShapeOp>(op))
      return extentOf(expand.getMixedOutputShape()[dimension]);
    if (auto collapse = llvm::dyn_cast<tensor::CollapseShapeOp>(op)) {
      mlir::ReassociationIndices group =
          collapse.getReassociationIndices()[dimension];
      llvm::erase_if(group, [&](int64_t member) {
        return collapse.getSrcType().getDimSize(member) == 1;
      });
      return ifRanked(collapse.getSrc(), group.size() == 1 ? group[0] : -1);
    }
    if (auto slice = llvm::dyn_cast<tensor::ExtractSliceOp>(op))
      return slice.getType().getRank() == slice.getSourceType().getRank()
                 ? std::optional(extentOf(slice.getMixedSizes()[dimension]))
                 : std::nullopt;
    if (auto concat = llvm::dyn_cast<tensor::ConcatOp>(op))
      return ifRanked(concat.getInputs()[0],
                      concat.getDim() == dimension ? -1 : int64_t(dimension));
    if (auto linalg = llvm::dyn_cast<mlir::DestinationStyleOpInterface>(op))
      return ifRanked(linalg.getTiedOpOperand(result)->get(), dimension);
    if (auto branch = llvm::dyn_cast<mlir::scf::IfOp>(op)) {
      std::optional<Stretch> stretch = stretchOf(branch);
      if (stretch && (stretch->dimension != dimension || isIdle(*stretch)))
        return dimensionOf(stretch->source, dimension);
    } else if (operandMapsOf(op)) {
      if (auto along = dimensionAlong(op, dimension))
        return dimensionOf(along->first, along->second);
    } else if (isElementwise(op) || isNamedOp(op) ||
               llvm::isa<tensor::CastOp>(op)) {
      for (mlir::Value operand : op->getOperands())
        if (llvm::isa<mlir::TensorType>(operand.getType()))
          return ifRanked(operand, dimension);
    }
    return std::nullopt;
  }

  unsigned budget = 1024;
};

inline Extent traceExtent(const Extent &extent) {
  return ExtentTracer().trace(extent);
}

inline Extent extentOf(mlir::Value tensor, unsigned dimension) {
  return traceExtent(ExtentTracer::dimensionOf(tensor, dimension));
}

/// The constant extent of a loop, or else all those that it is known to have.
using Extents = llvm::SmallVector<Extent, 4>;

inline Extents loopExtents(const Nest &nest, unsigned loop) {
  Extents extents;
  for (unsigned operand = nest.maps.size(); operand-- > 0;) {
    for (auto [dimension, index] :
         llvm::enumerate(nest.map(operand).getResults())) {
      auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index);
      if (!dim || dim.getPosition() != loop)
        continue;
      Extent extent = extentOf(nest.op->getOperand(operand), dimension);
      if (extent.isStatic())
        return {extent};
      extents.push_back(extent);
    }
  }
  return extents;
}

inline bool isUnit(const Extents &extents) {
  return !extents.empty() && extents.front().constant == 1;
}

inline bool agree(const Extents &a, const Extents &b) {
  return llvm::any_of(a,
                      [&](const Extent &extent) {
                        return llvm::is_contained(b, extent);
                      }) ||
         (!a.empty() && !b.empty() && ExtentTracer().areEqual(a[0], b[0]));
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_EXTENT_H
