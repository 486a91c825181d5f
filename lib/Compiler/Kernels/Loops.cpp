// Vector loops over a tensor in the order of its memory: the general kernel,
// and the copies that other kernels stage.

#include "Kernels/Descriptor.h"
#include "Kernels/Factors.h"
#include "Kernels/Transpose.h"
#include "Kernels/Words.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

namespace {

class Filler {
public:
  Filler(const Kernel &kernel, const StoredTensor &to,
         const WordSource &source);

  /// Takes the first of `candidates` with which whole vectors are loaded.
  bool tryWidths(ArrayRef<int64_t> candidates);
  /// If the elements come in order along another dimension than they go, moves
  /// square blocks, or interleaves vectors if they go in short runs.
  bool tryTransposing();
  void build() { buildLoops(dimensions); }
  void buildShared();

  /// For reductions with one result lane.
  int64_t reductionLanes = 1;

private:
  bool gathersAlong(int64_t dimension, int64_t width);
  Value valueAt(const Indices &at, int64_t lanes);
  void buildLoops(ArrayRef<int64_t> rest, std::optional<Interval> share = {});
  void buildElements();
  void transposeBlock(int64_t side);
  bool tryInterleaving();
  void interleave();

  const Kernel &kernel;
  Emitter &emit;
  StoredTensor to;
  const Sizes &counts;
  Kernel::Elements elements;
  Sizes origin;
  /// Those with more than one index, outermost first.
  SmallVector<int64_t> dimensions;
  /// The one along which `to` is contiguous, and if blocks are moved, the
  /// other.
  std::optional<int64_t> along, across;
  bool interleaves = false;
  /// For each dimension, the lanes of a run, and those of the present one.
  SmallVector<int64_t> widths, lanes;
  Indices at;
};

} // namespace

Filler::Filler(const Kernel &kernel, const StoredTensor &to,
               const WordSource &source)
    : kernel(kernel), emit(kernel.emit), to(to.words()), counts(source.counts),
      elements(source), origin(source.first), widths(counts.size(), 1),
      lanes(widths) {
  for (const Poly &first : origin)
    at.push_back({first});
  llvm::copy_if(to.layout.order, std::back_inserter(dimensions),
                [&](int64_t dimension) { return counts[dimension] != 1; });
  if (dimensions.empty())
    return;
  along = to.layout.hasPanels() ? to.layout.panelled : dimensions.back();
  widths[*along] = to.layout.hasPanels()
                       ? std::gcd(kernel.target.lanes, to.layout.panelWidth)
                       : kernel.target.lanes;
}

Value Filler::valueAt(const Indices &indices, int64_t count) {
  Evaluator evaluator(emit, kernel.inputs, reductionLanes);
  return elements(evaluator, indices, count);
}

bool Filler::gathersAlong(int64_t dimension, int64_t width) {
  Sizes numbers = counts;
  int64_t count = std::min(width, emit.typical(counts[dimension]));
  numbers[dimension] =
      emit.max(emit.space.divide(counts[dimension], width).first, 1);
  return emit.wouldGather(numbers, [&](Indices some) {
    some[dimension] = Lanes::from(some[dimension].base * width, count).index;
    for (auto [index, first] : llvm::zip(some, origin))
      index.base += first;
    valueAt(some, count);
  });
}

bool Filler::tryWidths(ArrayRef<int64_t> candidates) {
  if (!along || to.layout.hasPanels())
    return !along || !gathersAlong(*along, widths[*along]);
  const int64_t *found = llvm::find_if(
      candidates, [&](int64_t width) { return !gathersAlong(*along, width); });
  if (found != candidates.end())
    widths[*along] = *found;
  return found != candidates.end();
}

bool Filler::tryTransposing() {
  int64_t side = std::min<int64_t>(8, widths[*along]);
  if (emit.typical(counts[*along]) < side)
    return tryInterleaving();
  for (int64_t dimension : llvm::reverse(dimensions)) {
    if (dimension == *along || emit.typical(counts[dimension]) < side ||
        gathersAlong(dimension, side))
      continue;
    across = dimension;
    widths[*along] = widths[dimension] = side;
    return true;
  }
  return false;
}

/// As for the three channels of an image.
bool Filler::tryInterleaving() {
  constexpr int64_t maxRun = 4;
  auto longer = llvm::filter_to_vector(
      to.layout.order, [&](int64_t i) { return to.sizes[i] != 1; });
  int64_t run = counts[*along].constant().value_or(maxRun + 1);
  if (to.layout.hasPanels() || run > maxRun || to.sizes[*along] != run ||
      dimensions.size() < 2 ||
      ArrayRef(longer).take_back(2) != ArrayRef(dimensions).take_back(2))
    return false;
  int64_t outer = dimensions.end()[-2];
  if (emit.typical(counts[outer]) < kernel.target.lanes ||
      gathersAlong(outer, kernel.target.lanes))
    return false;
  across = outer;
  widths[outer] = kernel.target.lanes;
  dimensions.pop_back();
  interleaves = true;
  return true;
}

void Filler::interleave() {
  int64_t run = *counts[*along].constant(), count = lanes[*across];
  Value all;
  SmallVector<int64_t> order(run * count);
  for (int64_t i = 0; i < run; ++i) {
    Indices row = at;
    row[*along].base += i;
    Value part = emit.spread(valueAt(row, count), count);
    if (count == 1) {
      emit.store(part, to, row, 1);
      continue;
    }
    all = !all ? part
               : vector::ShuffleOp::create(
                     emit.builder, all, part,
                     llvm::to_vector(llvm::seq((i + 1) * count)));
    for (int64_t lane = 0; lane < count; ++lane)
      order[lane * run + i] = i * count + lane;
  }
  if (!all)
    return;
  // The runs follow each other in memory.
  Indices start = at;
  start[*across].step = 0;
  start[*along].step = 1;
  emit.store(vector::ShuffleOp::create(emit.builder, all, all, order), to,
             start, run * count);
}

void Filler::transposeBlock(int64_t side) {
  Values vectors;
  for (int64_t i = 0; i < side; ++i) {
    Indices row = at;
    row[*along] = {at[*along].base + i};
    vectors.push_back(emit.spread(valueAt(row, side), side));
  }
  vectors = transposed(emit.builder, vectors);
  for (int64_t i = 0; i < side; ++i) {
    Indices column = at;
    column[*across] = {at[*across].base + i};
    emit.store(vectors[i], to, column, side);
  }
}

void Filler::buildElements() {
  if (interleaves)
    return interleave();
  int64_t count = along ? lanes[*along] : 1;
  if (!across)
    return emit.store(valueAt(at, count), to, at, count);
  if (count == widths[*along] && lanes[*across] == count)
    return transposeBlock(count);
  emit.loop(lanes[*across], [&](const Poly &i) {
    Indices column = at;
    column[*across] = {at[*across].base + i};
    emit.store(valueAt(column, count), to, column, count);
  });
}

/// Of the first of `rest`, only the runs `share`.
void Filler::buildLoops(ArrayRef<int64_t> rest, std::optional<Interval> share) {
  if (rest.empty())
    return buildElements();
  int64_t dimension = rest.front();
  auto body = [&](const Lanes &run) {
    at[dimension] = Index{origin[dimension]} + run.index;
    lanes[dimension] = run.count;
    buildLoops(rest.drop_front());
  };
  const Poly &count = counts[dimension];
  int64_t width = widths[dimension];
  Poly whole = emit.space.divide(count, width).first;
  bool hasLongTail = width > kernel.target.lanes && reductionLanes > 1 &&
                     !(count - whole * width).constant();
  if (!hasLongTail)
    return share ? emit.runs(count, width, *share, body)
                 : emit.runs(count, width, body);
  // Several vectors may be most of a line, so single ones go before scalars.
  Interval which = share.value_or(Interval{0, whole + 1});
  emit.loop({which.begin, emit.min(which.end, whole)},
            [&](const Poly &i) { body(Lanes::from(i * width, width)); });
  emit.when(emit.both(emit.isAtMost(which.begin, whole),
                      emit.isAtMost(whole + 1, which.end)),
            [&] {
              emit.runs(count - whole * width, kernel.target.lanes,
                        [&](const Lanes &run) {
                          body({Index{whole * width} + run.index, run.count});
                        });
            });
}

void Filler::buildShared() {
  // The outer dimensions count as one, since the first alone may be too short.
  constexpr int64_t enough = 64;
  ArrayRef<int64_t> rest = dimensions;
  Sizes outer;
  while (rest.size() > 1 && widths[rest[0]] == 1 &&
         emit.typical(product(outer) * counts[rest[0]]) < enough)
    outer.push_back(counts[rest.consume_front()]);
  Poly parts =
      rest.empty() ? 1 : emit.ceilDiv(counts[rest[0]], widths[rest[0]]);
  emit.shareOut(
      product(outer), parts, [&](const Poly &block, const Interval &share) {
        for (auto [dimension, index] :
             llvm::zip(dimensions, emit.space.delinearize(block, outer)))
          at[dimension] = index;
        buildLoops(rest, share);
      });
}

void Kernel::fill(const StoredTensor &to, const Sizes &counts,
                  Elements elements) const {
  fill(to, to.origin, counts, elements);
}

void Kernel::fill(const StoredTensor &to, const Sizes &first,
                  const Sizes &counts, Elements elements) const {
  WordSource source(emit, to, first, counts, elements);
  Filler filler(*this, to, source);
  if (!filler.tryWidths(target.lanes))
    filler.tryTransposing();
  filler.build();
}

void Kernel::stage(const StoredTensor &to, const Sizes &counts,
                   Value tensor) const {
  fill(to, counts, [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
    return evaluator.element(tensor, at, lanes);
  });
}

void Kernel::clear(const StoredTensor &tensor) const {
  Sizes count{tensor.layout.numElements(tensor.sizes)};
  Type element = tensor.words().element;
  Value zero = arith::ConstantOp::create(emit.builder,
                                         emit.builder.getZeroAttr(element));
  fill({tensor.memory, element, count, Layout::rowMajor(1)}, count,
       [&](Evaluator &, const Indices &, int64_t) { return zero; });
}

static bool reduces(upraise::up::GroupOp group) {
  return llvm::any_of(
      group.getBody()->getOps<linalg::GenericOp>(),
      [](linalg::GenericOp op) { return op.getNumReductionLoops() > 0; });
}

/// How many of the kernel's narrowest integers fit in the place of an f32.
static int64_t integersPerLane(const Kernel &kernel) {
  auto perLane = [](Type type) -> int64_t {
    return type.isInteger(8) ? 4 : type.isInteger(16) ? 2 : 1;
  };
  if (kernel.output.layout.hasWords())
    return 1;
  int64_t most = perLane(kernel.output.element);
  for (const auto &input : kernel.inputs)
    most = std::max(most, perLane(input.second.element));
  return most;
}

/// A tile multiplies the padding of a panel too, and garbage can be slow.
static void clearPadding(const Kernel &kernel) {
  Emitter &emit = kernel.emit;
  StoredTensor padding = kernel.output.words();
  int64_t panelled = padding.layout.panelled, width = padding.layout.panelWidth;
  Sizes counts = padding.sizes;
  counts.erase(counts.begin() + panelled);
  Poly size = padding.sizes[panelled];
  Interval spare{size, emit.ceilDiv(size, width) * width};
  if (spare.begin == spare.end)
    return;
  Value zero = arith::ConstantOp::create(
      emit.builder, emit.builder.getZeroAttr(padding.element));
  emit.shareOut(product(counts), 1, [&](const Poly &i, const Interval &) {
    emit.loop(spare, [&](const Poly &column) {
      Indices at = emit.space.delinearize(i, counts);
      at.insert(at.begin() + panelled, {column});
      emit.store(zero, padding, at, 1);
    });
  });
}

/// Row-major memory has any shape. In the one before a reshape, no vector
/// crosses the end of a line.
static bool fillsBeforeReshape(const Kernel &kernel) {
  Value source = kernel.result();
  while (!isa<BlockArgument>(source) && isReshape(source.getDefiningOp()))
    source = source.getDefiningOp()->getOperand(0);
  if (source == kernel.result() || !kernel.output.layout.isRowMajor())
    return false;
  Sizes sizes = sizesOf(source);
  StoredTensor to{kernel.output.memory, kernel.output.element, sizes,
                  Layout::rowMajor(sizes.size())};
  auto elements = [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
    return evaluator.element(source, at, lanes);
  };
  WordSource words(kernel.emit, to, {}, sizes, elements);
  Filler filler(kernel, to, words);
  if (sizes.empty())
    return false;
  if (kernel.emit.typical(sizes.back()) < kernel.target.lanes / 2 ||
      !filler.tryWidths(kernel.target.lanes)) {
    // After the reshape, each lane would divide by a dynamic size.
    if (product(ArrayRef(sizes).take_back(2)).constant())
      return false;
    filler.tryTransposing();
  }
  filler.buildShared();
  return true;
}

static void buildLoops(const Kernel &kernel) {
  if (kernel.output.layout.hasPanels())
    clearPadding(kernel);
  auto elements = [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
    return evaluator.element(kernel.result(), at, lanes);
  };
  WordSource source(kernel.emit, kernel.output, {}, kernel.output.sizes,
                    elements);
  Filler filler(kernel, kernel.output, source);
  int64_t lanes = kernel.target.lanes;
  if (reduces(kernel.group)) {
    // Several vectors hide the latency of a chain of additions. They run along
    // the result or along the reduction, whichever lies in order in memory.
    filler.reductionLanes = 4 * lanes;
    if (!filler.tryWidths({4 * lanes, lanes}) && !filler.tryTransposing())
      filler.tryWidths(1);
  } else if (!filler.tryWidths({integersPerLane(kernel) * lanes, lanes})) {
    // The saturating and packing instructions work on whole registers.
    if (fillsBeforeReshape(kernel))
      return;
    filler.tryTransposing();
  }
  filler.buildShared();
}

const Descriptor upraise::compiler::loopsKernel = {
    [](up::GroupOp group) { return !anchorOf(group); }, buildLoops};

/// The same for a product or a window, whose operands it reads where they lie.
const Descriptor upraise::compiler::productLoopsKernel = {
    [](up::GroupOp group) {
      std::optional<Reduction> roles = Reduction::of(anchorOf(group));
      return roles &&
             roles->sumType() == getElementTypeOrSelf(roles->init().get());
    },
    buildLoops, columnDimension, /*numStaged=*/0};

const Descriptor upraise::compiler::viewKernel = {onlyReshapes, nullptr};
