#include "Kernels/Product.h"
#include "Kernels/Math.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

namespace {

class TileBuilder {
public:
  TileBuilder(const Kernel &kernel, const Product &product);
  void build();

private:
  void buildTile(const Poly &firstRow, int64_t rows);
  Values sumOver(size_t level, ValueRange sums);
  Values steps(const Poly &first, int64_t count, Values sums);
  void prefetch(int64_t count);
  Value add(Value a, Value b);
  Value multiplyAdd(Value a, Value b, Value sum);

  Emitter &emit;
  const Product &product;
  SmallVector<Lanes> vectors;
  /// Tiles have this many rows or one less, so that none is short.
  int64_t height;
  /// Whether those may add up to too many. The last row then repeats.
  bool mayOvershoot = false;
  /// Steps in one iteration of the innermost loop.
  int64_t unroll;
  /// A small tile has several sets of sums, which take the steps in turn, so
  /// that it does not wait for each addition.
  int64_t chains;

  // Where the code being written is.
  Poly tile;
  Sizes rows, depth, extents;
};

} // namespace

TileBuilder::TileBuilder(const Kernel &kernel, const Product &product)
    : emit(kernel.emit), product(product), depth(product.depths.size()) {
  int64_t lanes = kernel.target.lanesOf(product.sumType);
  for (int64_t first = 0; first < product.columns; first += lanes) {
    bool halfWillDo = lanes >= 8 && product.columns - first <= lanes / 2;
    int64_t count = halfWillDo ? lanes / 2 : lanes;
    vectors.push_back(Lanes::from(
        first,
        product.isPadded ? count : std::min(count, product.columns - first)));
  }
  int64_t registers = kernel.target.tileRows * kernel.target.tileVectors;
  int64_t tallest =
      std::clamp<int64_t>(registers / int64_t(vectors.size()), 1, maxTileRows);
  auto fits = [&](int64_t count) {
    return count >= llvm::divideCeilSigned(count, height) * (height - 1);
  };
  if (std::optional<int64_t> count = product.rows.constant())
    tallest = std::clamp<int64_t>(*count, 1, tallest);
  for (height = tallest; !llvm::all_of(product.rowCases, fits);)
    --height;
  if (!product.rows.constant() &&
      (product.rowCases.empty() || 3 * height < 2 * tallest)) {
    height = tallest;
    mayOvershoot = true;
  }
  unroll = height * int64_t(vectors.size()) > 16 ? 2 : 4;
  unroll = std::lcm(unroll, product.stepsAtOnce);
  chains = std::clamp<int64_t>(8 / (height * int64_t(vectors.size())), 1, 4);
}

void TileBuilder::build() {
  Poly tiles = emit.ceilDiv(product.rows, height);
  Poly tall = emit.max(product.rows - tiles * (height - 1), 0);
  emit.loop(tiles, [&](const Poly &number) {
    tile = number;
    Poly first = tile * (height - 1) + emit.min(tile, tall);
    Poly next = (tile + 1) * (height - 1) + emit.min(tile + 1, tall);
    emit.when(
        emit.isAtMost(tile + 1, tall), [&] { buildTile(first, height); },
        [&] { buildTile(first, height - 1); });
    if (!product.afterTile)
      return;
    if (mayOvershoot)
      next = emit.min(next, product.rows);
    product.afterTile(first, next - first);
  });
}

void TileBuilder::buildTile(const Poly &firstRow, int64_t count) {
  ImplicitLocOpBuilder &builder = emit.builder;
  // Adding to -0 changes nothing.
  Value zero = arith::ConstantOp::create(
      builder, product.sumType.isFloat()
                   ? builder.getFloatAttr(product.sumType, -0.0)
                   : builder.getZeroAttr(product.sumType));
  rows.clear();
  Values sums;
  for (int64_t row = 0; row < count; ++row) {
    rows.push_back(mayOvershoot && row > 0
                       ? emit.min(firstRow + row, product.rows - 1)
                       : firstRow + row);
    for (const Lanes &vector : vectors)
      sums.push_back(emit.spread(zero, vector.count));
  }
  size_t numSums = sums.size();
  for (size_t i = numSums; i < numSums * chains; ++i)
    sums.push_back(Value(sums[i - numSums]));
  extents = product.depths;
  if (product.stepsAt)
    extents.back() = product.stepsAt(firstRow);
  sums = sumOver(0, sums);
  for (size_t i = sums.size(); i-- > numSums;)
    sums[i - numSums] = add(sums[i - numSums], sums[i]);
  sums.resize(numSums);

  auto store = [&](bool continues) {
    for (auto [i, own] : llvm::enumerate(sums)) {
      const Lanes &vector = vectors[i % vectors.size()];
      Indices at = product.sumsAt(firstRow, i / vectors.size());
      at.back() = at.back() + vector.index;
      emit.store(continues ? add(emit.load(product.sums, at, vector.count), own)
                           : own,
                 product.sums, at, vector.count);
    }
  };
  if (!product.continues)
    return store(false);
  emit.when(product.continues, [&] { store(true); }, [&] { store(false); });
}

/// Adds the loop at `level`, and all loops inside it.
Values TileBuilder::sumOver(size_t level, ValueRange sums) {
  const Poly &extent = extents[level];
  if (level + 1 < depth.size())
    return emit.loop({0, extent}, sums, [&](const Poly &i, ValueRange sofar) {
      depth[level] = i;
      return sumOver(level + 1, sofar);
    });
  if (extent.constant().value_or(unroll + 2) <= unroll + 1)
    return steps(0, *extent.constant(), sums);

  auto [whole, rest] = emit.space.divide(extent, unroll);
  Values result =
      emit.loop({0, whole}, sums, [&](const Poly &i, ValueRange sofar) {
        return steps(i * unroll, unroll, sofar);
      });
  if (rest.constant())
    return steps(whole * unroll, *rest.constant(), result);
  return emit.loop(
      {whole * unroll, extent}, result,
      [&](const Poly &i, ValueRange sofar) { return steps(i, 1, sofar); });
}

Value TileBuilder::add(Value a, Value b) {
  if (product.sumType.isFloat())
    return arith::AddFOp::create(emit.builder, a, b);
  return arith::AddIOp::create(emit.builder, a, b);
}

Value TileBuilder::multiplyAdd(Value a, Value b, Value sum) {
  ImplicitLocOpBuilder &builder = emit.builder;
  if (product.step)
    return product.step->emit(builder, sum, a, b);
  if (product.sumType.isFloat())
    return vector::FMAOp::create(builder, a, b, sum);
  return add(sum, arith::MulIOp::create(builder, a, b));
}

Values TileBuilder::steps(const Poly &first, int64_t count, Values sums) {
  for (int64_t step = 0; step < count; ++step) {
    depth.back() = first + step;
    if (step == 0 && product.nextMemory)
      prefetch(count);
    Values weights = llvm::map_to_vector(vectors, [&](const Lanes &vector) {
      return emit.spread(product.right(vector, depth), vector.count);
    });
    Value *sum = sums.begin() + step % chains * rows.size() * vectors.size();
    for (const Poly &row : rows) {
      Value element = product.left(row, depth);
      for (auto [weight, vector] : llvm::zip(weights, vectors)) {
        *sum = multiplyAdd(emit.spread(element, vector.count), weight, *sum);
        ++sum;
      }
    }
  }
  return sums;
}

/// Each tile fetches its share of the next panel, a little with each step, so
/// that the first tile of that panel does not wait for memory.
void TileBuilder::prefetch(int64_t count) {
  Poly position = tile;
  for (auto [index, extent] : llvm::zip(depth, product.depths))
    position = position * extent + index;
  int64_t typical = emit.typical(product.rows);
  if (product.typicalRows > 1)
    typical = std::min(typical, product.typicalRows);
  int64_t tiles = llvm::divideCeilSigned(
      product.rowCases.empty() ? typical * 3 / 4 + 1 : product.rowCases.front(),
      height);
  int64_t perStep = llvm::divideCeilSigned(product.nextWidth, tiles);
  int64_t perLine =
      64 / elementBytes(getElementTypeOrSelf(product.nextMemory.getType()));
  for (int64_t i = 0; i < count * perStep; i += perLine)
    memref::PrefetchOp::create(
        emit.builder, product.nextMemory,
        emit.index(product.nextOffset + position * perStep + i),
        /*isWrite=*/false, /*localityHint=*/1,
        /*isDataCache=*/true);
}

void Product::build(const Kernel &kernel) const {
  Emitter &emit = kernel.emit;
  auto buildAll = [&] { TileBuilder(kernel, *this).build(); };
  if (rows.constant() || typicalRows != 1)
    return buildAll();
  // A tile for any number of rows would repeat the usual one.
  Product single = *this;
  single.rows = 1;
  single.rowCases = {1};
  emit.when(emit.isAtMost(rows, 1), [&] { single.build(kernel); }, buildAll);
}

void upraise::compiler::finishSum(const Kernel &kernel, const Reduction &roles,
                                  ArrayRef<Index> loops, int64_t lanes,
                                  Value sum) {
  Emitter &emit = kernel.emit;
  Indices at = *emit.space.apply(roles.map(roles.init()), loops, lanes);
  Value init = kernel.evaluator().element(roles.init().get(), at, lanes);
  Value total =
      roles.sumType().isFloat()
          ? Value(
                (Real(emit.builder, sum) + init).as(getElementTypeOrSelf(init)))
          : arith::AddIOp::create(emit.builder, sum, emit.spread(init, lanes));
  kernel.finish(at, lanes, total);
}

void PanelSweep::build(Emitter &emit, const Interval &panels,
                       function_ref<void(const PanelPart &)> body,
                       function_ref<void(const Interval &)> afterGroup) const {
  auto offsetOf = [&](const Poly &panel, const Poly &part) {
    return firstOffset + panel * panelStride + part * partStride;
  };
  auto visit = [&](const Interval &group, const Poly &part, const Poly &panel,
                   int64_t count, const Poly &valid) {
    auto select = [&](Value test, Value a, const Poly &b) -> Value {
      return emit.builder.createOrFold<arith::SelectOp>(test, a, emit.index(b));
    };
    Poly next = offsetOf(panel + 1, part);
    if (parts != 1) {
      Value restart = select(emit.isAtMost(part + 2, parts),
                             emit.index(offsetOf(group.begin, part + 1)),
                             offsetOf(group.end, 0));
      next =
          emit.bind(select(emit.isAtMost(group.end, panel + 1), restart, next),
                    int64_t(1) << 44);
    }
    body({panel * panelWidth, count, valid, (panel - group.begin) * panelWidth,
          part, next});
  };
  auto sweepGroup = [&](const Interval &group) {
    emit.loop(parts, [&](const Poly &part) {
      if (!columns.constant())
        return emit.loop(group, [&](const Poly &panel) {
          visit(group, part, panel, panelWidth,
                emit.min(columns - panel * panelWidth, panelWidth));
        });
      emit.runs(columns, panelWidth, group, [&](const Lanes &run) {
        visit(group, part, run.index.base.split(panelWidth).first, run.count,
              run.count);
      });
    });
    if (afterGroup)
      afterGroup(group);
  };
  if (parts == 1 ||
      emit.space.isNonNegative(panelsPerGroup * panelWidth - columns))
    return sweepGroup(panels);
  // A difference has no lower bound that a division could use.
  Poly count = emit.bind(emit.index(panels.end - panels.begin), panels.end + 1);
  emit.loop(emit.ceilDiv(count, panelsPerGroup), [&](const Poly &i) {
    Poly first = panels.begin + i * panelsPerGroup;
    sweepGroup({first, emit.min(first + panelsPerGroup, panels.end)});
  });
}
