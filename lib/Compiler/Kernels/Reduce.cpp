// The evaluator's reductions.

#include "IR/Anchor.h"
#include "Kernels/Evaluator.h"
#include "Kernels/Math.h"
#include "Upstream/Mlir.h"
#include "upraise/Match/Linalg.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// A longer sum is added up in parts, each from zero, or it would lose digits.
constexpr int64_t partSteps = 2048;

std::optional<Evaluator::Reordering>
Evaluator::reorderingOf(linalg::GenericOp op) {
  Operation *combiner = combinerOf(op->getResult(0));
  if (std::optional<Gate> gate = Gate::of(op))
    combiner =
        op->hasAttr(rolesAttrName) ? gate->passed().getDefiningOp() : nullptr;
  Type type = getElementTypeOrSelf(op.getResult(0));
  if (!combiner)
    return std::nullopt;
  if (isa<arith::AddFOp>(combiner))
    return Reordering{combiner, emit.builder.getFloatAttr(type, -0.0)};
  std::optional<TypedAttr> neutral = upstream::neutralElementOf(combiner);
  return neutral ? std::optional(Reordering{combiner, *neutral}) : std::nullopt;
}

std::optional<Evaluator::Span>
Evaluator::passing(const Gate &gate, ArrayRef<Index> loops, int64_t lanes) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Poly extent = loopSizes(gate.op)[gate.loop];
  Values bounds;
  for (OpOperand *operand : {gate.begin, gate.end ? gate.end : gate.begin}) {
    Value bound =
        operandElement(operand->get(), gate.map(operand), loops, lanes);
    if (isa<VectorType>(bound.getType()))
      return std::nullopt;
    bounds.push_back(
        arith::IndexCastOp::create(builder, builder.getIndexType(), bound));
  }
  if (!gate.end)
    bounds[1] = arith::AddIOp::create(builder, bounds[0], emit.index(1));
  Value first = arith::MaxSIOp::create(builder, bounds[0], emit.index(0));
  Value end = arith::MaxSIOp::create(
      builder, arith::MinSIOp::create(builder, bounds[1], emit.index(extent)),
      first);
  return Span{gate.loop, emit.bind(first, extent),
              emit.bind(arith::SubIOp::create(builder, end, first),
                        (gate.end ? extent : 1) + 1)};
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
        std::min(emit.typical(span.count), reductionLanes) >= 4)
      return reduceAcrossLanes(op, loops, span, *how, total);
  }
  auto step = [&](const Poly &i, ValueRange carried) -> Values {
    loops[span.loop] = {span.first + i};
    return {emit.spread(reduce(op, loops, open.drop_front(), carried[0], lanes),
                        lanes)};
  };
  return emit.loop({0, span.count}, emit.spread(total, lanes), step)[0];
}

/// Null if the outermost span is one part already.
Value Evaluator::reduceInParts(linalg::GenericOp op, const Indices &loops,
                               ArrayRef<Span> open, const Reordering &how,
                               Value total, int64_t lanes) {
  const Span &span = open.front();
  int64_t inner = 1;
  for (const Span &each : open.drop_front())
    inner *= emit.typical(each.count);
  int64_t part = std::max<int64_t>(1, partSteps / inner);
  if (emit.space.isNonNegative(part - span.count) ||
      !isa<arith::AddFOp>(how.combiner))
    return {};
  auto addPart = [&](const Poly &i, ValueRange sofar) -> Values {
    SmallVector<Span> spans(open);
    spans[0] = {span.loop, span.first + i * part,
                part == 1 ? 1 : emit.min(span.count - i * part, part)};
    Value zero = arith::ConstantOp::create(emit.builder, how.neutral);
    return {onLanes(*how.combiner,
                    {sofar[0], reduce(op, loops, spans, zero, lanes)}, lanes)};
  };
  return emit.loop({0, emit.ceilDiv(span.count, part)},
                   emit.spread(total, lanes), addPart)[0];
}

/// Keeps a partial result in each lane.
Value Evaluator::reduceAcrossLanes(linalg::GenericOp op, Indices loops,
                                   const Span &span, const Reordering &how,
                                   Value total) {
  int64_t lanes = std::min<int64_t>(
      reductionLanes, llvm::bit_floor<uint64_t>(emit.typical(span.count)));
  Poly vectors = emit.space.divide(span.count, lanes).first;
  Value partial =
      emit.spread(arith::ConstantOp::create(emit.builder, how.neutral), lanes);
  partial =
      emit.loop({0, vectors}, partial, [&](const Poly &i, ValueRange sums) {
        loops[span.loop] = {span.first + i * lanes, 1};
        return Values{iteration(op, loops, sums[0], lanes)};
      })[0];
  Value own = acrossLanes(emit.builder, partial, [&](Value a, Value b) {
    return onLanes(*how.combiner, {a, b},
                   cast<VectorType>(a.getType()).getNumElements());
  });
  own = emit.loop({vectors * lanes, span.count}, own,
                  [&](const Poly &i, ValueRange sums) {
                    loops[span.loop] = {span.first + i};
                    return Values{iteration(op, loops, sums[0], 1)};
                  })[0];
  return onLanes(*how.combiner, {total, own}, 1);
}
