#include "Kernels/Blocks.h"

using namespace mlir;
using namespace upraise::compiler;

Patch Patch::through(AffineMap map, IndexSpace &space) const {
  auto image = [&](ArrayRef<Poly> point, int64_t shift) {
    Indices loops = llvm::map_to_vector<0>(
        point, [&](const Poly &each) { return Index{each - shift}; });
    return llvm::map_to_vector<4>(*space.apply(map, loops, 1),
                                  [&](auto &at) { return at.base + shift; });
  };
  return {image(first, 0), image(counts, 1)};
}

int64_t upraise::compiler::evenStretch(int64_t extent, int64_t limit) {
  limit = std::max<int64_t>(limit, 1);
  if (extent <= limit + limit / 8)
    return extent;
  int64_t even =
      llvm::divideCeilSigned(extent, llvm::divideCeilSigned(extent, limit));
  for (int64_t size = limit + limit / 8; 4 * size >= 3 * even; --size)
    if (extent % size == 0)
      return size;
  return even;
}

/// Emitter::typical has only a loose bound for a quotient.
static int64_t usualValue(const Emitter &emit, const Poly &extent) {
  auto valueOf = [&](unsigned id) -> Poly {
    if (id < maxSymbols)
      return emit.symbols.typical(Poly::variable(id));
    const IndexSpace::Variable &variable = emit.space.variable(id);
    if (variable.kind != IndexSpace::Variable::Kind::Quotient)
      return emit.typical(variable.highest);
    return usualValue(emit, variable.dividend) /
           usualValue(emit, variable.divisor);
  };
  return std::max<int64_t>(extent.substitute(valueOf).constantTerm(), 1);
}

Blocks::Blocks(Emitter &emit, Sizes loops, int64_t wanted, size_t firstCut)
    : emit(emit), extents(std::move(loops)), most(extents.size(), 1),
      stretches(most), numbers(extents) {
  wanted = std::max<int64_t>(wanted, 1);
  // What the inner loops leave of `wanted`, in this call and in a typical one.
  Poly room = wanted;
  int64_t usualRoom = wanted;
  for (size_t i = extents.size(); i-- > firstCut;) {
    const Poly &extent = extents[i];
    int64_t usual = usualValue(emit, extent);
    if (room.constant() && extent.constant()) {
      most[i] = stretches[i] = evenStretch(usual, usualRoom);
      numbers[i] = emit.ceilDiv(extent, stretches[i]);
    } else {
      // Buffers have room for a call of twice the typical size, or half of it.
      int64_t limit = room.constant().value_or(2 * usualRoom);
      if (i > firstCut || extent.constant())
        limit = std::min(limit, extent.constant().value_or(
                                    std::max<int64_t>(2 * usual, 16)));
      most[i] = limit;
      numbers[i] = emit.ceilDiv(extent, emit.min(room, limit));
      stretches[i] =
          emit.min(emit.ceilDiv(extent, emit.max(numbers[i], 1)), limit);
    }
    usualRoom /= usual;
    if (usualRoom < 2)
      break;
    room = emit.space.divide(room, stretches[i]).first;
  }
  mostInAll = product(most).constantTerm();
  if (stretches != most)
    mostInAll = std::min(mostInAll, wanted);
}

Patch Blocks::at(const Poly &block) const {
  Patch patch{{}, stretches};
  for (auto [i, index] :
       llvm::enumerate(emit.space.delinearize(block, numbers))) {
    patch.first.push_back(index.base * stretches[i]);
    if (numbers[i] * stretches[i] != extents[i])
      patch.counts[i] = emit.min(extents[i] - patch.first[i], stretches[i]);
  }
  return patch;
}

SmallVector<int64_t, 2> Blocks::cases() const {
  if (stretches != most)
    return {};
  Poly last = 1;
  for (auto [extent, stretch, number] : llvm::zip(extents, stretches, numbers))
    last *= extent - (number - 1) * stretch;
  return {mostInAll, *last.constant()};
}
