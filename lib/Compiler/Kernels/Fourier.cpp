// The kernel for Fourier transforms. Each lane has a line of its own, so no
// butterfly shuffles. Stockham's passes go to and fro between the halves of a
// bundle, and leave the result in order.

#include "Kernels/Bundle.h"
#include "Kernels/Butterfly.h"
#include "Kernels/Integer.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class FourierBuilder {
public:
  explicit FourierBuilder(const Kernel &kernel);
  void build();

private:
  Complex load(const Poly &half, const Poly &point) const;
  void store(const Complex &z, const Poly &half, const Poly &point) const;
  Complex root(const Poly &power) const;

  void pass(const Poly &half, int64_t radix, const Poly &done,
            const Poly &left) const;
  Poly transformStatic(int64_t count) const;
  Poly transformDynamic() const;
  void clearImaginary(const Poly &half, const Poly &point) const;
  void untangle(const Poly &half) const;
  void prepareReal() const;
  void finishReal(const Poly &half) const;

  const Kernel &kernel;
  Emitter &emit;
  Lines lines;
  FourierOp op;
  int sign;
  Poly length;
  bool isReal;
  /// Real numbers are taken two at a time as one complex number, if they can.
  int64_t perPoint;
  Poly points;
  Bundle bundle;
};

} // namespace

FourierBuilder::FourierBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), lines(kernel),
      op(cast<FourierOp>(lines.op)), sign(op.getInverse() ? 1 : -1),
      length(sizesOf(op.getRoots())[0]),
      isReal(op.getInput().getType().getRank() != op.getType().getRank()),
      perPoint(isReal && length.constant().value_or(1) % 2 == 0 ? 2 : 1),
      points(emit.space.divide(length, perPoint).first),
      bundle(kernel, lines, 2 * points + 2) {}

Complex FourierBuilder::load(const Poly &half, const Poly &point) const {
  return {{emit.builder, bundle.load(half, 2 * point)},
          {emit.builder, bundle.load(half, 2 * point + 1)}};
}

void FourierBuilder::store(const Complex &z, const Poly &half,
                           const Poly &point) const {
  bundle.store(z.re, half, 2 * point);
  bundle.store(z.im, half, 2 * point + 1);
}

/// e^(sign 2 pi i power / length)
Complex FourierBuilder::root(const Poly &power) const {
  auto part = [&](int64_t which) {
    Value number = kernel.evaluator().element(FourierOp(op).getRoots(),
                                              {{power}, {which}}, 1);
    return Real(emit.builder, emit.spread(number, bundle.lanes));
  };
  Complex z{part(0), part(1)};
  return sign > 0 ? z.conjugate() : z;
}

/// The radices before it multiply to `done`, and those after it to `left`.
void FourierBuilder::pass(const Poly &half, int64_t radix, const Poly &done,
                          const Poly &left) const {
  emit.loop(left, [&](const Poly &p) {
    emit.loop(done, [&](const Poly &q) {
      SmallVector<Complex> x;
      for (int64_t j = 0; j < radix; ++j)
        x.push_back(load(half, q + done * (p + left * j)));
      x = butterfly(x, sign);
      for (int64_t k = 0; k < radix; ++k)
        store(p * k == 0 ? x[k] : x[k] * root(p * k * done * perPoint),
              1 - half, q + done * (p * radix + k));
    });
  });
}

/// Twos come first, in as few passes as will do. More than eight points would
/// not stay in the registers.
static int64_t firstRadixOf(int64_t count) {
  if (unsigned twos = llvm::countr_zero(uint64_t(count)); twos > 1)
    return 1 << llvm::divideCeil(twos, llvm::divideCeil(twos, 3));
  if (count % 6 == 0)
    return 6;
  int64_t radix = 2;
  while (count % radix != 0)
    ++radix;
  return radix;
}

/// These return the half that the result is in.
Poly FourierBuilder::transformStatic(int64_t count) const {
  int64_t half = 0;
  for (int64_t left = count; left > 1; half = 1 - half) {
    int64_t radix = firstRadixOf(left);
    pass(half, radix, count / left, left / radix);
    left /= radix;
  }
  return half;
}

Poly FourierBuilder::transformDynamic() const {
  Integer count(emit, emit.index(points));
  Poly bits = count.as(emit.builder.getI64Type())
                  .apply<math::CountTrailingZerosOp>()
                  .min(62)
                  .upTo(62);
  lines.require((count.like(1) << bits).upTo(points + 1), points, points,
                "a dynamic length must be a power of two");
  auto [fours, twos] = emit.space.divide(bits, 2);
  auto halfAfter = [&](const Poly &passes) {
    return emit.space.divide(passes, 2).second;
  };
  emit.loop(fours, [&](const Poly &i) {
    pass(halfAfter(i), 4, (count.like(1) << 2 * i).upTo(points),
         (count >> (2 * i + 2)).upTo(points));
  });
  Poly half = halfAfter(fours);
  emit.when(emit.isAtMost(1, twos),
            [&] { pass(half, 2, (count >> 1).upTo(points), 1); });
  return halfAfter(fours + twos);
}

void FourierBuilder::clearImaginary(const Poly &half, const Poly &point) const {
  bundle.store(load(half, 0).re.like(0), half, 2 * point + 1);
}

/// Leads from the transform of real numbers in pairs to twice that of the
/// numbers themselves, or back.
void FourierBuilder::untangle(const Poly &half) const {
  emit.loop(*points.constant() / 2 + 1, [&](const Poly &k) {
    Complex a = load(half, k), b = load(half, points - k).conjugate();
    Complex even = a + b, odd = ((a - b) * root(k)).quarterTurned(sign);
    store(even + odd, half, k);
    store((even - odd).conjugate(), half, points - k);
  });
}

/// Makes `points` complex numbers of what has been read.
void FourierBuilder::prepareReal() const {
  if (sign < 0) {
    if (perPoint == 1)
      emit.loop(points, [&](const Poly &k) { clearImaginary(0, k); });
    return;
  }
  clearImaginary(0, 0);
  if (perPoint == 2) {
    clearImaginary(0, points);
    return untangle(0);
  }
  emit.loop({1, emit.ceilDiv(points, 2)}, [&](const Poly &k) {
    store(load(0, k).conjugate(), 0, points - k);
  });
}

void FourierBuilder::finishReal(const Poly &half) const {
  if (sign > 0 || perPoint == 1)
    return;
  store(load(half, 0), half, points);
  untangle(half);
  // The sign of a zero there decides between the phases pi and -pi.
  clearImaginary(half, 0);
  clearImaginary(half, points);
}

void FourierBuilder::build() {
  Poly frequencies = isReal ? emit.space.divide(length, 2).first + 1 : length;
  Poly given = sign < 0 ? length : frequencies,
       wanted = sign < 0 ? frequencies : length;
  lines.require(lines.inputLength, given, given,
                "the input does not fit the length of the transform");
  lines.require(lines.resultLength, wanted, wanted,
                "the result does not fit the length of the transform");
  int64_t spacing = 2 / perPoint;
  double scale =
      op.getScale().convertToDouble() / double(sign < 0 ? perPoint : 1);
  bundle.shareOut([&] {
    bundle.read(sign < 0 ? spacing : 2);
    if (isReal)
      prepareReal();
    Poly half = points.constant() ? transformStatic(*points.constant())
                                  : transformDynamic();
    if (isReal)
      finishReal(half);
    bundle.write(half, sign < 0 ? 2 : spacing, [&](Value part) -> Value {
      return Real(emit.builder, part) * scale;
    });
  });
}

const Descriptor compiler::fourierKernel = describeLines<FourierOp>(
    [](const Kernel &kernel) { FourierBuilder(kernel).build(); });
