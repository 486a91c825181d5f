#include "Kernels/Routes.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Fetching a matrix takes about as long as multiplying so many rows by it.
constexpr int64_t costOfMatrix = 8;

Poly Routes::read(const StoredTensor &list, const Poly &at,
                  const Poly &extent) const {
  return emit.bind(emit.load(list, Index{at}, 1), extent);
}

void Routes::write(const StoredTensor &list, const Poly &at,
                   const Poly &value) const {
  emit.store(emit.index(value), list, Index{at}, 1);
}

Poly Routes::costOf(const Poly &count) const {
  return count + emit.min(count, 1) * costOfMatrix;
}

Routes::Routes(const Kernel &kernel, const Gate &gate)
    : emit(kernel.emit), numRows(sizesOf(gate.begin->get())[0]),
      numKeys(loopSizes(gate.op)[gate.loop]) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Type index = builder.getIndexType();
  counts = emit.scratch(index, {numKeys});
  order = emit.scratch(index, {numRows});
  StoredTensor keys = emit.scratch(index, {numRows}),
               places = emit.scratch(index, {numKeys});

  emit.loop(numKeys, [&](const Poly &key) { write(counts, key, 0); });
  emit.loop(numRows, [&](const Poly &row) {
    Value given = arith::IndexCastOp::create(
        builder, index,
        kernel.evaluator().element(gate.begin->get(), Index{row}, 1));
    // What computes the keys checks them, and this only keeps to the memory.
    Poly key = emit.bind(
        arith::MinUIOp::create(builder, given, emit.index(numKeys - 1)),
        numKeys);
    write(keys, row, key);
    write(counts, key, read(counts, key, numRows) + 1);
  });
  Poly mostCost = numRows * (costOfMatrix + 1) + 1;
  Values zeros(2, emit.index(0));
  auto place = [&](const Poly &key, ValueRange sofar) -> Values {
    Poly first = emit.bind(sofar[0], numRows + 1),
         count = read(counts, key, numRows + 1);
    write(places, key, first);
    return {emit.index(first + count),
            emit.index(emit.bind(sofar[1], mostCost) + costOf(count))};
  };
  totalCost = emit.bind(emit.loop({0, numKeys}, zeros, place)[1], mostCost);
  emit.loop(numRows, [&](const Poly &row) {
    Poly key = read(keys, row, numKeys), next = read(places, key, numRows);
    write(order, next, row);
    write(places, key, next + 1);
  });
}

Poly Routes::rowAt(const Poly &place) const {
  return read(order, place, numRows);
}

void Routes::shareOut(
    const Poly &panels, const Poly &most,
    function_ref<void(const Patch &, const Interval &)> body) const {
  auto visitKeys = [&](const Poly &, const Interval &share) {
    auto visit = [&](const Poly &key, ValueRange sofar) -> Values {
      Poly first = emit.bind(sofar[0], numRows + 1),
           before = emit.bind(sofar[1], totalCost + 1),
           count = read(counts, key, numRows + 1);
      Poly cost = emit.bind(emit.index(costOf(count)), totalCost + 1);
      // A panel goes to the thread in whose share it starts.
      auto panelFrom = [&](const Poly &task) {
        return emit.min(emit.ceilDiv(emit.max(task - before * panels, 0), cost),
                        panels);
      };
      emit.when(emit.isAtMost(1, count), [&] {
        Interval own{panelFrom(share.begin), panelFrom(share.end)};
        emit.when(emit.isAtMost(own.begin + 1, own.end), [&] {
          emit.loop(emit.ceilDiv(count, most), [&](const Poly &i) {
            Poly rows = emit.bind(emit.index(emit.min(count - i * most, most)),
                                  most + 1);
            Poly start = emit.bind(emit.index(first + i * most), numRows);
            body({{key, start}, {1, rows}}, own);
          });
        });
      });
      return {emit.index(first + count), emit.index(before + cost)};
    };
    emit.loop({0, numKeys}, Values(2, emit.index(0)), visit);
  };
  emit.shareOut(1, totalCost * panels, visitKeys);
}
