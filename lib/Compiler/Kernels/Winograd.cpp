// 3x3 convolutions by Winograd's F(m x m, 3 x 3), for m of 2 or 4.
//
// The image is cut into tiles of m x m outputs. The (m + 2)^2 inputs of each
// are transformed, each of those points is a matmul over the channels, and a
// second transform gives the outputs. That takes 4/9 or 1/4 of the
// multiplications.
//
// The transforms spread the rounding error of each input over its whole tile.
// So a tile whose inputs are not finite, or differ too much in size, is summed
// directly. So are all tiles, if the same holds for the taps of the filter.

#include "IR/Cpu.h"
#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Factors.h"
#include "Kernels/Magnitude.h"
#include "Kernels/Math.h"
#include "Kernels/Product.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Reals = SmallVector<Real, 6>;
using Values = Emitter::Values;

/// The most that a tile's largest input may be, over the largest of any square
/// of 2 x 2 pixels. Each window holds such squares, and unlike the windows of a
/// small tile, they have no pixel in common.
constexpr double maxContrast = 16;
/// The same for the nine taps of a filter, each over all channels. A masked
/// filter must not see the pixels that it hides.
constexpr double maxTapContrast = 64;

// Along one axis, by interpolation at 0, 1, -1, for m = 4 also 2 and -2, and
// infinity.

static Reals transformInputs(ArrayRef<Real> d) {
  if (d.size() == 4)
    return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
  Real evenAt1 = d[2] * -4.0 + d[4], oddAt1 = d[1] * -4.0 + d[3];
  Real evenAt2 = d[4] - d[2], oddAt2 = d[3] - d[1];
  return {d[0] * 4.0 + (d[2] * -5.0 + d[4]),
          evenAt1 + oddAt1,
          evenAt1 - oddAt1,
          oddAt2 * 2.0 + evenAt2,
          oddAt2 * -2.0 + evenAt2,
          d[1] * 4.0 + (d[3] * -5.0 + d[5])};
}

static Reals transformFilter(ArrayRef<Real> g, int64_t side) {
  auto at = [&](double x) { return (g[2] * x + g[1]) * x + g[0]; };
  if (side == 2)
    return {g[0], at(1) * 0.5, at(-1) * 0.5, g[2]};
  return {g[0] * 0.25,        at(1) * (-1.0 / 6),  at(-1) * (-1.0 / 6),
          at(2) * (1.0 / 24), at(-2) * (1.0 / 24), g[2]};
}

static Reals transformSums(ArrayRef<Real> s) {
  Real evenAt1 = s[1] + s[2], oddAt1 = s[1] - s[2];
  if (s.size() == 4)
    return {s[0] + evenAt1, oddAt1 - s[3]};
  Real evenAt2 = s[3] + s[4], oddAt2 = s[3] - s[4];
  return {s[0] + evenAt1 + evenAt2, oddAt2 * 2.0 + oddAt1,
          evenAt2 * 4.0 + evenAt1, oddAt2 * 8.0 + oddAt1 + s[5]};
}

/// Applies `transform` along both axes of a square.
static void transformSquare(int64_t side,
                            function_ref<Real(int64_t, int64_t)> load,
                            function_ref<Reals(ArrayRef<Real>)> transform,
                            function_ref<void(int64_t, int64_t, Real)> store) {
  SmallVector<Reals> columns;
  for (int64_t x = 0; x < side; ++x)
    columns.push_back(transform(llvm::map_to_vector(
        llvm::seq(side), [&](int64_t y) { return load(y, x); })));
  for (size_t y = 0; y < columns[0].size(); ++y) {
    Reals row = transform(llvm::map_to_vector(
        columns, [&](const Reals &each) { return each[y]; }));
    for (auto [x, value] : llvm::enumerate(row))
      store(y, x, value);
  }
}

/// Larger tiles multiply less, but overhang small images more.
static int64_t sideOfTiles(const Reduction &roles, const Symbols &symbols) {
  constexpr int64_t largeImage = 12;
  return llvm::all_of(roles.slides(),
                      [&](const Reduction::Slide &slide) {
                        return symbols.typical(roles.extents[slide.row]) >=
                               largeImage;
                      })
             ? 4
             : 2;
}

/// A filter in the order (column, y, x, channel) is stored in f32 as (column,
/// point, channel). Its nine taps follow the points of its transform.
static StoredTensor asPoints(const StoredTensor &filter, int64_t side) {
  const Layout &layout = filter.layout;
  return {{},
          Float32Type::get(filter.element.getContext()),
          {filter.sizes[layout.order[0]], (side + 2) * (side + 2) + 9,
           filter.sizes[layout.order[3]]},
          {{0, 1, 2}, 0, layout.panelWidth}};
}

static StoredTensor asPoints(Emitter &emit, const StoredTensor &filter,
                             int64_t side) {
  StoredTensor points = asPoints(filter, side);
  points.memory =
      memref::ViewOp::create(emit.builder, flatMemory(points.element),
                             filter.memory, emit.index(0), ValueRange());
  return points;
}

/// Where a filter keeps the size of input from which its transformed sums could
/// overflow. If its taps are uneven or not finite, no input is below it.
static StoredTensor ceilingOf(const StoredTensor &points) {
  return {points.memory,
          points.element,
          {1},
          Layout::rowMajor(1),
          {0 - points.layout.numElements(points.sizes)}};
}

static Magnitude largestWeight(Emitter &emit, const StoredTensor &points,
                               const Poly &tap) {
  int64_t width = points.layout.panelWidth;
  auto readPanel = [&](const Poly &panel, ValueRange before) {
    auto readChannel = [&](const Poly &channel, ValueRange sofar) {
      Value weights = emit.load(
          points, {{panel * width, 1}, {points.sizes[1] - 9 + tap}, {channel}},
          width);
      return Values{Magnitude::of(emit.builder, weights).max(sofar[0])};
    };
    return emit.loop({0, points.sizes[2]}, before, readChannel);
  };
  Value none = emit.spread(Magnitude::zero(emit.builder), width);
  Interval panels{0, emit.ceilDiv(points.sizes[0], width)};
  return Magnitude(emit.builder, emit.loop(panels, none, readPanel)[0])
      .ofAllLanes();
}

static void storeCeiling(Emitter &emit, const StoredTensor &points) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Value first = largestWeight(emit, points, 0);
  auto addTap = [&](const Poly &tap, ValueRange sofar) {
    Magnitude level = largestWeight(emit, points, tap);
    return Values{level.max(sofar[0]), level.min(sofar[1])};
  };
  Values levels = emit.loop({1, 9}, Values{first, first}, addTap);
  Real loudest = Magnitude(builder, levels[0]).real();
  Real quietest = Magnitude(builder, levels[1]).real();
  // The transforms together grow a sum by less than 1e5.
  Real growth = loudest * double(*points.sizes[2].constant()) + 1.0;
  Value isEven = arith::CmpFOp::create(builder, arith::CmpFPredicate::OLE,
                                       loudest, quietest * maxTapContrast);
  Value ceiling = arith::SelectOp::create(
      builder, isEven, growth.like(1e33) / growth, growth.like(0));
  emit.store(ceiling, ceilingOf(points), Index{0}, 1);
}

static void buildFilter(const Kernel &kernel) {
  Emitter &emit = kernel.emit;
  const Layout &layout = kernel.output.layout;
  int64_t side = kernel.parameter(0);
  StoredTensor points = asPoints(emit, kernel.output, side);
  auto transformAt = [&](const Lanes &columns, const Poly &channel) {
    auto load = [&](int64_t y, int64_t x) {
      Indices at(4), ordered{columns.index, {y}, {x}, {channel}};
      for (auto [dimension, index] : llvm::zip(layout.order, ordered))
        at[dimension] = index;
      Value weight =
          Real(emit.builder,
               kernel.evaluator().element(kernel.result(), at, columns.count))
              .as(points.element);
      Index tap{points.sizes[1] - 9 + y * 3 + x};
      emit.store(weight, points, {columns.index, tap, {channel}},
                 columns.count);
      return Real(emit.builder, emit.spread(weight, columns.count));
    };
    transformSquare(
        3, load, [&](ArrayRef<Real> g) { return transformFilter(g, side); },
        [&](int64_t y, int64_t x, Real value) {
          Index point{y * (side + 2) + x};
          emit.store(value, points, {columns.index, point, {channel}},
                     columns.count);
        });
  };
  emit.shareOut(1, 1, [&](const Poly &, const Interval &) {
    if (points.sizes[0].content() % layout.panelWidth != 0)
      kernel.clear(points);
    emit.runs(points.sizes[0], 4, [&](const Lanes &columns) {
      emit.loop(points.sizes[2],
                [&](const Poly &channel) { transformAt(columns, channel); });
    });
    storeCeiling(emit, points);
  });
}

namespace {

class WinogradBuilder {
public:
  explicit WinogradBuilder(const Kernel &kernel);
  void build();

private:
  /// The convolution's loops at the first output of a tile of the block.
  Indices loopsAt(const Poly &tile);
  void stageInputs(const Poly &firstChannel, const Poly &channels);
  /// Where an input of a tile is in the image.
  Indices inputAt(const Poly &tile, const Poly &y, const Poly &x,
                  const Lanes &channels);
  /// Raises the level of each staged pixel to that of these channels.
  void measurePixels(const Lanes &channels);
  Value isEven(const Poly &tile);
  /// Sets `isDirect`, and says whether any tile is.
  Value testTiles();
  void transformTile(const Poly &tile, const Lanes &channels);
  /// Keeps the inputs of a direct tile in the place of its points.
  void copyTile(const Poly &tile, const Lanes &channels);
  void readBlock();
  void multiply(const PanelPart &panel);
  /// One row of a direct tile's outputs.
  Values sumDirectly(const Poly &tile, const Poly &y, const Lanes &columns);
  /// How many of a tile's outputs along `loop` are inside the result.
  Poly outputsAlong(const Poly &tile, unsigned loop);
  void finishTile(const Poly &tile, const Lanes &columns, const Poly &inGroup);
  /// The box of the image that `tiles` read.
  Patch inputsOf(const Patch &tiles, const Poly &firstChannel,
                 const Poly &channels);

  const Kernel &kernel;
  Emitter &emit;
  Reduction roles;
  /// Of a tile's outputs, and of its inputs.
  int64_t side, span;
  StoredTensor filter;
  /// The loops along the image, and over the channels that are summed.
  Reduction::Slide down, right;
  unsigned channel = 0;
  /// The channels that are staged at a time.
  int64_t slice;
  int64_t panelsPerGroup;
  std::optional<Blocks> blocks;
  StoredTensor staged, points, sums, halfway;
  /// The largest magnitude among the channels of each staged pixel.
  StoredTensor levels;
  StoredTensor isDirect;
  Patch block;
  Poly numTiles;
};

} // namespace

WinogradBuilder::WinogradBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit), roles(Reduction::in(kernel.group)),
      side(sideOfTiles(roles, emit.symbols)), span(side + 2),
      filter(asPoints(emit, kernel.inputs.at(roles.rhs().get()), side)),
      down(roles.slides()[0]), right(roles.slides()[1]) {
  for (unsigned loop : roles.sums)
    if (loop != down.sum && loop != right.sum)
      channel = loop;
  Sizes tiles = roles.extentsOf(roles.rows);
  for (auto [loop, count] : llvm::zip(roles.rows, tiles))
    if (loop == down.row || loop == right.row)
      count = emit.ceilDiv(count, side);

  // Enough tiles for each weight to be worth its way from memory.
  int64_t channels = *roles.extents[channel].constant();
  int64_t cache = kernel.target.cacheBytes, width = filter.layout.panelWidth;
  blocks.emplace(emit, tiles, channels >= 128 ? 49 : 28);
  int64_t rows = blocks->capacity();
  slice = std::min<int64_t>(channels, 64);
  panelsPerGroup =
      std::clamp<int64_t>(cache / 2 / (span * span * rows * width * 4), 1,
                          *emit.ceilDiv(filter.sizes[0], width).constant());

  Type f32 = filter.element;
  staged = emit.scratch(
      f32, inputsOf({Sizes(tiles.size()), blocks->largest()}, 0, slice).counts,
      stagedLayout(roles));
  levels = emit.scratch(
      emit.builder.getI32Type(),
      inputsOf({Sizes(tiles.size()), blocks->largest()}, 0, 1).counts,
      stagedLayout(roles));
  isDirect = emit.scratch(emit.builder.getI1Type(), {rows});
  // An odd number of lines keeps the points of a tile out of one cache set.
  auto oddLines = [](int64_t floats) { return (floats + 15) / 16 * 16 | 16; };
  points = emit.scratch(f32, {span * span, oddLines(rows * channels)});
  sums = emit.scratch(f32, {span * span, oddLines((rows + maxTileRows) *
                                                  panelsPerGroup * width)});
  halfway = emit.scratch(f32, {side, span, kernel.target.lanes});
}

Patch WinogradBuilder::inputsOf(const Patch &tiles, const Poly &firstChannel,
                                const Poly &channels) {
  Patch loops{Sizes(roles.extents.size()), roles.extents};
  for (auto [loop, first, count] :
       llvm::zip(roles.rows, tiles.first, tiles.counts)) {
    int64_t outputs = loop == down.row || loop == right.row ? side : 1;
    loops.first[loop] = first * outputs;
    loops.counts[loop] = count * outputs;
  }
  loops.first[channel] = firstChannel;
  loops.counts[channel] = channels;
  return loops.through(roles.map(roles.lhs()), emit.space);
}

Indices WinogradBuilder::loopsAt(const Poly &tile) {
  Indices loops(roles.extents.size());
  for (auto [loop, first, index] : llvm::zip(
           roles.rows, block.first, emit.space.delinearize(tile, block.counts)))
    loops[loop] = {(first + index.base) *
                   (loop == down.row || loop == right.row ? side : 1)};
  return loops;
}

void WinogradBuilder::stageInputs(const Poly &firstChannel,
                                  const Poly &channels) {
  Value image = roles.lhs().get();
  Patch box = inputsOf(block, firstChannel, channels);
  staged.origin = box.first;
  Sizes inside = box.counts;
  Value zero =
      arith::ConstantOp::create(emit.builder, emit.builder.getF32FloatAttr(0));
  // Tiles at the edge reach past the image, and mix what is there into it.
  for (const Reduction::Slide &slide : {down, right}) {
    if (roles.extents[slide.row].content() % side == 0)
      continue;
    unsigned i = slide.dimension;
    inside[i] = emit.min(sizesOf(image)[i] - box.first[i], box.counts[i]);
    Patch beyond = box;
    beyond.first[i] += inside[i];
    beyond.counts[i] = emit.bind(emit.index(box.counts[i] - inside[i]), side);
    kernel.fill(staged, beyond.first, beyond.counts,
                [&](Evaluator &, const Indices &, int64_t) { return zero; });
  }
  kernel.fill(staged, inside,
              [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
                Real x(emit.builder, evaluator.element(image, at, lanes));
                return Value(x.as(staged.element));
              });
}

Indices WinogradBuilder::inputAt(const Poly &tile, const Poly &y, const Poly &x,
                                 const Lanes &channels) {
  Indices loops = loopsAt(tile);
  loops[down.sum] = {y};
  loops[right.sum] = {x};
  loops[channel] = channels.index;
  return *emit.space.apply(roles.map(roles.lhs()), loops, channels.count);
}

Poly WinogradBuilder::outputsAlong(const Poly &tile, unsigned loop) {
  if (roles.extents[loop].content() % side == 0)
    return side;
  return emit.min(roles.extents[loop] - loopsAt(tile)[loop].base, side);
}

void WinogradBuilder::measurePixels(const Lanes &channels) {
  int64_t lanes = std::min(kernel.target.lanes, channels.count);
  Poly count = product(levels.sizes);
  StoredTensor pixels{
      staged.memory, staged.element, {count, slice}, Layout::rowMajor(2)};
  StoredTensor flat{
      levels.memory, levels.element, {count}, Layout::rowMajor(1)};
  auto levelsOf = [&](const Poly &pixel) {
    Magnitude level = Magnitude::zero(emit.builder);
    for (int64_t first = 0; first < channels.count; first += lanes) {
      // The last vector may overlap the one before.
      Lanes run = Lanes::from(std::min(first, channels.count - lanes), lanes);
      Magnitude own = Magnitude::of(
          emit.builder, emit.load(pixels, {{pixel}, run.index}, lanes));
      level = first == 0 ? own : own.max(level);
    }
    return level;
  };
  // So may the last group of pixels. Even one tile has a whole group.
  int64_t group = lanes == kernel.target.lanes ? lanes : 1;
  emit.loop(emit.ceilDiv(count, group), [&](const Poly &number) {
    Poly first = emit.min(number * group, count - group);
    Index at = Lanes::from(first, group).index;
    Magnitude level = Magnitude::ofAllLanes(llvm::map_to_vector(
        llvm::seq(group), [&](int64_t i) { return levelsOf(first + i); }));
    if (roles.extents[channel] != slice)
      level = level.max(emit.choose(
          emit.isAtMost(channels.index.base, 0), [&] { return Values{level}; },
          [&] { return Values{emit.load(flat, at, group)}; })[0]);
    emit.store(level, flat, at, group);
  });
}

Value WinogradBuilder::isEven(const Poly &tile) {
  ImplicitLocOpBuilder &builder = emit.builder;
  // A pair that no output inside the result reads counts as the one before. A
  // single output has only two pairs, so the first leaves out their middle.
  auto pairs = [&](unsigned loop, ArrayRef<Magnitude> line) {
    Poly inside = outputsAlong(tile, loop);
    SmallVector<Magnitude> found;
    for (int64_t i = 0; i + 1 < span; ++i)
      found.emplace_back(builder, builder.createOrFold<arith::SelectOp>(
                                      emit.isAtMost(i == 0 ? 2 : i, inside),
                                      line[i].max(line[i + 1]),
                                      i == 0 ? line[0] : found.back()));
    return found;
  };
  SmallVector<SmallVector<Magnitude>> columns(span - 1);
  for (int64_t y = 0; y < span; ++y) {
    auto row = llvm::map_to_vector(llvm::seq(span), [&](int64_t x) {
      return Magnitude(builder,
                       emit.load(levels, inputAt(tile, y, x, {{0}, 1}), 1));
    });
    for (auto [column, level] : llvm::zip(columns, pairs(right.row, row)))
      column.push_back(level);
  }
  std::optional<Magnitude> loudest, quietest;
  for (ArrayRef<Magnitude> column : columns) {
    for (const Magnitude &level : pairs(down.row, column)) {
      loudest = loudest ? level.max(*loudest) : level;
      quietest = quietest ? level.min(*quietest) : level;
    }
  }
  auto compare = [&](arith::CmpFPredicate predicate, Value limit) {
    return arith::CmpFOp::create(builder, predicate, loudest->real(), limit);
  };
  return emit.both(
      compare(arith::CmpFPredicate::OLE, quietest->real() * maxContrast),
      compare(arith::CmpFPredicate::OLT,
              emit.load(ceilingOf(filter), Index{0}, 1)));
}

Value WinogradBuilder::testTiles() {
  levels.origin = inputsOf(block, 0, 1).first;
  Value yes = emit.isAtMost(0, 0), no = emit.isAtMost(1, 0);
  auto test = [&](const Poly &tile, ValueRange sofar) {
    Value fails = arith::XOrIOp::create(emit.builder, isEven(tile), yes);
    emit.store(fails, isDirect, Index{tile}, 1);
    return Values{emit.either(sofar[0], fails)};
  };
  return emit.loop({0, numTiles}, no, test)[0];
}

void WinogradBuilder::copyTile(const Poly &tile, const Lanes &channels) {
  Index place = Index{tile * roles.extents[channel]} + channels.index;
  emit.loop(span, [&](const Poly &y) {
    emit.loop(span, [&](const Poly &x) {
      Value input =
          emit.load(staged, inputAt(tile, y, x, channels), channels.count);
      emit.store(input, points, {{y * span + x}, place}, channels.count);
    });
  });
}

/// Whether a tile is direct is known only after its last channel, so a block
/// that has such tiles is staged a second time.
void WinogradBuilder::readBlock() {
  // Without gaps, however far the block is below the largest.
  staged.sizes = inputsOf(block, 0, slice).counts;
  levels.sizes = inputsOf(block, 0, 1).counts;
  auto eachRun = [&](const Poly &tile, const Lanes &part, auto visit) {
    emit.runs(part.count, kernel.target.lanes, [&](const Lanes &run) {
      (this->*visit)(tile, {Index{part.index.base} + run.index, run.count});
    });
  };
  auto read = [&](Value isFirst, const Lanes &part) {
    stageInputs(part.index.base, part.count);
    emit.when(isFirst, [&] { measurePixels(part); });
    emit.loop(numTiles, [&](const Poly &tile) {
      emit.when(
          isFirst,
          [&] { eachRun(tile, part, &WinogradBuilder::transformTile); },
          [&] {
            emit.when(emit.load(isDirect, Index{tile}, 1),
                      [&] { eachRun(tile, part, &WinogradBuilder::copyTile); });
          });
    });
  };
  auto pass = [&](const Poly &number, ValueRange isNeeded) {
    Value isFirst = emit.isAtMost(number, 0);
    emit.when(isNeeded[0], [&] {
      emit.runs(roles.extents[channel], slice,
                [&](const Lanes &part) { read(isFirst, part); });
    });
    return emit.choose(
        isFirst, [&] { return Values{testTiles()}; },
        [&] { return Values{isFirst}; });
  };
  emit.loop({0, 2}, emit.isAtMost(0, 0), pass);
}

void WinogradBuilder::transformTile(const Poly &tile, const Lanes &channels) {
  auto load = [&](int64_t y, int64_t x) {
    return Real(emit.builder, emit.load(staged, inputAt(tile, y, x, channels),
                                        channels.count));
  };
  Index place = Index{tile * roles.extents[channel]} + channels.index;
  transformSquare(
      span, load, transformInputs, [&](int64_t y, int64_t x, Real value) {
        emit.store(value, points, {{y * span + x}, place}, channels.count);
      });
}

void WinogradBuilder::multiply(const PanelPart &panel) {
  int64_t width = filter.layout.panelWidth;
  Product tiles;
  tiles.sumType = filter.element;
  tiles.rows = numTiles;
  tiles.rowCases = blocks->cases();
  tiles.columns = panel.columns;
  tiles.depths = {roles.extents[channel]};
  tiles.left = [&](const Poly &row, ArrayRef<Poly> depth) {
    return emit.load(
        points, {{panel.part}, {row * roles.extents[channel] + depth[0]}}, 1);
  };
  tiles.right = [&](const Lanes &columns, ArrayRef<Poly> depth) {
    return emit.load(
        filter,
        {Index{panel.firstColumn} + columns.index, {panel.part}, {depth[0]}},
        columns.count);
  };
  tiles.sums = sums;
  tiles.sumsAt = [&](const Poly &firstRow, int64_t row) -> Indices {
    return {{panel.part},
            {(firstRow + row) * (panelsPerGroup * width) + panel.inGroup}};
  };
  tiles.nextMemory = filter.memory;
  tiles.nextOffset = panel.nextOffset;
  tiles.nextWidth = width;
  tiles.build(kernel);
}

Values WinogradBuilder::sumDirectly(const Poly &tile, const Poly &y,
                                    const Lanes &columns) {
  const Poly &channels = roles.extents[channel];
  auto addTap = [&](const Poly &tap, ValueRange sofar) {
    auto [below, beside] = emit.space.divide(tap, 3);
    Poly first = (y + below) * span + beside;
    return emit.loop({0, channels}, sofar, [&](const Poly &i, ValueRange row) {
      Real weight(emit.builder,
                  emit.load(filter, {columns.index, {span * span + tap}, {i}},
                            columns.count));
      return llvm::map_to_vector(llvm::seq(side), [&](int64_t x) -> Value {
        return weight *
                   emit.load(points, {{first + x}, {tile * channels + i}}, 1) +
               row[x];
      });
    });
  };
  Value zero = arith::ConstantOp::create(emit.builder,
                                         emit.builder.getF32FloatAttr(-0.0));
  return emit.loop({0, 9}, Values(side, emit.spread(zero, columns.count)),
                   addTap);
}

void WinogradBuilder::finishTile(const Poly &tile, const Lanes &columns,
                                 const Poly &inGroup) {
  int64_t lanes = columns.count;
  Index lane = Lanes::from(0, lanes).index;
  Index place =
      Index{tile * (panelsPerGroup * filter.layout.panelWidth) + inGroup} +
      lane;
  auto line = [&](const StoredTensor &from, function_ref<Indices(int64_t)> at) {
    return transformSums(llvm::map_to_vector(llvm::seq(span), [&](int64_t i) {
      return Real(emit.builder, emit.load(from, at(i), lanes));
    }));
  };
  for (int64_t x = 0; x < span; ++x) {
    Reals column = line(
        sums, [&](int64_t y) -> Indices { return {{y * span + x}, place}; });
    for (int64_t y = 0; y < side; ++y)
      emit.store(column[y], halfway, {{y}, {x}, lane}, lanes);
  }

  // A loop over the rows, so that the epilogue is written less often.
  Indices corner = loopsAt(tile);
  corner[roles.column] = columns.index;
  Poly width = outputsAlong(tile, right.row);
  emit.loop(outputsAlong(tile, down.row), [&](const Poly &y) {
    Values row = emit.choose(
        emit.load(isDirect, Index{tile}, 1),
        [&] { return sumDirectly(tile, y, columns); },
        [&] {
          return llvm::to_vector_of<Value>(line(
              halfway, [&](int64_t x) -> Indices { return {{y}, {x}, lane}; }));
        });
    for (int64_t x = 0; x < side; ++x) {
      Indices loops = corner;
      loops[down.row].base += y;
      loops[right.row].base += x;
      Indices at = *emit.space.apply(roles.map(roles.init()), loops, lanes);
      emit.when(emit.isAtMost(x + (x > 0), width), [&] {
        Value init = kernel.evaluator().element(roles.init().get(), at, lanes);
        kernel.finish(at, lanes, Real(emit.builder, row[x]) + init);
      });
    }
  });
}

void WinogradBuilder::build() {
  int64_t lanes = kernel.target.lanes, width = filter.layout.panelWidth;
  const Poly &columns = filter.sizes[0];
  auto finishGroup = [&](const Interval &group) {
    Interval vectors{group.begin * (width / lanes),
                     group.end * (width / lanes)};
    vectors.end = emit.min(vectors.end, emit.ceilDiv(columns, lanes));
    emit.loop(numTiles, [&](const Poly &tile) {
      emit.runs(columns, lanes, vectors, [&](const Lanes &run) {
        finishTile(tile, run, run.index.base - group.begin * width);
      });
    });
  };
  Sizes strides = filter.layout.strides(filter.sizes);
  PanelSweep sweep{columns, width,      panelsPerGroup, span * span,
                   0,       strides[0], strides[1]};
  emit.shareOut(blocks->count(), emit.ceilDiv(columns, width),
                [&](const Poly &number, const Interval &panels) {
                  block = blocks->at(number);
                  numTiles = blocks->sizeOf(block);
                  readBlock();
                  sweep.build(
                      emit, panels,
                      [&](const PanelPart &panel) { multiply(panel); },
                      finishGroup);
                });
}

static bool fitsWinograd(up::GroupOp group) {
  std::optional<Reduction> roles = Reduction::of(anchorOf(group));
  auto isDense = [&](const Reduction::Slide &slide) {
    return slide.stride == 1 && slide.dilation == 1 &&
           roles->extents[slide.sum] == 3;
  };
  auto fitsF32 = [](Value factor) {
    Type type = getElementTypeOrSelf(factor);
    return type.isFloat() && !type.isF64();
  };
  return roles && !roles->isWindow() && roles->slides().size() == 2 &&
         llvm::all_of(roles->slides(), isDense) && roles->sums.size() == 3 &&
         roles->batches.empty() && !roles->decoder() &&
         product(sizesOf(roles->rhs().get())).constant() &&
         llvm::all_of(roles->op->getOperands(), fitsF32) &&
         getElementTypeOrSelf(roles->init().get()).isF32();
}

static Packing packFilter(up::GroupOp group, OpOperand &filter,
                          const Symbols &symbols) {
  Reduction roles = Reduction::in(group);
  std::array taps{roles.slides()[0].sum, roles.slides()[1].sum};
  llvm::erase_if(roles.sums,
                 [&](unsigned loop) { return llvm::is_contained(taps, loop); });
  roles.sums.insert(roles.sums.begin(), taps.begin(), taps.end());
  Layout layout =
      inPanels(roles, filter,
               targetOf(group).panelWidth(
                   roles.sumType(), roles.extents[roles.column].constant()));
  int64_t side = sideOfTiles(roles, symbols);
  StoredTensor points =
      asPoints({{}, roles.sumType(), sizesOf(filter.get()), layout}, side);
  // One more number follows the points, which is the ceiling.
  layout.ownBytes =
      (points.layout.numElements(points.sizes).constantTerm() + 1) *
      elementBytes(points.element);
  return {layout, "winograd_filter", {side}};
}

const Descriptor compiler::winogradKernel = {
    fitsWinograd, [](const Kernel &kernel) { WinogradBuilder(kernel).build(); },
    columnDimension, /*numStaged=*/1, packFilter};

const Descriptor compiler::winogradFilterKernel = {
    [](up::GroupOp group) { return Layout::of(group).ownBytes != 0; },
    buildFilter};
