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

Real Real::clamped(double low, double high) const {
  Real top = like(high);
  return select(arith::CmpFPredicate::OGT, top, top, *this).atLeast(like(low));
}

Real Real::withSignOf(const Real &other) const {
  return apply<math::CopySignOp>(other);
}

Real Real::polynomial(ArrayRef<double> factors, double scale) const {
  Real sum = like(factors.front() * scale);
  for (double factor : factors.drop_front())
    sum = sum * *this + factor * scale;
  return sum;
}

namespace {
/// The bits of a float.
struct Format {
  explicit Format(Value number)
      : isWide(getElementTypeOrSelf(number).isF64()),
        fractionBits(isWide ? 52 : 23), bias(isWide ? 1023 : 127),
        integer(IntegerType::get(number.getContext(), isWide ? 64 : 32)),
        bits(withElements(number.getType(), integer)) {}

  Value constant(ImplicitLocOpBuilder &builder, int64_t number) const {
    return splat(builder, bits, builder.getIntegerAttr(integer, number));
  }
  /// From there on, the lowest bits of a float count its units.
  double wholeNumbers() const { return std::ldexp(1, fractionBits); }

  bool isWide;
  int fractionBits, bias;
  Type integer, bits;
};
} // namespace

Real Real::powerOfTwo(int bias) const {
  Format format(value);
  Value exponent = arith::ShLIOp::create(
      *builder,
      arith::BitcastOp::create(
          *builder, format.bits,
          *this + (format.wholeNumbers() + format.bias + bias)),
      format.constant(*builder, format.fractionBits));
  return {*builder,
          arith::BitcastOp::create(*builder, value.getType(), exponent)};
}

std::pair<Real, Real> Real::takenApart() const {
  Format format(value);
  auto bitsOf = [&](Value number) -> Value {
    return arith::BitcastOp::create(*builder, format.bits, number);
  };
  auto numberOf = [&](Value bits) -> Real {
    return {*builder,
            arith::BitcastOp::create(*builder, value.getType(), bits)};
  };
  // After this sum, the exponent steps up at sqrt(2).
  Value one = bitsOf(like(1)),
        shift = format.constant(*builder, format.fractionBits);
  Value moved = arith::AddIOp::create(
      *builder, bitsOf(value),
      arith::SubIOp::create(*builder, one,
                            bitsOf(like(llvm::numbers::inv_sqrt2))));
  Value biased = arith::ShRUIOp::create(*builder, moved, shift);
  Value fraction = arith::SubIOp::create(
      *builder, arith::AddIOp::create(*builder, bitsOf(value), one),
      arith::ShLIOp::create(*builder, biased, shift));
  Real whole = numberOf(arith::OrIOp::create(
      *builder, biased, bitsOf(like(format.wholeNumbers()))));
  return {numberOf(fraction), whole - (format.wholeNumbers() + format.bias)};
}

/// In two steps, of which only the second can leave the normal numbers.
Real Real::scaled(const Real &exponent) const {
  Real half = (exponent * 0.5).apply<math::FloorOp>();
  return *this * (exponent - half).powerOfTwo() * half.powerOfTwo();
}

/// 2^x, with nearly the least relative error on [0, 1], and an exact 2^0.
static ArrayRef<double> exp2Factors(const Format &format) {
  static constexpr double narrow[] = {0.0018671301, 0.0090170303, 0.055799913,
                                      0.24016445,   0.69315131,   1.0};
  static constexpr double wide[] = {
      6.123092916826387e-10,  6.634445866251414e-09,  1.0236023803275179e-07,
      1.3210583477765189e-06, 1.5252998899728418e-05, 0.00015403521219107733,
      0.001333355834393728,   0.009618129105151757,   0.05550410866498067,
      0.24022650695909673,    0.6931471805599453,     1.0};
  return format.isWide ? ArrayRef(wide) : ArrayRef(narrow);
}

// At the lower bounds that follow, a factor is zero. A product that underflows
// to zero would be slow on some CPUs.

Real Real::exp2() const {
  Format format(value);
  Real x = clamped(-2 * format.bias, format.bias + 2);
  Real whole = x.apply<math::FloorOp>();
  return (x - whole).polynomial(exp2Factors(format)).scaled(whole);
}

Real Real::exp2OfNegative() const {
  Format format(value);
  Real x = atLeast(like(-format.bias - 64)), whole = x.apply<math::FloorOp>();
  return (x - whole).polynomial(exp2Factors(format), 0x1p-64) *
         whole.powerOfTwo(64);
}

std::tuple<Real, Real, Real> Real::reducedByLog2() const {
  using llvm::numbers::log2e;
  bool isWide = Format(value).isWide;
  Real whole = (*this * log2e + 0.5).apply<math::FloorOp>();
  // This part of log 2 is so short that its multiples are exact.
  double head = isWide ? ln2Head : 0x1.63p-1;
  Real rest = whole * (head - ln2Head - ln2Tail) + (whole * -head + *this);
  SmallVector<double> taylor{1};
  for (int n = 2; n <= (isWide ? 13 : 7); ++n)
    taylor.insert(taylor.begin(), taylor.front() / n);
  return {whole, rest.polynomial(taylor), rest};
}

Real Real::exp() const {
  using llvm::numbers::ln2;
  Format format(value);
  auto [whole, slope, rest] =
      clamped(-2 * format.bias * ln2, (format.bias + 2) * ln2).reducedByLog2();
  return (slope * rest + 1.0).scaled(whole);
}

Real Real::expMinusOne() const {
  auto [whole, slope, rest] = reducedByLog2();
  Real power = whole.powerOfTwo();
  return slope * (rest * power) + (power - 1.0);
}

/// Combines the halves of `vector`, until it has only so many lanes.
static Value folded(ImplicitLocOpBuilder &builder, Value vector, int64_t lanes,
                    function_ref<Value(Value, Value)> combine) {
  for (int64_t half = cast<VectorType>(vector.getType()).getNumElements() / 2;
       half >= lanes; half /= 2) {
    auto part = [&](int64_t first) -> Value {
      return vector::ShuffleOp::create(
          builder, vector, vector,
          llvm::to_vector(llvm::seq(first, first + half)));
    };
    Value low = part(0);
    vector = combine(low, part(half));
  }
  return vector;
}

Value upraise::compiler::acrossLanes(
    ImplicitLocOpBuilder &builder, Value vector,
    function_ref<Value(Value, Value)> combine) {
  return vector::ExtractOp::create(builder, folded(builder, vector, 1, combine),
                                   0);
}

Value upraise::compiler::acrossLanesOfEach(
    ImplicitLocOpBuilder &builder, ArrayRef<Value> vectors,
    function_ref<Value(Value, Value)> combine) {
  SmallVector<Value> rest = llvm::map_to_vector(vectors, [&](Value vector) {
    return folded(builder, vector, int64_t(vectors.size()), combine);
  });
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
