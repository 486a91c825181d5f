// The kernel for Fourier transforms. Each lane has a line of its own, so no
// butterfly shuffles. An even number of real numbers is taken as half as many
// complex ones.

#include "Kernels/Integer.h"
#include "Kernels/Transform.h"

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
  void clearImaginary(const Poly &half, const Poly &point) const;
  void untangle(const Poly &half) const;
  void prepareReal() const;
  void finishReal(const Poly &half) const;
  Real scale() const;

  Emitter &emit;
  Lines lines;
  FourierOp op;
  int sign;
  bool isReal;
  Poly length;
  /// How many slots lie between two real numbers: one in pairs, or else two.
  Poly spacing;
  Poly points;
  Bundle bundle;
  Table turns;
};

} // namespace

static Poly pointsOf(Emitter &emit, const Poly &length, const Poly &spacing) {
  Poly points = emit.space.divide(length * spacing, 2).first;
  return spacing.constant() ? points
                            : emit.bind(emit.index(points), length + 1);
}

FourierBuilder::FourierBuilder(const Kernel &kernel)
    : emit(kernel.emit), lines(kernel), op(cast<FourierOp>(lines.op)),
      sign(op.getInverse() ? 1 : -1),
      isReal(op.getInput().getType().getRank() != op.getType().getRank()),
      length(sign < 0 ? lines.inputLength : lines.resultLength),
      spacing(isReal ? 1 + emit.space.divide(length, 2).second : 2),
      points(pointsOf(emit, length, spacing)),
      bundle(kernel, lines, 2 * Transform::roomFor(points) + 2),
      turns(emit, bundle.element, isReal ? points : 0) {}

void FourierBuilder::clearImaginary(const Poly &half, const Poly &point) const {
  bundle.store(loadPoint(bundle, half, 0).re.like(0), half, 2 * point + 1);
}

/// Leads from the transform of real numbers in pairs to twice that of the
/// numbers themselves, or back.
void FourierBuilder::untangle(const Poly &half) const {
  emit.loop(emit.space.divide(points, 2).first + 1, [&](const Poly &k) {
    Complex a = loadPoint(bundle, half, k),
            b = loadPoint(bundle, half, points - k).conjugate();
    Complex even = a + b,
            odd = ((a - b) * turns.at(k, bundle.lanes)).quarterTurned(sign);
    storePoint(even + odd, bundle, half, k);
    storePoint((even - odd).conjugate(), bundle, half, points - k);
  });
}

/// Makes `points` complex numbers of what has been read.
void FourierBuilder::prepareReal() const {
  if (sign < 0)
    return emit.when(emit.isAtMost(2, spacing), [&] {
      emit.loop(points, [&](const Poly &k) { clearImaginary(0, k); });
    });
  clearImaginary(0, 0);
  auto inPairs = [&] {
    clearImaginary(0, points);
    untangle(0);
  };
  emit.when(emit.isAtMost(spacing, 1), inPairs, [&] {
    emit.loop({1, emit.ceilDiv(points, 2)}, [&](const Poly &k) {
      storePoint(loadPoint(bundle, 0, k).conjugate(), bundle, 0, points - k);
    });
  });
}

void FourierBuilder::finishReal(const Poly &half) const {
  emit.when(emit.isAtMost(spacing, 1), [&] {
    storePoint(loadPoint(bundle, half, 0), bundle, half, points);
    untangle(half);
    clearImaginary(half, points);
  });
  // The sign of a zero there decides between the phases pi and -pi.
  clearImaginary(half, 0);
}

Real FourierBuilder::scale() const {
  uint64_t norm = FourierOp(op).getNorm();
  Real divisor = asReal(emit, norm == 0 ? 1 : length);
  return (asReal(emit, sign < 0 ? spacing : 2) * 0.5 /
          (norm == 1 ? divisor.apply<math::SqrtOp>() : divisor))
      .as(bundle.element);
}

void FourierBuilder::build() {
  Poly frequencies = isReal ? emit.space.divide(length, 2).first + 1 : length;
  lines.require(1, 1, length, "a transform needs at least one number");
  lines.require(sign < 0 ? lines.resultLength : lines.inputLength, frequencies,
                frequencies,
                "the frequencies do not fit the length of the transform");
  if (isReal)
    turns.setRoots(emit.space.divide(points, 2).first + 1, length, sign);
  Transform transform(bundle, points, sign);
  Real factor = scale();
  bundle.shareOut([&] {
    bundle.read(sign < 0 ? spacing : 2);
    if (isReal)
      prepareReal();
    Poly half = transform.run();
    if (isReal && sign < 0)
      finishReal(half);
    bundle.write(half, sign < 0 ? 2 : spacing, [&](Value part) -> Value {
      return Real(emit.builder, part) * factor;
    });
  });
}

const Descriptor compiler::fourierKernel = describeLines<FourierOp>(
    [](const Kernel &kernel) { FourierBuilder(kernel).build(); });
