#include "Kernels/Table.h"
#include "Kernels/Integer.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise::compiler;

constexpr int64_t longestRun = 256, lanesAtOnce = 8;

Table::Table(Emitter &emit, Type element, const Poly &room)
    : emit(emit), parts(emit.scratch(element, {2, room + longestRun})) {}

Complex Table::at(const Lanes &run) const {
  return {{emit.builder, emit.load(parts, {{0}, run.index}, run.count)},
          {emit.builder, emit.load(parts, {{1}, run.index}, run.count)}};
}

Complex Table::at(const Poly &position, int64_t lanes) const {
  Complex z = at(Lanes::from(position, 1));
  return {{emit.builder, emit.spread(z.re, lanes)},
          {emit.builder, emit.spread(z.im, lanes)}};
}

void Table::set(const Lanes &run, const Complex &z) const {
  emit.store(z.re.as(parts.element), parts, {{0}, run.index}, run.count);
  emit.store(z.im.as(parts.element), parts, {{1}, run.index}, run.count);
}

/// Each is the product of two roots in f64: the first of its run, and one of
/// the first run. So only about 2 sqrt(count) of them take a sine.
void Table::setRoots(const Poly &count, const Poly &n, int sign) const {
  auto rootAt = [&](const Poly &power) {
    Real turns = asReal(emit, power) / asReal(emit, n);
    Real angle = (turns - turns.apply<math::RoundEvenOp>()) *
                 (sign * 2 * llvm::numbers::pi);
    return Complex{angle.apply<math::CosOp>(), angle.apply<math::SinOp>()};
  };
  int64_t run = std::clamp<int64_t>(
      int64_t(1) << llvm::Log2_64_Ceil(emit.typical(count)) / 2,
      count.constant() ? lanesAtOnce : 32, longestRun);
  Table first(emit, emit.builder.getF64Type(), 0);
  emit.loop(run,
            [&](const Poly &k) { first.set(Lanes::from(k, 1), rootAt(k)); });
  emit.loop(emit.ceilDiv(count, run), [&](const Poly &i) {
    Complex start = rootAt(i * run);
    emit.runs(run, lanesAtOnce, [&](const Lanes &some) {
      set({Index{i * run} + some.index, some.count}, first.at(some) * start);
    });
  });
}
