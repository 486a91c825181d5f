#include "Kernels/Bundle.h"
#include "Kernels/Transpose.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// So many square blocks wait in the first cache to be transposed.
constexpr int64_t blocksAtOnce = 8;

static int64_t lanesFor(const Poly &count, int64_t most) {
  return int64_t(llvm::bit_ceil<uint64_t>(
      std::min(count.constant().value_or(most), most)));
}

Bundle::Bundle(const Kernel &kernel, const Lines &lines, const Poly &slots)
    : emit(kernel.emit), element(getElementTypeOrSelf(lines.op->getResult(0))),
      lanes(lanesFor(product(lines.counts), kernel.target.lanesOf(element))),
      lines(lines), inner(lines.counts), outer(inner.size(), 1) {
  // Whole blocks are transposed, of up to two parts.
  room = emit.scratch(element, {2, (slots + 2 * lanes) * lanes});
  rows = emit.scratch(element, {2, lanes, blocksAtOnce * lanes});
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

void Bundle::forPieces(const Poly &length,
                       function_ref<void(const Interval &)> body) const {
  Poly blocks = emit.ceilDiv(length, lanes);
  emit.loop(emit.ceilDiv(blocks, blocksAtOnce), [&](const Poly &i) {
    Poly begin = i * blocksAtOnce, end = begin + blocksAtOnce;
    body({begin,
          blocks.content() % blocksAtOnce == 0 ? end : emit.min(end, blocks)});
  });
}

Indices Bundle::inRow(const Interval &piece, const Poly &part, const Poly &lane,
                      const Index &position) const {
  return {{part}, {lane}, position + Index{piece.begin * -lanes}};
}

void Bundle::read(const Poly &spacing) const {
  const Poly &length = lines.inputLength;
  auto sideBySide = [&] {
    emit.loop(length, [&](const Poly &i) {
      for (auto [part, value] :
           llvm::enumerate(lines.read(lines.at(allLines(), {i}), lanes)))
        store(value, 0, i * spacing + int64_t(part));
    });
  };
  auto readPiece = [&](const Interval &piece) {
    emit.loop(lanes, [&](const Poly &lane) {
      Indices line = lineOf(lane);
      emit.runs(length, lanes, piece, [&](const Lanes &run) {
        for (auto [part, value] :
             llvm::enumerate(lines.read(lines.at(line, run.index), run.count)))
          emit.store(value, rows, inRow(piece, int64_t(part), lane, run.index),
                     run.count);
      });
    });
    emit.loop(piece, [&](const Poly &block) {
      emit.loop(partsOf(lines.op->getOperand(0)), [&](const Poly &part) {
        Values square;
        for (int64_t lane = 0; lane < lanes; ++lane)
          square.push_back(emit.load(
              rows, inRow(piece, part, lane, {block * lanes, 1}), lanes));
        for (auto [i, value] :
             llvm::enumerate(transposed(emit.builder, square)))
          store(value, 0, (block * lanes + int64_t(i)) * spacing + part);
      });
    });
  };
  emit.when(readsAcross ? isFull() : emit.isAtMost(1, 0), sideBySide,
            [&] { forPieces(length, readPiece); });
}

void Bundle::write(const Poly &half, const Poly &spacing,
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
  auto writePiece = [&](const Interval &piece) {
    emit.loop(piece, [&](const Poly &block) {
      emit.loop(parts, [&](const Poly &part) {
        Values square;
        for (int64_t i = 0; i < lanes; ++i)
          square.push_back(load(half, (block * lanes + i) * spacing + part));
        for (auto [lane, value] :
             llvm::enumerate(transposed(emit.builder, square)))
          emit.store(value, rows,
                     inRow(piece, part, int64_t(lane), {block * lanes, 1}),
                     lanes);
      });
    });
    emit.loop(emit.min(product(inner) - first, lanes), [&](const Poly &lane) {
      Indices line = lineOf(lane);
      emit.runs(length, lanes, piece, [&](const Lanes &run) {
        writeParts(lines.at(line, run.index), run.count, [&](int64_t part) {
          return emit.load(rows, inRow(piece, part, lane, run.index),
                           run.count);
        });
      });
    });
  };
  emit.when(writesAcross ? isFull() : emit.isAtMost(1, 0), sideBySide,
            [&] { forPieces(length, writePiece); });
}
