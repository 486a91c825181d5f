// The conversions start maxima and minima from the largest finite floats, which
// an infinity then turns into.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

LogicalResult
upstream::startFromInfinities(Operation *scope,
                              function_ref<LogicalResult()> convertExtrema) {
  llvm::DenseSet<Operation *> given;
  scope->walk([&](arith::ConstantOp op) { given.insert(op); });
  if (failed(convertExtrema()))
    return failure();
  scope->walk([&](arith::ConstantOp op) {
    auto real = dyn_cast<FloatAttr>(op.getValue());
    if (!real || given.contains(op) || !real.getValue().isLargest() ||
        !APFloat::semanticsHasInf(real.getValue().getSemantics()))
      return;
    op.setValueAttr(FloatAttr::get(
        real.getType(), APFloat::getInf(real.getValue().getSemantics(),
                                        real.getValue().isNegative())));
  });
  return success();
}
