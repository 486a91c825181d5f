// Fused attention. The keys and values of one head are packed, and a few rows
// at a time get their scores, their softmax and their sum of values.

#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Head.h"
#include "Kernels/Magnitude.h"
#include "Kernels/Product.h"
#include "Kernels/Row.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Only so many rows of the score matrix ever exist.
constexpr int64_t rowsAtOnce = 64;

namespace {

class AttentionBuilder {
public:
  AttentionBuilder(const Kernel &kernel, const AttentionRoles &roles);
  void build();

private:
  Product productWith(const StoredTensor &left, const StoredTensor &right,
                      const PanelPart &panel, const Poly &firstTerm) const;
  bool skipsLateKeys() const {
    return up::AttentionOp(roles.op).getMasking() == up::Masking::SkipCausal;
  }
  /// Whether it is worth looking for keys that the mask hides from all rows.
  bool looksForHiddenKeys() const;
  /// The largest size in the first `rows` of a matrix.
  Real peakOf(const StoredTensor &tensor, const Poly &rows);
  void findVisibleKeys();
  /// How many keys from `firstKey` on count for a row of the present block.
  Poly keysOf(const Poly &row) const;
  /// The steps that take in no more keys than that.
  Poly stepsOf(const Poly &row) const;
  void sweep(const StoredTensor &packed, const Interval &columns,
             function_ref<void(const PanelPart &)> body);
  void weigh(const Poly &row);
  void finishRows(const PanelPart &panel, const Poly &first, const Poly &count);
  void buildBlock();

  const Kernel &kernel;
  Emitter &emit;
  const AttentionRoles &roles;
  const Poly &length;
  /// If set, both products are on bf16, and `weights` is a rounded copy of
  /// `scores`.
  const DotStep *step;
  int64_t keysPerStep;
  Type factor;
  Head head;
  Blocks blocks;
  StoredTensor queries, keys, values, scores, weights, scales, sums;
  // Where the code being written is.
  Poly firstRow, numRows, firstKey, numKeys;
  /// The size of the head's largest key, or NaN if a value is not finite.
  Value keyPeak;
};

} // namespace

AttentionBuilder::AttentionBuilder(const Kernel &kernel,
                                   const AttentionRoles &roles)
    : kernel(kernel), emit(kernel.emit), roles(roles),
      length(roles.extents[roles.key]),
      step(kernel.parameter(0)
               ? kernel.target.stepFor(Factor::BFloat16, Factor::BFloat16)
               : nullptr),
      keysPerStep(step ? step->depth() : 1),
      factor(step ? emit.builder.getBF16Type() : scoreTypeOf(roles)),
      head(kernel, roles, factor), blocks(emit, {head.rows()}, rowsAtOnce) {
  const Target &target = kernel.target;
  Type type = scoreTypeOf(roles);
  const Poly &depth = roles.extents[roles.depth],
             &columns = roles.extents[roles.column];
  // An example may be much shorter than the calls that follow it.
  int64_t keyPanel = target.panelWidth(
      type, length.constant().value_or(
                std::max(emit.typical(length), 2 * target.lanesOf(type))));
  int64_t valuePanel = target.panelWidth(type, columns.constant());
  Poly rows = blocks.largest()[0] + maxTileRows;
  Poly stride = strideOfScores(emit, length + std::max(keyPanel, rowSlack));
  Layout left{{0, 1}, 0, 1, 1, keysPerStep};
  auto right = [&](int64_t width) {
    return Layout{{1, 0}, 1, width, 0, keysPerStep};
  };
  queries = emit.scratch(factor, {rows, depth}, left);
  keys = emit.scratch(factor, {depth, length}, right(keyPanel));
  values = emit.scratch(factor, {length, columns}, right(valuePanel));
  scores = emit.scratch(type, {rows, stride});
  weights = step ? emit.scratch(factor, {rows, stride}, left) : scores;
  scales = emit.scratch(type, {rows});
  sums = emit.scratch(type, {maxTileRows, valuePanel});
}

Product AttentionBuilder::productWith(const StoredTensor &left,
                                      const StoredTensor &right,
                                      const PanelPart &panel,
                                      const Poly &firstTerm) const {
  Product tiles;
  tiles.sumType = scores.element;
  tiles.step = step;
  tiles.rows = numRows;
  tiles.rowCases = blocks.cases();
  tiles.columns = panel.columns;
  tiles.depths = {emit.ceilDiv(right.sizes[0], keysPerStep)};
  auto load = step ? &Emitter::loadWords : &Emitter::load;
  tiles.left = [this, load, &left](const Poly &row, ArrayRef<Poly> depth) {
    return (emit.*load)(left, {{row}, {depth[0] * keysPerStep}}, 1);
  };
  tiles.right = [&, this, load, firstTerm](const Lanes &columns,
                                           ArrayRef<Poly> depth) {
    return (emit.*load)(right,
                        {{firstTerm + depth[0] * keysPerStep},
                         Index{panel.firstColumn} + columns.index},
                        columns.count);
  };
  return tiles;
}

bool AttentionBuilder::looksForHiddenKeys() const {
  constexpr int64_t manyKeys = 256;
  up::AttentionOp op = roles.op;
  return !skipsLateKeys() && !op.getMask().empty() &&
         emit.typical(length) >= manyKeys;
}

Real AttentionBuilder::peakOf(const StoredTensor &tensor, const Poly &rows) {
  ImplicitLocOpBuilder &builder = emit.builder;
  StoredTensor words = tensor.words();
  Sizes counts{rows, tensor.sizes[1]};
  if (step)
    counts[tensor.layout.grouped] =
        emit.ceilDiv(counts[tensor.layout.grouped], keysPerStep);
  // The padding of panels and of words is zero.
  int64_t lanes = std::gcd(kernel.target.lanesOf(scores.element),
                           tensor.layout.hasPanels() ? 0 : counts[1].content());
  auto addWord = [&](Value word, Value peak) -> Value {
    if (!step)
      return Magnitude::of(builder, word).max(peak);
    Value pairs = vector::BitCastOp::create(
        builder, VectorType::get({2 * lanes}, factor),
        vector::BroadcastOp::create(
            builder, VectorType::get({lanes}, words.element), word));
    return Magnitude::of(builder, Real(builder, pairs).as(scores.element))
        .max(peak);
  };
  auto addRow = [&](const Poly &row, ValueRange before) {
    return emit.loop({0, emit.ceilDiv(counts[1], lanes)}, before,
                     [&](const Poly &i, ValueRange sofar) {
                       Indices at{{row}, Lanes::from(i * lanes, lanes).index};
                       return Values{
                           addWord(emit.load(words, at, lanes), sofar[0])};
                     });
  };
  Value zeros = emit.spread(
      Magnitude::zero(builder, scores.element.getIntOrFloatBitWidth()),
      lanes * keysPerStep);
  return Magnitude(builder, emit.loop({0, counts[0]}, zeros, addRow)[0])
      .ofAllLanes()
      .real();
}

/// A key weighs exactly nothing if its masked score is far below another's,
/// whatever the two scores are within their bound. A key or a value that is not
/// finite makes that bound NaN, since it reaches the result through any mask.
void AttentionBuilder::findVisibleKeys() {
  using Predicate = arith::CmpFPredicate;
  constexpr double visible = -4800;
  double hidden = visible - (scores.element.isF64() ? 800 : 200);
  ImplicitLocOpBuilder &builder = emit.builder;
  int64_t lanes = kernel.target.lanesOf(scores.element),
          width = keys.layout.panelWidth;
  Value depth = arith::SIToFPOp::create(
      builder, scores.element,
      arith::IndexCastOp::create(builder, builder.getI64Type(),
                                 emit.index(queries.sizes[1] * 2)));
  Real bound = peakOf(queries, numRows) * keyPeak * depth;
  // Lanes in which both ends of the bound give a masked score that compares so.
  auto test = [&](const Poly &row, const Poly &vector, Predicate predicate,
                  double limit) {
    Index key{emit.min(vector * lanes, length - lanes), 1};
    Indices loops = head.loopsAt(firstRow + row, roles.key, key);
    Real high(builder, emit.spread(bound, lanes));
    Values ends;
    for (const Real &score : {high, high * -1.0})
      ends.push_back(arith::CmpFOp::create(builder, predicate,
                                           head.masked(score, loops, lanes),
                                           high.like(limit)));
    return emit.both(ends[0], ends[1]);
  };
  auto across = [&](vector::CombiningKind kind, Value bits) -> Value {
    return vector::ReductionOp::create(builder, kind, bits);
  };
  Poly vectors = emit.ceilDiv(length, lanes);
  auto widenFor = [&](const Poly &row, ValueRange sofar) {
    auto counts = [&](const Poly &vector) -> Value {
      Value isHidden = across(vector::CombiningKind::AND,
                              test(row, vector, Predicate::OLT, hidden));
      return arith::XOrIOp::create(builder, isHidden, emit.isAtMost(0, 0));
    };
    Poly before = emit.find({0, vectors - 1}, counts);
    Poly after = emit.find({0, vectors - 1}, [&](const Poly &i) {
      return counts(emit.bind(emit.index(vectors - 1 - i), vectors));
    });
    Poly last = emit.bind(emit.index(vectors - 1 - after), vectors);
    Value hasWeight = across(vector::CombiningKind::OR,
                             test(row, last, Predicate::OGT, visible));
    auto unlessEmpty = [&](const Poly &count) -> Value {
      return arith::SelectOp::create(builder, hasWeight, emit.index(count),
                                     emit.index(0));
    };
    return Values{
        arith::MinSIOp::create(builder, sofar[0], unlessEmpty(before)),
        arith::MinSIOp::create(builder, sofar[1], unlessEmpty(after))};
  };
  Value isFinite = arith::CmpFOp::create(builder, Predicate::OEQ, bound * 0.0,
                                         bound.like(0));
  // The hidden vectors before the first visible key, and after the last.
  Values margins = emit.choose(
      emit.both(isFinite, emit.isAtMost(lanes, length)),
      [&] {
        return emit.loop({0, numRows}, Values(2, emit.index(vectors)),
                         widenFor);
      },
      [&] { return Values(2, emit.index(0)); });
  Poly end =
      emit.min((vectors - emit.bind(margins[1], vectors + 1)) * lanes, length);
  firstKey =
      emit.space.divide(emit.bind(margins[0], vectors + 1) * lanes, width)
          .first *
      width;
  numKeys = emit.bind(emit.index(end - firstKey), length + 1);
}

Poly AttentionBuilder::keysOf(const Poly &row) const {
  if (!skipsLateKeys())
    return numKeys;
  ArrayRef<int64_t> along = *up::AttentionOp(roles.op).getQueries();
  Indices loops = head.loopsAt(firstRow + row, roles.key, {});
  return emit.min((along.empty() ? 0 : loops[along.front()].base) + 1, length);
}

Poly AttentionBuilder::stepsOf(const Poly &row) const {
  return skipsLateKeys() ? emit.space.divide(keysOf(row), keysPerStep).first
                         : emit.ceilDiv(keysOf(row), keysPerStep);
}

/// Visits the panels that hold `columns`, which start with a panel.
void AttentionBuilder::sweep(const StoredTensor &packed,
                             const Interval &columns,
                             function_ref<void(const PanelPart &)> body) {
  int64_t width = packed.layout.panelWidth;
  PanelSweep{packed.sizes[1], width, 1, 1, 0, 0, 0}.build(
      emit,
      {columns.begin.split(width).first, emit.ceilDiv(columns.end, width)},
      body);
}

void AttentionBuilder::weigh(const Poly &row) {
  Poly count = keysOf(row);
  emit.store(
      head.weigh(scores, row, firstRow + row, {firstKey, firstKey + count}),
      scales, Index{row}, 1);
  if (!step)
    return;
  kernel.fill(weights, {row, 0}, {1, count},
              [&](Evaluator &, const Indices &at, int64_t lanes) -> Value {
                Real weight(emit.builder, emit.load(scores, at, lanes));
                return kernel.withCheapRounding(weight.as(weights.element));
              });
}

void AttentionBuilder::finishRows(const PanelPart &panel, const Poly &first,
                                  const Poly &count) {
  emit.loop(count, [&](const Poly &row) {
    Value scale = emit.load(scales, Index{first + row}, 1);
    Interval ownKeys{stepsOf(first) * keysPerStep, keysOf(first + row)};
    emit.runs(
        panel.columns, kernel.target.lanesOf(scores.element),
        [&](const Lanes &run) {
          Index column = Index{panel.firstColumn} + run.index;
          // The tile has summed only the keys that all its rows have.
          auto addKey = [&](const Poly &key, ValueRange sofar) {
            Real value = Real(emit.builder,
                              emit.load(values, {{key}, column}, run.count))
                             .as(scores.element);
            return Values{value * emit.load(scores, {{first + row}, {key}}, 1) +
                          sofar[0]};
          };
          Value common = emit.load(sums, {{row}, run.index}, run.count);
          Real sum(emit.builder, skipsLateKeys()
                                     ? emit.loop(ownKeys, common, addKey)[0]
                                     : common);
          head.finish(firstRow + first + row, {column, run.count}, sum * scale);
        });
  });
}

void AttentionBuilder::buildBlock() {
  head.stageQueries(queries, firstRow, numRows);
  firstKey = 0;
  numKeys = length;
  if (looksForHiddenKeys())
    findVisibleKeys();
  sweep(keys, {firstKey, firstKey + keysOf(numRows - 1)},
        [&](const PanelPart &panel) {
          Product tiles = productWith(queries, keys, panel, 0);
          tiles.sums = scores;
          tiles.sumsAt = [&](const Poly &first, int64_t row) -> Indices {
            return {{first + row}, {panel.firstColumn - firstKey}};
          };
          tiles.build(kernel);
        });
  emit.loop(numRows, [&](const Poly &row) { weigh(row); });
  sweep(values, {0, values.sizes[1]}, [&](const PanelPart &panel) {
    Product tiles = productWith(weights, values, panel, firstKey);
    tiles.stepsAt = [&](const Poly &first) { return stepsOf(first); };
    tiles.sums = sums;
    tiles.sumsAt = [](const Poly &, int64_t row) -> Indices {
      return {{row}, {0}};
    };
    tiles.afterTile = [&](const Poly &first, const Poly &count) {
      finishRows(panel, first, count);
    };
    tiles.build(kernel);
  });
}

void AttentionBuilder::build() {
  // A tile multiplies the padding of a panel too, and garbage can be slow.
  for (const StoredTensor *packed : {&keys, &values})
    if (packed->sizes[1].content() % packed->layout.panelWidth != 0)
      kernel.clear(*packed);
  emit.shareOut(
      head.count(), blocks.count(),
      [&](const Poly &number, const Interval &share) {
        head.select(number);
        kernel.fill(keys, keys.sizes,
                    [&](Evaluator &evaluator, const Indices &at,
                        int64_t lanes) -> Value {
                      return head.element(evaluator, Head::Key, at[1],
                                          roles.depth, at[0], lanes);
                    });
        kernel.fill(values, values.sizes,
                    [&](Evaluator &evaluator, const Indices &at,
                        int64_t lanes) -> Value {
                      return head.element(evaluator, Head::Values, at[0],
                                          roles.column, at[1], lanes);
                    });
        if (looksForHiddenKeys())
          keyPeak = peakOf(values, length) * 0.0 + peakOf(keys, keys.sizes[0]);
        emit.loop(share, [&](const Poly &block) {
          Patch patch = blocks.at(block);
          firstRow = patch.first[0];
          numRows = patch.counts[0];
          buildBlock();
        });
      });
}

static void buildAttention(const Kernel &kernel) {
  AttentionRoles roles =
      *AttentionRoles::of(cast<up::AttentionOp>(anchorOf(kernel.group)));
  if (!buildShortAttention(kernel, roles))
    AttentionBuilder(kernel, roles).build();
}

static bool fitsAttention(up::GroupOp group) {
  if (group.getKind() != "attention")
    return false;
  return !group.getParametersAttr()[0] ||
         hasDotStep(cast<up::AttentionOp>(anchorOf(group)));
}

const Descriptor compiler::attentionKernel = {
    fitsAttention, buildAttention,
    [](Operation *anchor) {
      return AttentionRoles::of(cast<up::AttentionOp>(anchor))->column;
    },
    /*numStaged=*/3};
