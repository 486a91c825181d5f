// The kernel for matmuls and convolutions.
//
// A tile of sums stays in registers: a few rows, each a few vectors wide. One
// step loads a row of a packed panel of the right factor, and for each row
// broadcasts one element of the left. That element can lie anywhere, so a
// convolution is just a matmul whose rows are output pixels.

#include "Graph/Contraction.h"
#include "Kernels/Builders.h"
#include "Kernels/Evaluator.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Steps in one iteration of the innermost loop.
constexpr int64_t unroll = 4;
/// Long sums are added up in parts of about this many steps, each from zero.
/// One chain of 3072 has six times the error.
constexpr int64_t partSteps = 512;
/// How much of the left factor is to stay in L2 while the panels pass by.
constexpr int64_t blockBytes = int64_t(400) << 10;

namespace {

class TileBuilder {
public:
  explicit TileBuilder(const Kernel &kernel);

  void build() { buildBatches(roles.batches); }

private:
  /// The rows and columns of one tile.
  struct Tile {
    /// For each row, the index of each loop.
    SmallVector<Indices> rows;
    AffineExpr column;
    /// The lanes of each vector that are inside the result.
    SmallVector<int64_t> lanes;
    /// Its position among the tiles of its block.
    AffineExpr number;
  };

  const StoredTensor &stored(OpOperand &factor) const {
    return kernel.inputs[cast<BlockArgument>(factor.get()).getArgNumber()];
  }
  Indices indicesOf(OpOperand &operand, ArrayRef<Index> at,
                    int64_t lanes) const;
  Indices loopsAt(const Tile &tile, size_t row, size_t vector) const;

  void buildBatches(ArrayRef<unsigned> batches);
  void buildBlock(AffineExpr block);
  void buildTile(AffineExpr number, AffineExpr firstRow, int64_t height,
                 Lanes columns);
  Values sumInParts(const Tile &tile);
  Values sumOver(const Tile &tile, size_t depth, AffineExpr first,
                 int64_t count, ValueRange sums);
  Values step(const Tile &tile, ValueRange sums);
  void prefetch(const Tile &tile);
  void finish(ArrayRef<Index> at, int64_t lanes, Value sum);

  const Kernel &kernel;
  Contraction roles;
  Emitter emit;
  int64_t lanes, panelWidth;

  /// The rows are cut into `tiles`, the first `tallTiles` of `height` rows and
  /// the others of one less, so that no tile is short.
  int64_t tiles, tallTiles, height;
  int64_t blocks, tilesPerBlock;

  /// The indices of the loops around the code being written.
  Indices loops;
};

} // namespace

TileBuilder::TileBuilder(const Kernel &kernel)
    : kernel(kernel), roles(Contraction::in(kernel.contents())),
      emit(kernel.body, kernel.group->getLoc()), lanes(kernel.target.lanes),
      panelWidth(stored(roles.rhs()).layout.panelWidth),
      loops(roles.extents.size(), emit.space.constant(0)) {
  // Sum in the order of the packed panel.
  ArrayRef<int64_t> order = stored(roles.rhs()).layout.order;
  auto depthOf = [&](unsigned loop) {
    return llvm::find_if(order, [&](int64_t dimension) {
      return roles.map(roles.rhs()).getDimPosition(dimension) == loop;
    });
  };
  llvm::stable_sort(roles.sums, [&](unsigned a, unsigned b) {
    return std::pair(roles.extents[a] > 1, depthOf(a)) <
           std::pair(roles.extents[b] > 1, depthOf(b));
  });

  const Target &target = kernel.target;
  int64_t vectors = std::max(panelWidth / lanes, target.tileVectors);
  int64_t maxHeight =
      std::max<int64_t>(1, target.tileRows * target.tileVectors / vectors);
  int64_t rows = roles.count(roles.rows);
  tiles = llvm::divideCeilSigned(rows, maxHeight);
  height = llvm::divideCeilSigned(rows, tiles);
  tallTiles = rows - tiles * (height - 1);

  int64_t leftBytes = stored(roles.lhs()).type.getNumElements() *
                      int64_t(sizeof(float)) / roles.count(roles.batches);
  blocks = std::clamp<int64_t>(llvm::divideCeilSigned(leftBytes, blockBytes), 1,
                               llvm::divideCeilSigned(tiles, 8));
  tilesPerBlock = llvm::divideCeilSigned(tiles, blocks);
  blocks = llvm::divideCeilSigned(tiles, tilesPerBlock);
}

Indices TileBuilder::indicesOf(OpOperand &operand, ArrayRef<Index> at,
                               int64_t count) const {
  // Only the column differs between lanes, and maps take it as it is.
  return emit.space.apply(roles.map(operand), at, count).value_or(Indices());
}

Indices TileBuilder::loopsAt(const Tile &tile, size_t row,
                             size_t vector) const {
  Indices at = loops;
  for (auto [loop, index] : llvm::zip(roles.rows, tile.rows[row]))
    at[loop] = index;
  at[roles.column] = {tile.column + int64_t(vector) * lanes, 1};
  return at;
}

void TileBuilder::buildBatches(ArrayRef<unsigned> batches) {
  if (batches.empty())
    return emit.loop(blocks, [&](AffineExpr block) { buildBlock(block); });
  emit.loop(roles.extents[batches.front()], [&](AffineExpr i) {
    loops[batches.front()] = {i};
    buildBatches(batches.drop_front());
  });
}

void TileBuilder::buildBlock(AffineExpr block) {
  auto clamp = [&](AffineExpr tile, int64_t low, int64_t high) -> Value {
    Value raised = emit.builder.createOrFold<arith::MaxSIOp>(emit.index(tile),
                                                             emit.index(low));
    return emit.builder.createOrFold<arith::MinSIOp>(raised, emit.index(high));
  };
  AffineExpr begin = block * tilesPerBlock, end = begin + tilesPerBlock;
  emit.vectorLoop(roles.extents[roles.column], panelWidth, [&](Lanes columns) {
    emit.loop(clamp(begin, 0, tallTiles), clamp(end, 0, tallTiles), tallTiles,
              [&](AffineExpr i) {
                buildTile(i - begin, i * height, height, columns);
              });
    if (tallTiles == tiles)
      return;
    emit.loop(clamp(begin, tallTiles, tiles), clamp(end, tallTiles, tiles),
              tiles, [&](AffineExpr i) {
                buildTile(i - begin, i * (height - 1) + tallTiles, height - 1,
                          columns);
              });
  });
}

void TileBuilder::buildTile(AffineExpr number, AffineExpr firstRow,
                            int64_t rows, Lanes columns) {
  Tile tile;
  tile.column = columns.index.base;
  for (int64_t left = columns.count; left > 0; left -= lanes)
    tile.lanes.push_back(std::min(left, lanes));
  for (int64_t row = 0; row < rows; ++row)
    tile.rows.push_back(emit.space
                            .reshape(Index{firstRow + row},
                                     roles.count(roles.rows),
                                     roles.extentsOf(roles.rows), 1)
                            .value_or(Indices()));
  tile.number = number;

  Values sums = sumInParts(tile);
  for (auto [i, sum] : llvm::enumerate(sums)) {
    size_t row = i / tile.lanes.size(), vector = i % tile.lanes.size();
    int64_t count = tile.lanes[vector];
    Indices at = indicesOf(roles.init(), loopsAt(tile, row, vector), count);
    if (count == 1)
      finish(laneOf(at, 0), 1, emit.lane(sum, 0));
    else if (count == lanes)
      finish(at, count, sum);
    else
      finish(at, count,
             vector::ShuffleOp::create(emit.builder, sum, sum,
                                       llvm::to_vector(llvm::seq(count))));
  }
}

Values TileBuilder::sumInParts(const Tile &tile) {
  ImplicitLocOpBuilder &builder = emit.builder;
  // Adding to -0 changes nothing.
  Value zero =
      arith::ConstantOp::create(builder, builder.getF32FloatAttr(-0.0F));
  Values zeros(tile.rows.size() * tile.lanes.size(), emit.spread(zero, lanes));
  AffineExpr start = emit.space.constant(0).base;
  const unsigned *outermost = llvm::find_if(
      roles.sums, [&](unsigned loop) { return roles.extents[loop] > 1; });
  size_t depth =
      std::min<size_t>(outermost - roles.sums.begin(), roles.sums.size() - 1);
  int64_t extent = roles.extents[roles.sums[depth]],
          steps = roles.count(roles.sums);
  if (steps <= 2 * partSteps)
    return sumOver(tile, depth, start, extent, zeros);

  int64_t part = std::max<int64_t>(1, partSteps / (steps / extent));
  auto addPart = [&](AffineExpr first, int64_t count, ValueRange totals) {
    Values sums = sumOver(tile, depth, first, count, zeros);
    for (auto [sum, total] : llvm::zip(sums, totals))
      sum = arith::AddFOp::create(builder, total, sum);
    return sums;
  };
  Values totals =
      emit.loop(extent / part, zeros, [&](AffineExpr i, ValueRange sofar) {
        return addPart(i * part, part, sofar);
      });
  if (extent % part == 0)
    return totals;
  return addPart(start + extent / part * part, extent % part, totals);
}

/// Adds `count` iterations of the sum loop at `depth`, and all loops inside it.
Values TileBuilder::sumOver(const Tile &tile, size_t depth, AffineExpr first,
                            int64_t count, ValueRange sums) {
  Index &index = loops[roles.sums[depth]];
  if (depth + 1 < roles.sums.size())
    return emit.loop(count, sums, [&](AffineExpr i, ValueRange sofar) {
      index = {first + i};
      return sumOver(tile, depth + 1, emit.space.constant(0).base,
                     roles.extents[roles.sums[depth + 1]], sofar);
    });

  auto steps = [&](AffineExpr from, int64_t number, Values sofar) {
    for (int64_t i = 0; i < number; ++i) {
      index = {from + i};
      if (i == 0)
        prefetch(tile);
      sofar = step(tile, sofar);
    }
    return sofar;
  };
  Values result =
      emit.loop(count / unroll, sums, [&](AffineExpr i, ValueRange sofar) {
        return steps(first + i * unroll, unroll, sofar);
      });
  return steps(first + count / unroll * unroll, count % unroll, result);
}

Values TileBuilder::step(const Tile &tile, ValueRange sums) {
  Values weights;
  for (size_t vector = 0; vector < tile.lanes.size(); ++vector)
    weights.push_back(emit.load(
        stored(roles.rhs()),
        indicesOf(roles.rhs(), loopsAt(tile, 0, vector), lanes), lanes));
  Values result;
  for (size_t row = 0; row < tile.rows.size(); ++row) {
    Value element =
        emit.load(stored(roles.lhs()),
                  indicesOf(roles.lhs(), loopsAt(tile, row, 0), 1), 1);
    element = emit.spread(element, lanes);
    for (Value weight : weights)
      result.push_back(vector::FMAOp::create(emit.builder, element, weight,
                                             sums[result.size()]));
  }
  return result;
}

/// Each tile of a block fetches its share of the next panel, a little with each
/// step, so that the first tile of that panel does not wait for memory.
void TileBuilder::prefetch(const Tile &tile) {
  const StoredTensor &packed = stored(roles.rhs());
  Indices at = laneOf(loopsAt(tile, 0, 0), 0);
  AffineExpr position = emit.space.constant(0).base;
  for (unsigned loop : roles.sums) {
    position = position * roles.extents[loop] + at[loop].base;
    at[loop] = emit.space.constant(0);
  }
  std::optional<Index> panel = emit.space.offset(
      indicesOf(roles.rhs(), at, 1), packed.type.getShape(), packed.layout, 1);
  if (!panel)
    return;
  int64_t steps = roles.count(roles.sums);
  int64_t perStep = llvm::divideCeilSigned(panelWidth, tilesPerBlock);
  AffineExpr first = panel->base + steps * panelWidth +
                     (tile.number * steps + position) * perStep;
  constexpr int64_t floatsPerLine = 16;
  for (int64_t i = 0; i < unroll * perStep; i += floatsPerLine)
    memref::PrefetchOp::create(emit.builder, packed.memory,
                               emit.index(first + i),
                               /*isWrite=*/false, /*localityHint=*/2,
                               /*isDataCache=*/true);
}

/// Applies the epilogue to the sums of the contraction's elements `at`.
void TileBuilder::finish(ArrayRef<Index> at, int64_t count, Value sum) {
  Value contracted = roles.op->getResult(0);
  std::optional<Path> path =
      followToResult(kernel.contents(), contracted, at, emit.space, count);
  if (!path) {
    assert(count > 1 && "a fuse rule has checked the way of single elements");
    for (int64_t lane = 0; lane < count; ++lane)
      finish(laneOf(at, lane), 1, emit.lane(sum, lane));
    return;
  }
  Evaluator evaluator(emit, kernel.inputs, 1);
  Value init =
      emit.spread(evaluator.element(roles.init().get(), at, count), count);
  Value total = arith::AddFOp::create(emit.builder, init, sum);
  Value result = kernel.result();
  emit.store(evaluator.elementAfter(contracted, total, *path, result, count),
             kernel.output, path->at(result), count);
}

void upraise::compiler::buildTile(const Kernel &kernel) {
  TileBuilder(kernel).build();
}
