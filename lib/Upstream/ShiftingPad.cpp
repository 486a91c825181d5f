// A pad whose amounts add up to nothing is folded away, even if it moves the
// elements.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

LogicalResult upstream::cropBeforePadding(RewriterBase &rewriter,
                                          tensor::PadOp pad) {
  auto crops = [](int64_t amount) {
    return amount < 0 && ShapedType::isStatic(amount);
  };
  SmallVector<int64_t> low(pad.getStaticLow()), high(pad.getStaticHigh());
  if (llvm::none_of(llvm::concat<int64_t>(low, high), crops))
    return success();
  if (!pad.getSourceType().hasStaticShape() || !pad.getConstantPaddingValue())
    return failure();
  SmallVector<OpFoldResult> offsets, sizes,
      strides(low.size(), rewriter.getIndexAttr(1));
  for (auto [before, after, size] :
       llvm::zip(low, high, pad.getSourceType().getShape())) {
    int64_t start = crops(before) ? -std::exchange(before, 0) : 0;
    int64_t end = size + (crops(after) ? std::exchange(after, 0) : 0);
    if (end < start)
      return failure();
    offsets.push_back(rewriter.getIndexAttr(start));
    sizes.push_back(rewriter.getIndexAttr(end - start));
  }
  pad.getSourceMutable().assign(tensor::ExtractSliceOp::create(
      rewriter, pad.getLoc(), pad.getSource(), offsets, sizes, strides));
  pad.setStaticLow(low);
  pad.setStaticHigh(high);
  return success();
}
