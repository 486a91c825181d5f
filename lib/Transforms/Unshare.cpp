// Copies an operand whose elements several iterations share to its full size.

#include "Expand.h"
#include "upraise/Match/Traits.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace upraise;

/// A loop that no operand has as a dimension is a static one of the result.
static OpFoldResult sizeOfLoop(OpBuilder &builder, Operation *op,
                               unsigned loop) {
  if (auto along = dimensionAlong(op, loop))
    return tensor::getMixedSize(builder, op->getLoc(), along->first,
                                along->second);
  return builder.getIndexAttr(
      cast<ShapedType>(op->getResult(0).getType()).getDimSize(loop));
}

/// `operand` with a dimension for each loop that `map` uses, and its new map.
static std::pair<Value, AffineMap> spread(OpBuilder &builder, Operation *op,
                                          Value operand, AffineMap map) {
  SmallVector<unsigned> loops;
  SmallVector<OpFoldResult> sizes;
  for (unsigned loop = 0; loop < map.getNumDims(); ++loop) {
    if (!map.isFunctionOfDim(loop))
      continue;
    loops.push_back(loop);
    sizes.push_back(sizeOfLoop(builder, op, loop));
  }
  Value empty = tensor::EmptyOp::create(builder, op->getLoc(), sizes,
                                        getElementTypeOrSelf(operand));
  auto copy = linalg::GenericOp::create(
      builder, op->getLoc(), empty.getType(), operand, empty,
      {compressUnusedDims(map), builder.getMultiDimIdentityMap(loops.size())},
      SmallVector<utils::IteratorType>(loops.size(),
                                       utils::IteratorType::parallel),
      [](OpBuilder &body, Location loc, ValueRange elements) {
        linalg::YieldOp::create(body, loc, elements[0]);
      });
  return {copy.getResult(0), AffineMap::getMultiDimMapWithTargets(
                                 map.getNumDims(), loops, op->getContext())};
}

bool upraise::unshareOperands(Operation *op) {
  ArrayAttr before = operandMapsOf(op);
  if (!before)
    return false;
  OpBuilder builder(op);
  auto maps = llvm::to_vector(before.getAsValueRange<AffineMapAttr>());
  auto operands = llvm::to_vector(op->getOperands());
  for (auto [operand, map] : llvm::zip(operands, maps))
    if (llvm::any_of(map.getResults(), llvm::IsaPred<AffineBinaryOpExpr>))
      std::tie(operand, map) = spread(builder, op, operand, map);
  op->setOperands(operands);
  op->setAttr(operandMapsName, builder.getAffineMapArrayAttr(maps));
  return operandMapsOf(op) != before;
}
