#include "Kernels/Math.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;

static Type withElements(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

static Value splat(ImplicitLocOpBuilder &builder, Type type, TypedAttr number) {
  if (auto vector = dyn_cast<VectorType>(type))
    number = DenseElementsAttr::get(vector, Attribute(number));
  return arith::ConstantOp::create(builder, number);
}

Real Real::like(double other) const {
  return {*builder,
          splat(*builder, value.getType(),
                builder->getFloatAttr(getElementTypeOrSelf(value), other))};
}

Real Real::like(Value other) const {
  other = Real(*builder, other).as(getElementTypeOrSelf(value));
  if (other.getType() != value.getType())
    other = vector::BroadcastOp::create(*builder, value.getType(), other);
  return {*builder, other};
}

Real Real::as(Type element) const {
  Type own = getElementTypeOrSelf(value);
  Type type = withElements(value.getType(), element);
  if (own == element)
    return *this;
  if (own.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return {*builder, arith::ExtFOp::create(*builder, type, value)};
  return {*builder, arith::TruncFOp::create(*builder, type, value)};
}

Real Real::select(arith::CmpFPredicate predicate, const Real &other,
                  const Real &a, const Real &b) const {
  Value test = arith::CmpFOp::create(*builder, predicate, value, other.value);
  return {*builder, arith::SelectOp::create(*builder, test, a.value, b.value)};
}

Real Real::exp2() const {
  Real x = atLeast(like(-127));
  Real whole = x.apply<math::FloorOp>(), fraction = x - whole;
  // The least relative error on [0, 1] with an exact 2^0.
  Real power = like(0.0018671301);
  for (double factor : {0.0090170303, 0.055799913, 0.24016445, 0.69315131, 1.0})
    power = power * fraction + factor;

  // After this sum, the lowest bits are the biased exponent.
  Type bits = withElements(value.getType(), builder->getI32Type());
  Value exponent = arith::ShLIOp::create(
      *builder,
      arith::BitcastOp::create(*builder, bits, whole + (0x1p23 + 127)),
      splat(*builder, bits, builder->getI32IntegerAttr(23)));
  return power *
         Value(arith::BitcastOp::create(*builder, value.getType(), exponent));
}

Value upraise::compiler::acrossLanes(
    ImplicitLocOpBuilder &builder, Value vector,
    function_ref<Value(Value, Value)> combine) {
  int64_t lanes = cast<VectorType>(vector.getType()).getNumElements();
  for (int64_t half = lanes / 2; half > 0; half /= 2) {
    auto part = [&](int64_t first) -> Value {
      return vector::ShuffleOp::create(
          builder, vector, vector,
          llvm::to_vector(llvm::seq(first, first + half)));
    };
    Value low = part(0);
    vector = combine(low, part(half));
  }
  return vector::ExtractOp::create(builder, vector, 0);
}
