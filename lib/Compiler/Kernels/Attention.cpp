// Fused attention. The keys and values of one head are packed, and a few
// queries at a time get their scores, their softmax and their sum of values.

#include "IR/AttentionRoles.h"
#include "Kernels/Blocks.h"
#include "Kernels/Descriptor.h"
#include "Kernels/Product.h"
#include "Kernels/Row.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// Only so many rows of the score matrix ever exist.
constexpr int64_t queriesAtOnce = 64;

namespace {

class AttentionBuilder {
public:
  explicit AttentionBuilder(const Kernel &kernel);
  void build();

private:
  enum Operand { Query, Key, Values, Scale, FirstMask };
  /// A loop, and an index along it.
  using Place = std::pair<std::optional<unsigned>, Index>;

  Indices loopsAt(ArrayRef<Place> places) const;
  Real element(Evaluator &evaluator, unsigned operand, const Indices &loops,
               int64_t lanes) const;
  void pack(const StoredTensor &to, Operand operand, unsigned down,
            unsigned across);
  Product productWith(const StoredTensor &left, const StoredTensor &right,
                      const PanelPart &panel) const;
  bool skipsKeys() const {
    return up::AttentionOp(roles.op).getMasking() == up::Masking::SkipCausal;
  }
  /// A scale on narrow queries would round them.
  bool scalesScores() const {
    return step || up::AttentionOp(roles.op).getScaled() == up::Scaled::Scores;
  }
  /// How many keys count for a row of the present queries.
  Poly keysOf(const Poly &row) const;
  /// The steps that take in no more keys than that.
  Poly stepsOf(const Poly &row) const;
  void sweep(const StoredTensor &packed, const Poly &columns,
             function_ref<void(const PanelPart &)> body);
  Value masked(Real score, const Indices &loops, int64_t lanes) const;
  void weigh(const Poly &row);
  void finishRows(const PanelPart &panel, const Poly &first, const Poly &count);
  void buildQueries();

  const Kernel &kernel;
  Emitter &emit;
  AttentionRoles roles;
  /// If set, both products are on bf16, and `weights` is a rounded copy of
  /// `scores`.
  const DotStep *step = nullptr;
  int64_t keysPerStep = 1;
  Blocks blocks;
  StoredTensor queries, keys, values, scores, weights, scales, sums;
  /// Where the code being written is.
  Indices head;
  Poly firstQuery, numQueries;
};

} // namespace

AttentionBuilder::AttentionBuilder(const Kernel &kernel)
    : kernel(kernel), emit(kernel.emit),
      roles(*AttentionRoles::of(cast<up::AttentionOp>(anchorOf(kernel.group)))),
      blocks(emit, {roles.query ? roles.extents[*roles.query] : 1},
             queriesAtOnce) {
  const Target &target = kernel.target;
  Type f32 = emit.builder.getF32Type();
  const Poly &length = roles.extents[roles.key],
             &depth = roles.extents[roles.depth],
             &columns = roles.extents[roles.column];
  int64_t keyPanel = length.constant()
                         ? target.panelWidth(f32, length.constant())
                         : 2 * target.lanes;
  int64_t valuePanel = target.panelWidth(f32, columns.constant());
  Poly rows = blocks.largest()[0] + maxTileRows;
  Poly room = length + std::max(keyPanel, rowSlack) + 16;
  Poly stride = emit.min(emit.space.divide(room, 16).first * 16, room);

  if (kernel.parameter(0)) {
    step = target.stepFor(Factor::BFloat16, Factor::BFloat16);
    keysPerStep = step->depth();
  }
  Type factor = step ? emit.builder.getBF16Type() : f32;
  Layout left{{0, 1}, 0, 1, 1, keysPerStep};
  auto right = [&](int64_t width) {
    return Layout{{1, 0}, 1, width, 0, keysPerStep};
  };
  queries = emit.scratch(factor, {rows, depth}, left);
  keys = emit.scratch(factor, {depth, length}, right(keyPanel));
  values = emit.scratch(factor, {length, columns}, right(valuePanel));
  scores = emit.scratch(f32, {rows, stride});
  weights = step ? emit.scratch(factor, {rows, stride}, left) : scores;
  scales = emit.scratch(f32, {rows});
  sums = emit.scratch(f32, {maxTileRows, valuePanel});
}

Indices AttentionBuilder::loopsAt(ArrayRef<Place> places) const {
  Indices loops = head;
  for (const auto &[loop, index] : places)
    if (loop)
      loops[*loop] = index;
  return loops;
}

Real AttentionBuilder::element(Evaluator &evaluator, unsigned operand,
                               const Indices &loops, int64_t lanes) const {
  Value value = evaluator.operandElement(roles.op->getOperand(operand),
                                         roles.map(operand), loops, lanes);
  return Real(emit.builder, emit.spread(value, lanes))
      .as(operand < Scale ? keys.element : scores.element);
}

void AttentionBuilder::pack(const StoredTensor &to, Operand operand,
                            unsigned down, unsigned across) {
  kernel.fill(to, to.sizes,
              [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
                Indices loops = loopsAt({{down, at[0]}, {across, at[1]}});
                return Value(element(evaluator, operand, loops, lanes));
              });
}

Product AttentionBuilder::productWith(const StoredTensor &left,
                                      const StoredTensor &right,
                                      const PanelPart &panel) const {
  Product tiles;
  tiles.sumType = scores.element;
  tiles.step = step;
  tiles.rows = numQueries;
  tiles.rowCases = blocks.cases();
  tiles.columns = panel.columns;
  tiles.depths = {emit.ceilDiv(right.sizes[0], keysPerStep)};
  auto load = step ? &Emitter::loadWords : &Emitter::load;
  tiles.left = [this, load, &left](const Poly &row, ArrayRef<Poly> depth) {
    return (emit.*load)(left, {{row}, {depth[0] * keysPerStep}}, 1);
  };
  tiles.right = [&, this, load](const Lanes &columns, ArrayRef<Poly> depth) {
    return (emit.*load)(
        right,
        {{depth[0] * keysPerStep}, Index{panel.firstColumn} + columns.index},
        columns.count);
  };
  return tiles;
}

Poly AttentionBuilder::keysOf(const Poly &row) const {
  const Poly &length = roles.extents[roles.key];
  if (!skipsKeys())
    return length;
  ArrayRef<int64_t> along = *up::AttentionOp(roles.op).getQueries();
  Indices loops = loopsAt({{roles.query, {firstQuery + row}}});
  return emit.min((along.empty() ? 0 : loops[along.front()].base) + 1, length);
}

Poly AttentionBuilder::stepsOf(const Poly &row) const {
  return skipsKeys() ? emit.space.divide(keysOf(row), keysPerStep).first
                     : emit.ceilDiv(keysOf(row), keysPerStep);
}

/// Visits the panels that hold the first `columns`.
void AttentionBuilder::sweep(const StoredTensor &packed, const Poly &columns,
                             function_ref<void(const PanelPart &)> body) {
  int64_t width = packed.layout.panelWidth;
  PanelSweep{packed.sizes[1], width, 1, 1, 0, 0, 0}.build(
      emit, {0, emit.ceilDiv(columns, width)}, body);
}

/// A score after its scale, the cap, the bias and the mask.
Value AttentionBuilder::masked(Real score, const Indices &loops,
                               int64_t lanes) const {
  using up::Masking;
  up::AttentionOp op = roles.op;
  Masking masking = op.getMasking();
  Evaluator evaluator = kernel.evaluator();
  unsigned bias = FirstMask + op.getNumMaskingOperands();
  if (scalesScores())
    score = score * element(evaluator, Scale, loops, lanes);
  if (FloatAttr cap = op.getCapAttr())
    score = score.apply<math::TanhOp>() * cap.getValueAsDouble();
  if (bias < op->getNumOperands())
    score = score + element(evaluator, bias, loops, lanes);
  if (bias == FirstMask)
    return score;
  Real fill = element(evaluator, bias - 1, loops, lanes);
  if (masking == Masking::Add)
    return score + fill;

  Value test;
  if (std::optional<ArrayRef<int64_t>> along = op.getQueries()) {
    Index query = along->empty() ? Index() : loops[along->front()];
    auto narrow = [&](const Index &index) -> Value {
      return arith::IndexCastOp::create(
          emit.builder,
          lanes == 1 ? Type(emit.builder.getI32Type())
                     : VectorType::get({lanes}, emit.builder.getI32Type()),
          emit.spread(evaluator.indexLanes(index, lanes), lanes));
    };
    // The lanes' own part of the index is a constant on this side.
    const Index &key = loops[roles.key];
    test = arith::CmpIOp::create(emit.builder, arith::CmpIPredicate::sgt,
                                 narrow({0, key.step}),
                                 narrow({query.base - key.base}));
  } else {
    test = evaluator.operandElement(op->getOperand(FirstMask),
                                    roles.map(FirstMask), loops, lanes);
  }
  bool adds = masking == Masking::AddWhere || masking == Masking::AddUnless ||
              masking == Masking::AddCausal;
  Value hidden = fill, shown = adds ? score.like(0) : score;
  if (masking == Masking::AddUnless || masking == Masking::FillUnless)
    std::swap(hidden, shown);
  Value chosen = arith::SelectOp::create(emit.builder, test, hidden, shown);
  return adds ? score + chosen : chosen;
}

/// Turns a row of scores into weights, but for a factor.
void AttentionBuilder::weigh(const Poly &row) {
  Poly length = keysOf(row);
  if (!roles.op.getMask().empty() || roles.op.getCapAttr() || scalesScores())
    emit.runs(length, kernel.target.lanes, [&](const Lanes &run) {
      Indices at{{row}, run.index};
      Real score(emit.builder, emit.load(scores, at, run.count));
      Indices loops =
          loopsAt({{roles.query, {firstQuery + row}}, {roles.key, run.index}});
      emit.store(masked(score, loops, run.count), scores, at, run.count);
    });
  bool allowsEmpty = roles.op.getMaskedRows() == up::MaskedRows::Zero;
  Real total =
      Row(emit, scores, {{row}}, length).exponentiate(allowsEmpty, true).total;
  emit.store(Row::scaleFor(total), scales, Index{row}, 1);
  if (!step)
    return;
  kernel.fill(weights, {row, 0}, {1, length},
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
    emit.runs(panel.columns, kernel.target.lanes, [&](const Lanes &run) {
      Index column = Index{panel.firstColumn} + run.index;
      Indices at = loopsAt(
          {{roles.query, {firstQuery + first + row}}, {roles.column, column}});
      at.resize(roles.op.getType().getRank());
      // The tile has summed only the keys that all its rows have.
      auto addKey = [&](const Poly &key, ValueRange sofar) {
        Real value =
            Real(emit.builder, emit.load(values, {{key}, column}, run.count))
                .as(scores.element);
        return Emitter::Values{
            value * emit.load(scores, {{first + row}, {key}}, 1) + sofar[0]};
      };
      Value common = emit.load(sums, {{row}, run.index}, run.count);
      Real sum(emit.builder,
               skipsKeys() ? emit.loop(ownKeys, common, addKey)[0] : common);
      kernel.finish(at, run.count,
                    (sum * scale).as(roles.op.getType().getElementType()));
    });
  });
}

void AttentionBuilder::buildQueries() {
  kernel.fill(queries, {numQueries, queries.sizes[1]},
              [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
                Indices loops =
                    loopsAt({{roles.query, Index{firstQuery} + at[0]},
                             {roles.depth, at[1]}});
                Real query = element(evaluator, Query, loops, lanes);
                return Value(scalesScores() ? query
                                            : query * element(evaluator, Scale,
                                                              loops, lanes));
              });
  sweep(keys, keysOf(numQueries - 1), [&](const PanelPart &panel) {
    Product tiles = productWith(queries, keys, panel);
    tiles.sums = scores;
    tiles.sumsAt = [&](const Poly &first, int64_t row) -> Indices {
      return {{first + row}, {panel.firstColumn}};
    };
    tiles.build(kernel);
  });
  emit.loop(numQueries, [&](const Poly &row) { weigh(row); });
  sweep(values, values.sizes[1], [&](const PanelPart &panel) {
    Product tiles = productWith(weights, values, panel);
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
  Sizes heads = llvm::map_to_vector<4>(
      roles.batches, [&](unsigned loop) { return roles.extents[loop]; });
  emit.shareOut(
      product(heads), blocks.count(),
      [&](const Poly &number, const Interval &share) {
        head.assign(roles.extents.size(), Index());
        for (auto [loop, index] :
             llvm::zip(roles.batches, emit.space.delinearize(number, heads)))
          head[loop] = index;
        pack(keys, Key, roles.depth, roles.key);
        pack(values, Values, roles.key, roles.column);
        emit.loop(share, [&](const Poly &block) {
          Patch patch = blocks.at(block);
          firstQuery = patch.first[0];
          numQueries = patch.counts[0];
          buildQueries();
        });
      });
}

static bool fitsAttention(up::GroupOp group) {
  if (group.getKind() != "attention")
    return false;
  return !group.getParametersAttr()[0] ||
         hasDotStep(cast<up::AttentionOp>(anchorOf(group)));
}

const Descriptor compiler::attentionKernel = {
    fitsAttention,
    [](const Kernel &kernel) { AttentionBuilder(kernel).build(); },
    [](Operation *anchor) {
      return AttentionRoles::of(cast<up::AttentionOp>(anchor))->column;
    },
    /*numStaged=*/3};
