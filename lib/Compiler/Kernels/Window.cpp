// The kernel for depthwise convolutions and pools. Vectors run along the
// channels, and a few neighbouring outputs share the inputs that they load.

#include "IR/Cpu.h"
#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Factors.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// A block of the image that stays near the first cache.
constexpr int64_t stagedBytes = 48 << 10;

namespace {

class WindowBuilder {
public:
  explicit WindowBuilder(const Kernel &kernel);
  void build();

private:
  Patch loopsOf(const Patch &block, const Poly &firstChannel,
                const Poly &channels) const;
  void buildSlice(const Patch &block, const Lanes &channels);
  void buildOutputs(int64_t count, int64_t lanes);
  Values reduceOver(ArrayRef<unsigned> sums, int64_t lanes, ValueRange totals);

  const Kernel &kernel;
  Emitter &emit;
  Reduction roles;
  /// The innermost axis of the image.
  Reduction::Slide inner;
  /// The other parallel loops but the channel, and then that of `inner`.
  Loops outputs;
  /// The channels in a register, and those that are staged at a time: at least
  /// a cache line.
  int64_t width, slice;
  std::optional<Blocks> blocks;
  Memory memory;
  /// Where the code being written is.
  Indices loops;
};

} // namespace

/// A pool of narrow integers fills its registers with them.
static int64_t lanesFor(const Reduction &roles, const Target &target) {
  Type type = roles.sumType();
  if (type.isFloat() || !roles.packedOperands().empty())
    return target.lanes;
  return target.lanes * std::max<int64_t>(1, 4 / elementBytes(type));
}

WindowBuilder::WindowBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), roles(Reduction::in(kernel.group)),
      inner(roles.slides().back()), outputs(roles.batches),
      width(lanesFor(roles, kernel.target)),
      slice(std::max<int64_t>(16, width)), memory(kernel.inputs),
      loops(roles.extents.size()) {
  outputs.append(roles.rows);
  llvm::erase(outputs, inner.row);
  outputs.push_back(inner.row);
  llvm::erase(roles.sums, inner.sum);

  Value image = roles.lhs().get();
  int64_t bytes = slice * elementBytes(getElementTypeOrSelf(image));
  for (const Reduction::Slide &slide : roles.slides())
    bytes *= slide.stride;
  blocks.emplace(emit, roles.extentsOf(outputs), stagedBytes / bytes);

  Layout layout = Layout::rowMajor(sizesOf(image).size());
  std::stable_partition(layout.order.begin(), layout.order.end(), [&](auto i) {
    return !roles.map(roles.lhs()).getResult(i).isFunctionOfDim(roles.column);
  });
  Patch largest = loopsOf({Sizes(outputs.size()), blocks->largest()}, 0, slice);
  memory[image] = emit.scratch(
      getElementTypeOrSelf(image),
      largest.through(roles.map(roles.lhs()), emit.space).counts, layout);
}

Patch WindowBuilder::loopsOf(const Patch &block, const Poly &firstChannel,
                             const Poly &channels) const {
  Patch all{Sizes(roles.extents.size()), roles.extents};
  for (auto [loop, first, count] :
       llvm::zip(outputs, block.first, block.counts)) {
    all.first[loop] = first;
    all.counts[loop] = count;
  }
  all.first[roles.column] = firstChannel;
  all.counts[roles.column] = channels;
  return all;
}

Values WindowBuilder::reduceOver(ArrayRef<unsigned> sums, int64_t lanes,
                                 ValueRange totals) {
  if (!sums.empty())
    return emit.loop({0, roles.extents[sums[0]]}, totals,
                     [&](const Poly &i, ValueRange sofar) {
                       loops[sums[0]] = {i};
                       return reduceOver(sums.drop_front(), lanes, sofar);
                     });
  auto addTaps = [&](const Poly &first, int64_t taps, Values sofar) {
    // In the order of the inputs, so that each leaves its register early.
    SmallVector<std::tuple<int64_t, int64_t, int64_t>> work;
    for (int64_t output = 0; output < int64_t(sofar.size()); ++output)
      for (int64_t tap = 0; tap < taps; ++tap)
        work.emplace_back(output * inner.stride + tap * inner.dilation, output,
                          tap);
    llvm::sort(work);
    Evaluator evaluator(emit, memory);
    for (auto [input, output, tap] : work) {
      Indices at = loops;
      at[inner.row].base += output;
      at[inner.sum] = {first + tap};
      sofar[output] = evaluator.iteration(roles.op, at, sofar[output], lanes);
    }
    return sofar;
  };
  constexpr int64_t maxTaps = 7;
  const Poly &taps = roles.extents[inner.sum];
  if (taps.constant().value_or(maxTaps + 1) <= maxTaps)
    return addTaps(0, *taps.constant(), totals);
  return emit.loop({0, taps}, totals, [&](const Poly &tap, ValueRange sofar) {
    return addTaps(tap, 1, sofar);
  });
}

void WindowBuilder::buildOutputs(int64_t count, int64_t lanes) {
  SmallVector<Indices> places;
  Values totals;
  Evaluator evaluator = kernel.evaluator();
  for (int64_t output = 0; output < count; ++output) {
    Indices at = loops;
    at[inner.row].base += output;
    places.push_back(*emit.space.apply(roles.map(roles.init()), at, lanes));
    totals.push_back(emit.spread(
        evaluator.element(roles.init().get(), places.back(), lanes), lanes));
  }
  totals = reduceOver(roles.sums, lanes, totals);
  for (auto [at, total] : llvm::zip(places, totals))
    kernel.finish(at, lanes, total);
}

void WindowBuilder::buildSlice(const Patch &block, const Lanes &channels) {
  Patch box = loopsOf(block, channels.index.base, channels.count)
                  .through(roles.map(roles.lhs()), emit.space);
  StoredTensor &staged = memory[roles.lhs().get()];
  staged.origin = box.first;
  kernel.stage(staged, box.counts, roles.lhs().get());

  ArrayRef<Poly> lines = ArrayRef(block.counts).drop_back();
  const Poly &length = block.counts.back();
  int64_t together =
      evenStretch(length.constant().value_or(std::max<int64_t>(
                      emit.typical(roles.extents[inner.row]), 4)),
                  7);
  emit.loop(product(lines), [&](const Poly &line) {
    for (auto [loop, first, index] :
         llvm::zip(outputs, block.first, emit.space.delinearize(line, lines)))
      loops[loop] = {first + index.base};
    emit.runs(length, together, [&](const Lanes &run) {
      loops[inner.row] = {block.first.back() + run.index.base};
      emit.runs(channels.count, width, [&](const Lanes &vector) {
        loops[roles.column] = Index{channels.index.base} + vector.index;
        buildOutputs(run.count, vector.count);
      });
    });
  });
}

void WindowBuilder::build() {
  const Poly &channels = roles.extents[roles.column];
  emit.shareOut(blocks->count(), emit.ceilDiv(channels, slice),
                [&](const Poly &number, const Interval &slices) {
                  Patch block = blocks->at(number);
                  emit.runs(channels, slice, slices,
                            [&](const Lanes &run) { buildSlice(block, run); });
                });
}

static bool fitsWindow(upraise::up::GroupOp group) {
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  return roles && roles->isWindow();
}

const Descriptor upraise::compiler::windowKernel = {
    fitsWindow,
    [](const Kernel &kernel) { WindowBuilder(kernel).build(); },
    columnDimension,
    /*numStaged=*/1,
    [](up::GroupOp group, OpOperand &operand, const Symbols &) {
      return Packing{
          inPanels(Reduction::in(group), operand, targetOf(group).lanes)};
    },
    /*decodes=*/true};
