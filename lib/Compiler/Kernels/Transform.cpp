#include "Kernels/Transform.h"
#include "Kernels/Integer.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// The butterflies for a static length, and those that a dynamic one has ready.
constexpr int64_t largestRadix = 31;
constexpr std::array<int64_t, 6> dynamicRadices{8, 4, 2, 3, 5, 7};

Complex upraise::compiler::loadPoint(const Bundle &bundle, const Poly &half,
                                     const Poly &point) {
  return {{bundle.emit.builder, bundle.load(half, 2 * point)},
          {bundle.emit.builder, bundle.load(half, 2 * point + 1)}};
}

void upraise::compiler::storePoint(const Complex &z, const Bundle &bundle,
                                   const Poly &half, const Poly &point) {
  bundle.store(z.re, half, 2 * point);
  bundle.store(z.im, half, 2 * point + 1);
}

static bool hasStaticPasses(const Poly &length) {
  int64_t rest = length.constant().value_or(0);
  for (int64_t factor = 2; factor <= largestRadix; ++factor)
    while (rest != 0 && rest % factor == 0)
      rest /= factor;
  return rest == 1;
}

Poly Transform::roomFor(const Poly &length) {
  return hasStaticPasses(length) ? length : 3 * length;
}

Transform::Transform(const Bundle &bundle, const Poly &length, int sign)
    : bundle(bundle), emit(bundle.emit), length(length), sign(sign),
      roots(emit, bundle.element, roomFor(length)),
      chirp(emit, bundle.element, hasStaticPasses(length) ? 0 : length),
      taps(emit, bundle.element, hasStaticPasses(length) ? 0 : 3 * length),
      size(length) {
  hasStaticPasses(length) ? planStatic() : planDynamic();
  Value isConvolution = emit.isAtMost(1, convolves);
  // 2 j k = j^2 + k^2 - (k - j)^2, so the chirp is e^(sign pi i k^2 / length).
  emit.when(isConvolution, [&] {
    roots.setRoots(2 * length, 2 * length, sign);
    emit.loop(length, [&](const Poly &k) {
      chirp.set(Lanes::from(k, 1),
                roots.at(emit.space.divide(k * k, 2 * length).second));
    });
  });
  roots.setRoots(size, size, sign);
  emit.when(isConvolution, [&] { prepareConvolution(); });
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

void Transform::planStatic() {
  for (int64_t left = *length.constant(); left > 1; left /= plan.back().radix)
    plan.push_back({firstRadixOf(left), 1});
}

/// Divides `rest` by `radix` as often as it can, and returns how often.
static Poly divideOut(Emitter &emit, Integer &rest, int64_t radix) {
  int64_t most = 63 / llvm::Log2_64(radix);
  Values found = emit.loop(
      {0, most}, {rest, rest.like(0)}, [&](const Poly &, ValueRange sofar) {
        Integer left(emit, sofar[0]), quotient = left / radix;
        Integer divides = (quotient * radix == left) & (left > 0);
        return Values{divides.select(quotient, left),
                      Integer(emit, sofar[1]) + divides};
      });
  rest = {emit, found[0]};
  return Integer(emit, found[1]).upTo(most);
}

void Transform::planDynamic() {
  Integer own = Integer(emit, emit.index(length)).as(emit.builder.getI64Type());
  Integer rest = own, least = own.like(INT64_MAX);
  for (int64_t radix : dynamicRadices)
    divideOut(emit, rest, radix);
  // A convolution takes at least 2 length - 1 points, and one of these sizes is
  // at most a third more.
  for (int64_t odd : {1, 3, 5, 9}) {
    Integer zeros = ((own * 2 - 2) / odd).apply<math::CountLeadingZerosOp>();
    least = least.min(own.like(odd) << (own.like(64) - zeros).min(59));
  }
  convolves = (rest > 1).upTo(1);
  rest = (rest > 1).select(least, own);
  size = rest.upTo(roomFor(length));
  for (int64_t radix : dynamicRadices)
    plan.push_back({radix, divideOut(emit, rest, radix)});
}

/// The radices before it multiply to `done`, and those after it to `left`.
void Transform::pass(const Poly &half, int64_t radix, const Poly &done,
                     const Poly &left) const {
  emit.loop(left, [&](const Poly &p) {
    emit.loop(done, [&](const Poly &q) {
      SmallVector<Complex> x;
      for (int64_t j = 0; j < radix; ++j)
        x.push_back(loadPoint(bundle, half, q + done * (p + left * j)));
      x = butterfly(x, sign);
      for (int64_t k = 0; k < radix; ++k)
        storePoint(p * k == 0 ? x[k]
                              : x[k] * roots.at(p * k * done, bundle.lanes),
                   bundle, 1 - half, q + done * (p * radix + k));
    });
  });
}

/// The half that the numbers are in after so many rounds of all passes, and
/// some more passes.
Poly Transform::halfAfter(const Poly &rounds, Poly passes) const {
  for (const Passes &some : plan)
    passes += rounds * some.count;
  return emit.space.divide(passes, 2).second;
}

void Transform::runPasses(const Poly &round) const {
  Poly passes = 0, done = 1;
  for (const Passes &some : plan) {
    auto passFrom = [&](const Poly &i, const Poly &before) {
      Poly after = before * some.radix;
      pass(halfAfter(round, passes + i), some.radix, before,
           emit.space.divide(size, after).first);
      return after;
    };
    auto carrying = [&](const Poly &i, ValueRange sofar) {
      return Values{emit.index(passFrom(i, emit.bind(sofar[0], size + 1)))};
    };
    done = some.count == 1 ? passFrom(0, done)
                           : emit.bind(emit.loop({0, some.count},
                                                 emit.index(done), carrying)[0],
                                       size + 1);
    passes += some.count;
  }
}

/// Up to the size of the convolution.
void Transform::clearFrom(const Poly &first) const {
  Value zero = arith::ConstantOp::create(
      emit.builder, emit.builder.getZeroAttr(bundle.element));
  emit.loop({2 * first, 2 * size},
            [&](const Poly &slot) { bundle.store(zero, 0, slot); });
}

/// Transforms the conjugate chirp, which wraps around. The taps are the
/// conjugate of that, over the size.
void Transform::prepareConvolution() const {
  clearFrom(0);
  emit.loop(length, [&](const Poly &k) {
    Complex z = chirp.at(k).conjugate();
    storePoint(z, bundle, 0, k);
    storePoint(z, bundle, 0, size - k);
  });
  runPasses(0);
  Real count = asReal(emit, size);
  Real share = (count.like(1) / count).as(bundle.element);
  emit.loop(size, [&](const Poly &k) {
    Complex z = loadPoint(bundle, halfAfter(1), k).conjugate();
    taps.set(Lanes::from(k, 1),
             {share * emit.lane(z.re, 0), share * emit.lane(z.im, 0)});
  });
}

/// The way back from a convolution's spectrum is the same transform, between
/// two conjugations.
Poly Transform::run() const {
  Value isConvolution = emit.isAtMost(1, convolves);
  auto multiply = [&](const Poly &half, const Poly &count, const Table &table,
                      bool conjugates) {
    emit.loop(count, [&](const Poly &k) {
      Complex z = loadPoint(bundle, half, k);
      storePoint((conjugates ? z.conjugate() : z) * table.at(k, bundle.lanes),
                 bundle, half, k);
    });
  };
  emit.when(isConvolution, [&] {
    multiply(0, length, chirp, false);
    clearFrom(length);
  });
  emit.loop(convolves + 1, [&](const Poly &round) {
    emit.when(emit.isAtMost(1, round),
              [&] { multiply(halfAfter(1), size, taps, true); });
    runPasses(round);
  });
  emit.when(isConvolution, [&] { multiply(0, length, chirp, true); });
  return halfAfter(convolves + 1);
}
