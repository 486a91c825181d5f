// With nan_mode = IGNORE, the specification starts a maximum from NaN, which
// only a number replaces. The conversion starts from a number, and cannot tell
// the two apart.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "Upstream/Support/Builder.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace upraise::upstream {
using namespace tosa;

static Value nanLike(Builder &b, Value tensor) {
  auto type = cast<FloatType>(getElementTypeOrSelf(tensor));
  return arith::ConstantOp::create(
      b, b.getFloatAttr(type, APFloat::getNaN(type.getFloatSemantics())));
}

/// The maximum of `input` over the loops that `maps` leave out of the result.
static Value peak(Builder &b, ValueRange inputs, ArrayRef<Number> sizes,
                  ArrayRef<AffineMap> maps) {
  return b.generic(inputs, b.filled(sizes, nanLike(b, inputs[0])), maps,
                   [&](const Numbers &, ValueRange elements) {
                     return arith::MaxNumFOp::create(b, elements.back(),
                                                     elements.front());
                   });
}

Value buildPoolIgnoringNan(OpBuilder &builder, Location, ValueRange,
                           ArrayRef<Attribute>) {
  auto op = opAt<mlir::tosa::MaxPool2dOp>(builder);
  Builder b(op.getLoc(), builder);
  Value input = op.getInput();
  Numbers sizes = b.sizesOf(input), low(4, b.number(0)), high = low, window;
  AffineMap all = b.getMultiDimIdentityMap(6);
  SmallVector<AffineExpr> read(all.getResults().take_front(4));
  for (size_t i : {0, 1}) {
    low[1 + i] = b.number(op.getPad()[2 * i]);
    high[1 + i] = b.number(op.getPad()[2 * i + 1]);
    window.push_back(b.number(op.getKernel()[i]));
    int64_t stride = op.getStride()[i];
    sizes[1 + i] =
        (sizes[1 + i] + low[1 + i] + high[1 + i] + stride - window[i]) / stride;
    read[1 + i] = read[1 + i] * stride + all.getResult(4 + i);
  }
  Value padded = tensor::PadOp::create(b, Type(), input, mixed(low),
                                       mixed(high), nanLike(b, input));
  return b.asResultOf(
      op, peak(b, {padded, b.empty(window, getElementTypeOrSelf(input))}, sizes,
               {AffineMap::get(6, 0, read, b.getContext()),
                all.getMinorSubMap(2), all.getMajorSubMap(4)}));
}

Value buildArgMaxIgnoringNan(OpBuilder &builder, Location, ValueRange,
                             ArrayRef<Attribute>) {
  auto op = opAt<mlir::tosa::ArgMaxOp>(builder);
  Builder b(op.getLoc(), builder);
  Value input = op.getInput();
  Numbers sizes = b.sizesOf(input), kept = sizes;
  kept.erase(kept.begin() + op.getAxis());
  AffineMap all = b.getMultiDimIdentityMap(sizes.size());
  AffineMap rows = all.dropResult(op.getAxis());
  Value isPeak = b.generic(
      {input, peak(b, input, kept, {all, rows})}, b.empty(sizes, b.getI8Type()),
      {all, rows, all}, [&](const Numbers &, ValueRange elements) {
        return arith::ExtUIOp::create(
            b, b.getI8Type(),
            arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, elements[0],
                                  elements[1]));
      });
  return mlir::tosa::ArgMaxOp::create(b, op.getType(), isPeak, op.getAxis());
}

} // namespace upraise::upstream
