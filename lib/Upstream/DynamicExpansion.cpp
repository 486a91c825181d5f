// --expand-strided-metadata crashes on an expansion that splits a dimension
// into several dynamic ones.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace upraise;

void upstream::computeStrides(memref::ExpandShapeOp op) {
  if (op.getOutputShape().size() < 2)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape(),
                            strides(sizes.size());
  auto [knownStrides, knownOffset] = op.getType().getStridesAndOffset();
  auto either = [&](int64_t known, Value value) -> OpFoldResult {
    if (ShapedType::isStatic(known))
      return builder.getIndexAttr(known);
    return value;
  };
  for (auto [group, innermost] :
       llvm::zip(op.getReassociationIndices(), source.getStrides())) {
    Value stride = innermost;
    for (int64_t i : llvm::reverse(group)) {
      strides[i] = either(knownStrides[i], stride);
      stride = arith::MulIOp::create(
          builder, stride,
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), sizes[i]));
    }
  }
  op->replaceAllUsesWith(memref::ReinterpretCastOp::create(
      builder, op.getType(), source.getBaseBuffer(),
      either(knownOffset, source.getOffset()), sizes, strides));
  op.erase();
}
