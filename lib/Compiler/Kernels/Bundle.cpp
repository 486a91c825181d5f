#include "Kernels/Bundle.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

Bundle::Bundle(const Kernel &kernel, const Lines &lines, const Poly &slots)
    : lanes(
          kernel.target.lanesOf(getElementTypeOrSelf(lines.op->getResult(0)))),
      emit(kernel.emit), lines(lines), inner(lines.counts),
      outer(inner.size(), 1) {
  // The rows of `inRow` are rounded up and padded, for each of two parts.
  room = emit.scratch(getElementTypeOrSelf(lines.op->getResult(0)),
                      {2, (slots + 4 * lanes) * lanes});
  int best = 0;
  for (unsigned i = 0; i < inner.size(); ++i) {
    if (emit.typical(inner[i]) < lanes)
      continue;
    bool reads = lines.readsAlong(i, lanes),
         writes = lines.writesAlong(i, lanes);
    if (int score = 2 * reads + writes; score > 0 && score >= best)
      std::tie(best, across, readsAcross, writesAcross) =
          std::tuple(score, i, reads, writes);
  }
  if (across) {
    std::swap(inner, outer);
    std::swap(inner[*across], outer[*across]);
  }
}

Value Bundle::load(const Poly &half, const Poly &slot) const {
  return emit.load(room, {{half}, {slot * lanes, 1}}, lanes);
}

void Bundle::store(Value value, const Poly &half, const Poly &slot) const {
  emit.store(value, room, {{half}, {slot * lanes, 1}}, lanes);
}

void Bundle::shareOut(function_ref<void()> body) {
  emit.shareOut(product(outer), emit.ceilDiv(product(inner), lanes),
                [&](const Poly &number, const Interval &share) {
                  start = emit.space.delinearize(number, outer);
                  emit.loop(share, [&](const Poly &i) {
                    first = i * lanes;
                    body();
                  });
                });
}

Value Bundle::isFull() const {
  bool isAlwaysFull = product(inner).content() % lanes == 0;
  return emit.isAtMost(isAlwaysFull ? 0 : first + lanes, product(inner));
}

Indices Bundle::allLines() const {
  Indices all = start;
  all[*across] = {first, 1};
  return all;
}

/// Lanes beyond the last line repeat that.
Indices Bundle::lineOf(const Poly &lane) const {
  Indices line =
      emit.space.delinearize(emit.min(first + lane, product(inner) - 1), inner);
  for (auto [index, more] : llvm::zip(line, start))
    index = index + more;
  return line;
}

Indices Bundle::inRow(const Poly &half, const Poly &length, const Poly &row,
                      const Index &position) const {
  // Rows that are a power of two apart would compete for the cache.
  Poly distance = (emit.ceilDiv(length, lanes) + 1) * lanes;
  return {{half}, Index{row * distance} + position};
}

/// Each round swaps one bit of the vector's number with that of the lane's.
Values Bundle::transposed(Values vectors) const {
  for (int64_t bit = 1; bit < lanes; bit *= 2) {
    Values next;
    for (int64_t i = 0; i < lanes; ++i) {
      auto sourceOf = [&](int64_t lane) {
        return (lane & bit ? lanes : 0) + (lane & ~bit) + (i & bit);
      };
      next.push_back(vector::ShuffleOp::create(
          emit.builder, vectors[i & ~bit], vectors[i | bit],
          llvm::map_to_vector(llvm::seq(lanes), sourceOf)));
    }
    vectors = next;
  }
  return vectors;
}

void Bundle::read(int64_t spacing) const {
  const Poly &length = lines.inputLength;
  auto sideBySide = [&] {
    emit.loop(length, [&](const Poly &i) {
      for (auto [part, value] :
           llvm::enumerate(lines.read(lines.at(allLines(), {i}), lanes)))
        store(value, 0, i * spacing + int64_t(part));
    });
  };
  auto oneByOne = [&] {
    emit.loop(lanes, [&](const Poly &lane) {
      Indices line = lineOf(lane);
      emit.runs(length, lanes, [&](const Lanes &run) {
        for (auto [part, value] :
             llvm::enumerate(lines.read(lines.at(line, run.index), run.count)))
          emit.store(value, room,
                     inRow(1, length, lane + lanes * int64_t(part), run.index),
                     run.count);
      });
    });
    emit.loop(emit.ceilDiv(length, lanes), [&](const Poly &block) {
      emit.loop(partsOf(lines.op->getOperand(0)), [&](const Poly &part) {
        Values rows;
        for (int64_t lane = 0; lane < lanes; ++lane)
          rows.push_back(emit.load(
              room, inRow(1, length, part * lanes + lane, {block * lanes, 1}),
              lanes));
        for (auto [i, value] : llvm::enumerate(transposed(rows)))
          store(value, 0, (block * lanes + int64_t(i)) * spacing + part);
      });
    });
  };
  emit.when(readsAcross ? isFull() : emit.isAtMost(1, 0), sideBySide, oneByOne);
}

void Bundle::write(const Poly &half, int64_t spacing,
                   function_ref<Value(Value)> finish) const {
  const Poly &length = lines.resultLength;
  int64_t parts = partsOf(lines.op->getResult(0));
  auto writeParts = [&](const Indices &at, int64_t count,
                        function_ref<Value(int64_t)> partOf) {
    lines.write(at, count,
                llvm::map_to_vector(llvm::seq(parts), [&](int64_t part) {
                  return finish(partOf(part));
                }));
  };
  auto sideBySide = [&] {
    emit.loop(length, [&](const Poly &i) {
      writeParts(lines.at(allLines(), {i}), lanes,
                 [&](int64_t part) { return load(half, i * spacing + part); });
    });
  };
  auto oneByOne = [&] {
    emit.loop(emit.ceilDiv(length, lanes), [&](const Poly &block) {
      emit.loop(parts, [&](const Poly &part) {
        Values slots;
        for (int64_t i = 0; i < lanes; ++i)
          slots.push_back(load(half, (block * lanes + i) * spacing + part));
        for (auto [lane, value] : llvm::enumerate(transposed(slots)))
          emit.store(value, room,
                     inRow(1 - half, length, part * lanes + int64_t(lane),
                           {block * lanes, 1}),
                     lanes);
      });
    });
    emit.loop(emit.min(product(inner) - first, lanes), [&](const Poly &lane) {
      Indices line = lineOf(lane);
      emit.runs(length, lanes, [&](const Lanes &run) {
        writeParts(lines.at(line, run.index), run.count, [&](int64_t part) {
          return emit.load(
              room, inRow(1 - half, length, lane + part * lanes, run.index),
              run.count);
        });
      });
    });
  };
  emit.when(writesAcross ? isFull() : emit.isAtMost(1, 0), sideBySide,
            oneByOne);
}
