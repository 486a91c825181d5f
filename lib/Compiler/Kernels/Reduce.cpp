// The evaluator's reductions.

#include "Kernels/Evaluator.h"
#include "upraise/Match/detail/Step.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// A longer sum is added up in parts, each from zero, or it would lose digits.
constexpr int64_t partSteps = 2048;

std::optional<Evaluator::Reordering>
Evaluator::reorderingOf(linalg::GenericOp op) {
  auto accumulation = upraise::detail::accumulationOf(
      upraise::detail::Nest::of(op), op.getResult(0));
  Type type = getElementTypeOrSelf(op.getResult(0));
  // Upstream's table of neutral elements needs a bit width.
  if (!accumulation || type.isIndex())
    return std::nullopt;
  Operation *combiner = accumulation->combiner;
  if (isa<arith::AddFOp>(combiner))
    return Reordering{combiner, emit.builder.getFloatAttr(type, -0.0)};
  std::optional<TypedAttr> neutral = arith::getNeutralElement(combiner);
  return neutral ? std::optional(Reordering{combiner, *neutral}) : std::nullopt;
}

Value Evaluator::reduce(linalg::GenericOp op, Indices loops,
                        ArrayRef<Span> open, Value total, int64_t lanes) {
  if (open.empty())
    return iteration(op, loops, total, lanes);
  const Span &span = open.front();
  if (std::optional<Reordering> how = reorderingOf(op)) {
    if (Value parts = reduceInParts(op, loops, open, *how, total, lanes))
      return parts;
    if (lanes == 1 && open.size() == 1 &&
        std::min(span.count, reductionLanes) >= 4)
      return reduceAcrossLanes(op, loops, span, *how, total);
  }
  auto step = [&](AffineExpr i, ValueRange carried) -> Values {
    loops[span.loop] = {span.first + i};
    return {emit.spread(reduce(op, loops, open.drop_front(), carried[0], lanes),
                        lanes)};
  };
  return emit.loop(span.count, emit.spread(total, lanes), step)[0];
}

/// Null if the outermost span is one part already.
Value Evaluator::reduceInParts(linalg::GenericOp op, const Indices &loops,
                               ArrayRef<Span> open, const Reordering &how,
                               Value total, int64_t lanes) {
  const Span &span = open.front();
  int64_t inner = 1;
  for (const Span &each : open.drop_front())
    inner *= each.count;
  int64_t part = std::max<int64_t>(1, partSteps / inner);
  if (span.count <= part || !isa<arith::AddFOp>(how.combiner))
    return {};
  auto addPart = [&](AffineExpr first, int64_t count, Value sofar) {
    SmallVector<Span> spans(open);
    spans[0] = {span.loop, span.first + first, count};
    Value zero = arith::ConstantOp::create(emit.builder, how.neutral);
    return onLanes(*how.combiner,
                   {sofar, reduce(op, loops, spans, zero, lanes)}, lanes);
  };
  total = emit.loop(span.count / part, emit.spread(total, lanes),
                    [&](AffineExpr i, ValueRange sofar) {
                      return Values{addPart(i * part, part, sofar[0])};
                    })[0];
  int64_t rest = span.count % part;
  return rest == 0 ? total
                   : addPart(emit.space.constant(span.count - rest).base, rest,
                             total);
}

/// Keeps a partial result in each lane.
Value Evaluator::reduceAcrossLanes(linalg::GenericOp op, Indices loops,
                                   Span span, const Reordering &how,
                                   Value total) {
  int64_t lanes =
      std::min<int64_t>(reductionLanes, llvm::bit_floor<uint64_t>(span.count));
  Value partial =
      emit.spread(arith::ConstantOp::create(emit.builder, how.neutral), lanes);
  partial = emit.loop(span.count / lanes, partial,
                      [&](AffineExpr i, ValueRange sums) {
                        loops[span.loop] = {span.first + i * lanes, 1};
                        return Values{iteration(op, loops, sums[0], lanes)};
                      })[0];
  for (int64_t half = lanes / 2; half > 0; half /= 2) {
    auto part = [&](int64_t first) -> Value {
      return vector::ShuffleOp::create(
          emit.builder, partial, partial,
          llvm::to_vector(llvm::seq(first, first + half)));
    };
    partial = onLanes(*how.combiner, {part(0), part(half)}, half);
  }
  Value own = emit.loop(span.count % lanes, emit.lane(partial, 0),
                        [&](AffineExpr i, ValueRange sums) {
                          loops[span.loop] = {span.first + i +
                                              span.count / lanes * lanes};
                          return Values{iteration(op, loops, sums[0], 1)};
                        })[0];
  return onLanes(*how.combiner, {total, own}, 1);
}
