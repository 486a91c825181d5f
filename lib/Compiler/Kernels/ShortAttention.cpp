// Attention for a few rows, as when a decoder takes one token. Its limit is the
// speed of memory, so keys and values pass once, from where they lie.

#include "Kernels/Head.h"
#include "Kernels/Product.h"
#include "Kernels/Row.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Beyond that, packing the keys pays.
constexpr int64_t maxRows = 16;
/// The values of so many keys stay in the nearest cache for all rows and
/// panels.
constexpr int64_t keysAtOnce = 32;

namespace {

class ShortBuilder {
public:
  ShortBuilder(const Kernel &kernel, const AttentionRoles &roles);
  bool suits();
  void build();

private:
  Value streamed(Head::Operand operand, const Poly &key, const Lanes &run);
  /// For each of `count` keys, a vector whose lanes add up to its score.
  Values dots(const Poly &row, const Poly &firstKey, int64_t count);
  void score();
  void sumValues();

  const Kernel &kernel;
  Emitter &emit;
  const AttentionRoles &roles;
  Type type;
  Head head;
  const Poly &length, &depth, &columns;
  /// The lanes of a vector along the depth, and the keys that go together.
  int64_t width;
  StoredTensor queries, scores, scales, sums;
};

} // namespace

ShortBuilder::ShortBuilder(const Kernel &kernel, const AttentionRoles &roles)
    : kernel(kernel), emit(kernel.emit), roles(roles), type(scoreTypeOf(roles)),
      head(kernel, roles, type), length(roles.extents[roles.key]),
      depth(roles.extents[roles.depth]), columns(roles.extents[roles.column]),
      width(std::gcd(kernel.target.lanesOf(type), depth.content())) {}

Value ShortBuilder::streamed(Head::Operand operand, const Poly &key,
                             const Lanes &run) {
  return emit.streaming([&]() -> Value {
    Evaluator evaluator = kernel.evaluator();
    return head.element(evaluator, operand, {key},
                        operand == Head::Key ? roles.depth : roles.column,
                        run.index, run.count);
  });
}

bool ShortBuilder::suits() {
  return head.rows().constant().value_or(maxRows + 1) <= maxRows &&
         width * elementBytes(type) >= 16 && *columns.constant() % width == 0 &&
         up::AttentionOp(roles.op).getMasking() != up::Masking::SkipCausal &&
         !emit.wouldGather({head.count(), length}, [&](Indices at) {
           head.select(at[0].base);
           for (Head::Operand operand : {Head::Key, Head::Values})
             streamed(operand, at[1].base, Lanes::from(0, width));
         });
}

Values ShortBuilder::dots(const Poly &row, const Poly &firstKey,
                          int64_t count) {
  Value zero =
      arith::ConstantOp::create(emit.builder, emit.builder.getZeroAttr(type));
  return emit.loop(
      {0, depth.split(width).first}, Values(count, emit.spread(zero, width)),
      [&](const Poly &i, ValueRange sofar) {
        Lanes run = Lanes::from(i * width, width);
        Real query(emit.builder, emit.load(queries, {{row}, run.index}, width));
        Values next;
        for (auto [key, sum] : llvm::enumerate(sofar))
          next.push_back(
              query * streamed(Head::Key, firstKey + int64_t(key), run) + sum);
        return next;
      });
}

void ShortBuilder::score() {
  auto add = [&](Value a, Value b) -> Value {
    return Real(emit.builder, a) + b;
  };
  auto [whole, rest] = emit.space.divide(length, width);
  emit.loop(whole, [&](const Poly &i) {
    emit.loop(head.rows(), [&](const Poly &row) {
      emit.store(
          acrossLanesOfEach(emit.builder, dots(row, i * width, width), add),
          scores, {{row}, {i * width, 1}}, width);
    });
  });
  emit.loop({length - rest, length}, [&](const Poly &key) {
    emit.loop(head.rows(), [&](const Poly &row) {
      emit.store(acrossLanes(emit.builder, dots(row, key, 1)[0], add), scores,
                 {{row}, {key}}, 1);
    });
  });
}

void ShortBuilder::sumValues() {
  int64_t lanes = kernel.target.lanesOf(type), total = *columns.constant();
  kernel.clear(sums);
  emit.loop(emit.ceilDiv(length, keysAtOnce), [&](const Poly &part) {
    Poly firstKey = part * keysAtOnce,
         count = emit.min(length - firstKey, keysAtOnce);
    emit.runs(
        total, lanes * kernel.target.tileVectors, [&](const Lanes &panel) {
          Product tiles;
          tiles.sumType = sums.element;
          tiles.rows = head.rows();
          tiles.rowCases = {*head.rows().constant()};
          tiles.columns = panel.count;
          tiles.isPadded = false;
          tiles.depths = {count};
          tiles.left = [&](const Poly &row, ArrayRef<Poly> key) {
            return emit.load(scores, {{row}, {firstKey + key[0]}}, 1);
          };
          tiles.right = [&](const Lanes &run, ArrayRef<Poly> key) {
            return streamed(Head::Values, firstKey + key[0],
                            {Index{panel.index.base} + run.index, run.count});
          };
          tiles.sums = sums;
          tiles.sumsAt = [&](const Poly &first, int64_t row) -> Indices {
            return {{first + row}, {panel.index.base}};
          };
          tiles.continues = emit.isAtMost(0, 0);
          tiles.build(kernel);
        });
  });
}

void ShortBuilder::build() {
  Poly rows = head.rows();
  queries = emit.scratch(type, {rows, depth});
  scores = emit.scratch(type, {rows, strideOfScores(emit, length + rowSlack)});
  scales = emit.scratch(type, {rows});
  sums = emit.scratch(type, {rows, columns});
  emit.shareOut(head.count(), 1, [&](const Poly &number, const Interval &) {
    head.select(number);
    head.stageQueries(queries, 0, rows);
    score();
    emit.loop(rows, [&](const Poly &row) {
      emit.store(head.weigh(scores, row, row, {0, length}), scales, Index{row},
                 1);
    });
    sumValues();
    emit.loop(rows, [&](const Poly &row) {
      emit.runs(columns, kernel.target.lanesOf(type), [&](const Lanes &run) {
        Real sum(emit.builder, emit.load(sums, {{row}, run.index}, run.count));
        head.finish(row, run, sum * emit.load(scales, Index{row}, 1));
      });
    });
  });
}

bool compiler::buildShortAttention(const Kernel &kernel,
                                   const AttentionRoles &roles) {
  ShortBuilder builder(kernel, roles);
  if (!builder.suits())
    return false;
  builder.build();
  return true;
}
