// The kernel for quantized rows, times weights with a scale for each group of
// terms. A tile sums one group in integers, and then adds that to sums of
// floats in the cache.
//
// sum((a - y)(b - z)) = sum(a b) - y sum(b) - z sum(a - y). The first tile of a
// panel has a row of ones, which gives sum(b) to all its tiles.

#include "IR/GroupedLevels.h"
#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Factors.h"
#include "Kernels/Math.h"
#include "Kernels/Product.h"
#include "Kernels/Words.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

namespace {

class GroupedBuilder {
public:
  explicit GroupedBuilder(const Kernel &kernel);
  void build();

private:
  /// Some rows of the block, times a panel.
  struct Tile {
    Poly firstRow, firstColumn;
    int64_t rows, vectors;
    bool isFirst;
  };

  Indices loopsAt(const Poly &row, const Index &column, const Index &term);
  Value element(OpOperand &operand, bool isLeft, const Indices &loops,
                int64_t count);
  Value number(int64_t value, int64_t count = 1);
  Value asInteger(Value bytes, bool isUnsigned);
  Value lessProduct(Value sum, Value a, Value b);
  void stageRow(const Poly &row);
  Value weightsAt(const Lanes &columns, const Poly &word, int64_t half);
  Values sumWords(const Tile &tile, const Poly &first, int64_t count,
                  Values sums);
  void addGroup(const Tile &tile, const Poly &group);
  void buildTile(const Tile &tile, const PanelPart &panel);
  void buildPanel(const PanelPart &panel);

  const Kernel &kernel;
  Emitter &emit;
  GroupedLevels factors;
  const Reduction &roles;
  int64_t lanes, depth, panelWidth;
  /// Nibbles become the high halves of bytes, those of even terms in one word
  /// and those of odd terms in the next. So their sums are too large by `gain`.
  int64_t halves, gain;
  Blocks blocks;
  /// The words of the block's rows, their zero points, and their sums by group.
  StoredTensor staged, zeroPoints, rowSums;
  StoredTensor columnSums, totals;
  Patch block;
};

} // namespace

static int64_t panelWidthOf(const Reduction &roles) {
  return targetOf(roles.op).panelWidth(roles.sumType(),
                                       roles.extents[roles.column].constant());
}

GroupedBuilder::GroupedBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit),
      factors(*GroupedLevels::of(kernel.group)), roles(factors.roles),
      lanes(kernel.target.lanes),
      depth(*roles.extents[roles.sums.front()].constant()),
      panelWidth(panelWidthOf(roles)), halves(8 / factors.right.bits),
      gain(halves == 2 ? 16 : 1),
      blocks(emit, {roles.count(roles.rows)},
             std::max<int64_t>(kernel.target.cacheBytes / 2 / depth, 24)) {
  Type i32 = emit.builder.getI32Type();
  Poly rows = blocks.largest()[0];
  int64_t groups = depth / factors.groupSize;
  staged = emit.scratch(i32, {rows + maxTileRows, depth / 4});
  zeroPoints = emit.scratch(i32, {rows + maxTileRows});
  if (factors.right.zeroPoint)
    rowSums = emit.scratch(i32, {rows + maxTileRows, groups});
  columnSums = emit.scratch(i32, {groups, panelWidth});
  totals = emit.scratch(roles.sumType(), {maxTileRows, panelWidth});
}

Indices GroupedBuilder::loopsAt(const Poly &row, const Index &column,
                                const Index &term) {
  Indices loops(roles.extents.size());
  for (auto [loop, index] : llvm::zip(
           roles.rows, emit.space.delinearize(block.first[0] + row,
                                              roles.extentsOf(roles.rows))))
    loops[loop] = index;
  loops[roles.column] = column;
  loops[roles.sums.front()] = term;
  return loops;
}

Value GroupedBuilder::element(OpOperand &operand, bool isLeft,
                              const Indices &loops, int64_t count) {
  return emit.spread(
      kernel.evaluator().operandElement(
          operand.get(), factors.map(operand, isLeft), loops, count),
      count);
}

Value GroupedBuilder::number(int64_t value, int64_t count) {
  return emit.spread(arith::ConstantIntOp::create(emit.builder, value, 32),
                     count);
}

Value GroupedBuilder::asInteger(Value bytes, bool isUnsigned) {
  Type type = shapedLike(bytes, emit.builder.getI32Type());
  if (isUnsigned)
    return arith::ExtUIOp::create(emit.builder, type, bytes);
  return arith::ExtSIOp::create(emit.builder, type, bytes);
}

Value GroupedBuilder::lessProduct(Value sum, Value a, Value b) {
  return arith::SubIOp::create(
      emit.builder, sum,
      arith::MulIOp::create(emit.builder, emit.spread(a, lanes), b));
}

void GroupedBuilder::stageRow(const Poly &row) {
  ImplicitLocOpBuilder &builder = emit.builder;
  const Dequantized &left = factors.left;
  bool takesUnsigned = factors.step->left == Factor::Unsigned8;
  int64_t shift = (int64_t(takesUnsigned) - int64_t(left.isUnsigned)) * 128;
  Value zero =
      left.zeroPoint
          ? asInteger(element(*left.zeroPoint, true, loopsAt(row, {}, {}), 1),
                      left.isUnsigned)
          : number(0);
  zero = arith::AddIOp::create(builder, zero, number(shift));
  emit.store(zero, zeroPoints, Index{row}, 1);
  emit.runs(depth, 4 * lanes, [&](const Lanes &run) {
    Value bytes =
        element(left.levels(), true, loopsAt(row, {}, run.index), run.count);
    bytes = arith::AddIOp::create(
        builder, bytes,
        emit.spread(arith::ConstantIntOp::create(builder, int8_t(shift), 8),
                    run.count));
    auto order = llvm::map_to_vector(llvm::seq(run.count), [&](int64_t i) {
      return halves == 1 ? i : (i / 8 * 8) + (i % 4 * 2) + (i % 8 / 4);
    });
    emit.store(asWords(builder,
                       vector::ShuffleOp::create(builder, bytes, bytes, order)),
               staged, {{row}, {run.index.base.split(4).first, 1}},
               run.count / 4);
  });
  if (!factors.right.zeroPoint)
    return;
  int64_t words = factors.groupSize / 4;
  emit.loop(depth / factors.groupSize, [&](const Poly &group) {
    Value bytes = vector::BitCastOp::create(
        builder, VectorType::get({4 * words}, builder.getI8Type()),
        emit.load(staged, {{row}, {group * words, 1}}, words));
    Value terms = arith::SubIOp::create(
        builder, asInteger(bytes, takesUnsigned), emit.spread(zero, 4 * words));
    Value sum =
        vector::ReductionOp::create(builder, vector::CombiningKind::ADD, terms);
    emit.store(arith::MulIOp::create(builder, sum, number(gain)), rowSums,
               {{row}, {group}}, 1);
  });
}

Value GroupedBuilder::weightsAt(const Lanes &columns, const Poly &word,
                                int64_t half) {
  OpOperand &levels = factors.right.levels();
  Value words = emit.loadWords(
      kernel.inputs.at(levels.get()),
      *emit.space.apply(factors.map(levels, false),
                        loopsAt(0, columns.index, {word * 4 * halves}), lanes),
      lanes);
  if (halves == 1)
    return words;
  if (half == 0)
    words = arith::ShLIOp::create(emit.builder, words, number(4, lanes));
  return arith::AndIOp::create(emit.builder, words,
                               number(int32_t(0xF0F0F0F0), lanes));
}

/// Takes `count` words of the weights.
Values GroupedBuilder::sumWords(const Tile &tile, const Poly &first,
                                int64_t count, Values sums) {
  for (int64_t step = 0; step < count * halves; ++step) {
    Values weights =
        llvm::map_to_vector(llvm::seq(tile.vectors), [&](int64_t i) {
          auto load = [&] {
            return weightsAt(Lanes::from(tile.firstColumn + i * lanes, lanes),
                             first + step / halves, step % halves);
          };
          return tile.isFirst ? emit.streaming(load) : load();
        });
    Value *sum = sums.begin();
    for (int64_t row = 0; row < tile.rows + tile.isFirst; ++row) {
      Value word =
          row == tile.rows
              ? number(0x01010101)
              : emit.load(staged,
                          {{tile.firstRow + row}, {first * halves + step}}, 1);
      for (Value weight : weights) {
        *sum = factors.step->emit(emit.builder, *sum, emit.spread(word, lanes),
                                  weight);
        ++sum;
      }
    }
  }
  return sums;
}

void GroupedBuilder::addGroup(const Tile &tile, const Poly &group) {
  ImplicitLocOpBuilder &builder = emit.builder;
  int64_t words = factors.groupSize / 4 / halves, atOnce = 2 / halves;
  Values sums((tile.rows + tile.isFirst) * tile.vectors, number(0, lanes));
  if (sums.size() <= 8 && words <= 8)
    atOnce = words;
  sums = emit.loop(
      {0, words / atOnce}, sums, [&](const Poly &i, ValueRange sofar) {
        return sumWords(tile, group * words + i * atOnce, atOnce, sofar);
      });
  for (int64_t i = 0; i < tile.vectors; ++i) {
    Index column{i * lanes, 1};
    auto ofGroup = [&](OpOperand &operand) {
      auto load = [&] {
        return element(operand, false,
                       loopsAt(0, column + Index{tile.firstColumn},
                               {group * factors.groupSize}),
                       lanes);
      };
      return tile.isFirst ? emit.streaming(load) : load();
    };
    if (tile.isFirst)
      emit.store(sums[(tile.rows * tile.vectors) + i], columnSums,
                 {{group}, column}, lanes);
    Value columnSum = emit.load(columnSums, {{group}, column}, lanes);
    Value scale = ofGroup(factors.right.scale()), zero;
    if (factors.right.zeroPoint)
      zero = asInteger(ofGroup(*factors.right.zeroPoint), false);
    for (int64_t row = 0; row < tile.rows; ++row) {
      Index own{tile.firstRow + row};
      Value sum = lessProduct(sums[(row * tile.vectors) + i],
                              emit.load(zeroPoints, own, 1), columnSum);
      if (zero)
        sum = lessProduct(sum, emit.load(rowSums, {own, {group}}, 1), zero);
      Real real(builder,
                arith::SIToFPOp::create(builder, scale.getType(), sum));
      emit.store(real * scale + emit.load(totals, {{row}, column}, lanes),
                 totals, {{row}, column}, lanes);
    }
  }
}

/// Its last rows may lie beyond the block, where they sum what does not matter.
void GroupedBuilder::buildTile(const Tile &tile, const PanelPart &panel) {
  StoredTensor used = totals;
  used.sizes[0] = tile.rows;
  kernel.clear(used);
  emit.loop(depth / factors.groupSize,
            [&](const Poly &group) { addGroup(tile, group); });
  emit.loop(emit.min(block.counts[0] - tile.firstRow, tile.rows),
            [&](const Poly &row) {
              Real scale(emit.builder,
                         element(factors.left.scale(), true,
                                 loopsAt(tile.firstRow + row, {}, {}), 1));
              // An infinite scale makes NaNs of the row's zeros.
              scale = scale * 0.0 + scale;
              emit.runs(panel.columns, lanes, [&](const Lanes &run) {
                Real total(emit.builder,
                           emit.load(totals, {{row}, run.index}, run.count));
                finishSum(kernel, roles,
                          loopsAt(tile.firstRow + row,
                                  Index{panel.firstColumn} + run.index, {}),
                          run.count, total * (1.0 / double(gain)) * scale);
              });
            });
}

void GroupedBuilder::buildPanel(const PanelPart &panel) {
  int64_t vectors = llvm::divideCeilSigned(panel.columns, lanes),
          height = kernel.target.tileRows,
          first = std::min(height - 1, emit.typical(roles.count(roles.rows)));
  buildTile({0, panel.firstColumn, first, vectors, true}, panel);
  Poly rest = emit.max(block.counts[0] - first, 0);
  emit.loop(emit.ceilDiv(rest, height), [&](const Poly &i) {
    buildTile({first + i * height, panel.firstColumn, height, vectors, false},
              panel);
  });
}

void GroupedBuilder::build() {
  const Poly &columns = roles.extents[roles.column];
  emit.shareOut(
      blocks.count(), emit.ceilDiv(columns, panelWidth),
      [&](const Poly &number, const Interval &share) {
        block = blocks.at(number);
        emit.loop(block.counts[0], [&](const Poly &row) { stageRow(row); });
        PanelSweep{columns, panelWidth, 1, 1, 0, 0, 0}.build(
            emit, share, [&](const PanelPart &panel) { buildPanel(panel); });
      });
}

static Packing packGrouped(up::GroupOp group, OpOperand &operand,
                           const Symbols &) {
  GroupedLevels factors = *GroupedLevels::of(group);
  const Reduction &roles = factors.roles;
  Layout layout = inPanels(roles, operand, panelWidthOf(roles));
  if (&operand == &factors.right.levels()) {
    layout.grouped = *dimensionAlong(roles, operand, roles.sums.front());
    layout.groupSize = 32 / factors.right.bits;
  }
  return {layout};
}

const Descriptor compiler::groupedKernel = {
    [](up::GroupOp group) { return GroupedLevels::of(group).has_value(); },
    [](const Kernel &kernel) { GroupedBuilder(kernel).build(); },
    columnDimension,
    /*numStaged=*/1,
    packGrouped,
    /*decodes=*/true,
    /*computesRows=*/false,
    /*isRowMajor=*/false,
    /*decodesLeft=*/true};
