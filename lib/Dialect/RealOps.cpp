// Verifiers of the activations, and of the ops along axes.

#include "upraise/Dialect/Up.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace upraise::up;

LogicalResult upraise::up::detail::verifyComputesWide(Operation *op) {
  auto result = dyn_cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
  for (Type operand : op->getOperandTypes()) {
    auto type = dyn_cast<FloatType>(getElementTypeOrSelf(operand));
    if (result && type && type.getWidth() > std::max(result.getWidth(), 32U))
      return op->emitOpError("cannot compute ") << result << " from " << type;
  }
  return success();
}

static LogicalResult verifyAxes(Operation *op, ArrayRef<int64_t> axes,
                                ValueRange parameters = {}) {
  auto result = cast<ShapedType>(op->getResult(0).getType());
  SmallVector<int64_t> shape;
  for (int64_t axis : axes) {
    if (axis < 0 || axis >= result.getRank())
      return op->emitOpError("axis ")
             << axis << " is outside a tensor of rank " << result.getRank();
    shape.push_back(result.getDimSize(axis));
  }
  for (Type parameter : parameters.getTypes()) {
    auto type = dyn_cast<ShapedType>(parameter);
    if (type && failed(verifyCompatibleShape(type.getShape(), shape)))
      return op->emitOpError("needs parameters with the shape of its axes, "
                             "but got ")
             << type;
  }
  return success();
}

LogicalResult SoftmaxOp::verify() { return verifyAxes(*this, getAxes()); }
LogicalResult LogSoftmaxOp::verify() { return verifyAxes(*this, getAxes()); }

LogicalResult LayerNormOp::verify() {
  return verifyAxes(*this, getAxes(), {getScale(), getBias()});
}

LogicalResult RmsNormOp::verify() {
  return verifyAxes(*this, getAxes(), getScale());
}
