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

Real Real::stepped(int64_t steps) const {
  Type integer = builder->getIntegerType(
      getElementTypeOrSelf(value).getIntOrFloatBitWidth());
  Type bits = withElements(value.getType(), integer);
  Value next = arith::AddIOp::create(
      *builder, arith::BitcastOp::create(*builder, bits, value),
      splat(*builder, bits, builder->getIntegerAttr(integer, steps)));
  return {*builder, arith::BitcastOp::create(*builder, value.getType(), next)};
}

Real Real::clamped(double low, double high) const {
  Real top = like(high);
  return select(arith::CmpFPredicate::OGT, top, top, *this).atLeast(like(low));
}

/// The highest power comes first.
Real Real::polynomial(ArrayRef<double> factors, double scale) const {
  Real sum = like(factors.front() * scale);
  for (double factor : factors.drop_front())
    sum = sum * *this + factor * scale;
  return sum;
}

Real Real::powerOfTwo(int bias) const {
  // After this sum, the lowest bits are the biased exponent.
  Type bits = withElements(value.getType(), builder->getI32Type());
  Value exponent = arith::ShLIOp::create(
      *builder,
      arith::BitcastOp::create(*builder, bits, *this + (0x1p23 + 127 + bias)),
      splat(*builder, bits, builder->getI32IntegerAttr(23)));
  return {*builder,
          arith::BitcastOp::create(*builder, value.getType(), exponent)};
}

/// In two steps, of which only the second can leave the normal numbers.
Real Real::scaled(const Real &exponent) const {
  Real half = (exponent * 0.5).apply<math::FloorOp>();
  return *this * (exponent - half).powerOfTwo() * half.powerOfTwo();
}

/// 2^x, with the least relative error on [0, 1] and an exact 2^0.
constexpr double exp2Factors[] = {0.0018671301, 0.0090170303, 0.055799913,
                                  0.24016445,   0.69315131,   1.0};

// From these powers of two down, a factor is zero. A product that underflows to
// zero would be slow on some CPUs.
constexpr double vanishingHalves = -254, vanishingBiased = -191;

Real Real::exp2() const {
  Real x = clamped(vanishingHalves, 129), whole = x.apply<math::FloorOp>();
  return (x - whole).polynomial(exp2Factors).scaled(whole);
}

Real Real::exp2OfNegative() const {
  Real x = atLeast(like(vanishingBiased)), whole = x.apply<math::FloorOp>();
  return (x - whole).polynomial(exp2Factors, 0x1p-64) * whole.powerOfTwo(64);
}

Real Real::exp() const {
  using llvm::numbers::ln2, llvm::numbers::log2e;
  Real x = clamped(vanishingHalves * ln2, 89);
  Real whole = (x * log2e + 0.5).apply<math::FloorOp>();
  // This part of log 2 is so short that its multiples are exact.
  constexpr double head = 0x1.63p-1;
  Real rest = whole * (head - ln2) + (whole * -head + x);
  constexpr double taylor[] = {1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24,
                               1.0 / 6,    0.5,       1,         1};
  return rest.polynomial(taylor).scaled(whole);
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

Value upraise::compiler::acrossLanesOfEach(
    ImplicitLocOpBuilder &builder, ArrayRef<Value> vectors,
    function_ref<Value(Value, Value)> combine) {
  SmallVector<Value> rest(vectors);
  auto everySecond = [&](size_t pair, int64_t first) -> Value {
    SmallVector<int64_t> lanes;
    for (size_t i = 0; i < vectors.size(); ++i)
      lanes.push_back(first + 2 * int64_t(i));
    return vector::ShuffleOp::create(builder, rest[pair], rest[pair + 1],
                                     lanes);
  };
  for (size_t pair = 0; pair + 1 < rest.size(); pair += 2) {
    Value evens = everySecond(pair, 0);
    rest.push_back(combine(evens, everySecond(pair, 1)));
  }
  return rest.back();
}
