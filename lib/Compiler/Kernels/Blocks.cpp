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

Blocks::Blocks(Emitter &emit, Sizes loops, int64_t wanted, size_t firstCut)
    : emit(emit), extents(std::move(loops)), most(extents), numbers(extents),
      cut(extents.size()) {
  if (firstCut == extents.size()) {
    most.assign(extents.size(), 1);
    return;
  }
  for (--cut; cut > firstCut; --cut) {
    int64_t whole = extents[cut].constant().value_or(wanted + 1);
    if (whole > wanted)
      break;
    wanted /= whole;
    numbers[cut] = 1;
  }
  std::fill_n(most.begin(), cut, 1);
  if (std::optional<int64_t> extent = extents[cut].constant()) {
    most[cut] = stretch = evenStretch(*extent, wanted);
    numbers[cut] = emit.ceilDiv(*extent, stretch);
    return;
  }
  most[cut] = std::max<int64_t>(wanted, 1);
  numbers[cut] = emit.ceilDiv(extents[cut], most[cut]);
  stretch = emit.min(emit.ceilDiv(extents[cut], emit.max(numbers[cut], 1)),
                     most[cut]);
}

Patch Blocks::at(const Poly &block) const {
  Patch patch{{}, most};
  for (const Index &index : emit.space.delinearize(block, numbers))
    patch.first.push_back(index.base);
  if (cut == extents.size())
    return patch;
  patch.first[cut] *= stretch;
  if (numbers[cut] * stretch != extents[cut])
    patch.counts[cut] = emit.min(extents[cut] - patch.first[cut], stretch);
  return patch;
}

SmallVector<int64_t, 2> Blocks::cases() const {
  if (cut == extents.size())
    return {1};
  if (!extents[cut].constant())
    return {};
  Sizes last = most;
  last[cut] = extents[cut] - (numbers[cut] - 1) * stretch;
  return {*product(most).constant(), *product(last).constant()};
}
