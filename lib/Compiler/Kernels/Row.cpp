#include "Kernels/Row.h"
#include "Kernels/Integer.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;
using Predicate = arith::CmpFPredicate;

constexpr double infinity = std::numeric_limits<double>::infinity();

Row::Row(Emitter &emit, const StoredTensor &memory, Indices outer, Poly length)
    : emit(emit), memory(memory), outer(std::move(outer)),
      length(std::move(length)),
      width(rowSlack * 4 / elementBytes(memory.element) /
            (emit.typical(this->length) >= 256 ? 1 : 2)),
      vectors(emit.ceilDiv(this->length, width)) {}

Indices Row::at(const Poly &position) const {
  Indices indices = outer;
  indices.push_back({position, 1});
  return indices;
}

Real Row::constant(double value) {
  return {emit.builder,
          arith::ConstantOp::create(
              emit.builder, emit.builder.getFloatAttr(memory.element, value))};
}

void Row::pad(const Real &value) {
  if (vectors * width != length)
    emit.store(value, memory, at(length), width);
}

Real Row::sum(Type type,
              function_ref<Real(const Real &, const Indices &)> term) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Value zero = emit.spread(constant(0).as(type), width);
  auto add = [&](Value a, Value b) -> Value { return Real(builder, a) + b; };
  auto sumOf = [&](const Interval &range) {
    return emit.loop(range, zero, [&](const Poly &i, ValueRange sofar) {
      Indices place = at(i * width);
      Real x(builder, emit.load(memory, place, width));
      return Values{add(term(x, place), sofar[0])};
    })[0];
  };
  // A long sum is added up in parts, each from zero, or it would lose digits.
  constexpr int64_t part = 256;
  Value total =
      emit.space.isNonNegative(part - vectors)
          ? sumOf({0, vectors})
          : emit.loop({0, emit.ceilDiv(vectors, part)}, zero,
                      [&](const Poly &i, ValueRange sofar) {
                        Poly end = emit.min((i + 1) * part, vectors);
                        return Values{add(sumOf({i * part, end}), sofar[0])};
                      })[0];
  return {builder, acrossLanes(builder, total, add)};
}

Real Row::wideMean(function_ref<Real(const Real &)> term) {
  Type f64 = emit.builder.getF64Type();
  Real total =
      sum(f64, [&](const Real &x, const Indices &) { return term(x.as(f64)); });
  return total / asReal(emit, length);
}

Real Row::mean() {
  pad(constant(0));
  return wideMean([](const Real &x) { return x; });
}

Real Row::spreadAround(const Real &centre) {
  pad(centre);
  return wideMean([&](const Real &x) {
    Real difference = x - centre;
    return difference * difference;
  });
}

Row::Exponentials Row::exponentiate(bool allowsEmpty, bool keeps) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Real lowest = constant(-infinity);
  pad(lowest);
  // This passes over a NaN, which reaches all results through the total.
  auto larger = [&](Value a, Value b) -> Value {
    return Real(builder, a).atLeast({builder, b});
  };
  Value peaks =
      emit.loop({0, vectors}, emit.spread(lowest, width),
                [&](const Poly &i, ValueRange sofar) {
                  return Values{larger(
                      sofar[0], emit.load(memory, at(i * width), width))};
                })[0];
  Real shift(builder, acrossLanes(builder, peaks, larger));
  if (allowsEmpty)
    shift = shift.select(Predicate::OEQ, lowest, constant(0), shift);

  Real total = sum(memory.element, [&](const Real &x, const Indices &place) {
    Real term = ((x - shift) * llvm::numbers::log2e).exp2OfNegative();
    if (keeps)
      emit.store(term, memory, place, width);
    return term;
  });
  return {shift, total};
}

Real Row::scaleFor(const Real &total) {
  Real zero = total.like(0);
  return total.select(Predicate::OEQ, zero, zero, total.like(1) / total);
}
