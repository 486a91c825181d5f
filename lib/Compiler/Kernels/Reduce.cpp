// The evaluator's reductions.

#include "IR/Anchor.h"
#include "Kernels/Evaluator.h"
#include "Kernels/Integer.h"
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
  std::optional<Reordering> how = reorderingOf(op);
  if (how)
    if (Value parts = reduceInParts(op, loops, open, *how, total, lanes))
      return parts;
  auto step = [&](const Poly &i, ValueRange carried) -> Values {
    loops[span.loop] = {span.first + i};
    return {emit.spread(reduce(op, loops, open.drop_front(), carried[0], lanes),
                        lanes)};
  };
  auto inOrder = [&] {
    return emit.loop({0, span.count}, emit.spread(total, lanes), step);
  };
  if (!how || lanes > 1 ||
      std::min(emit.typical(open.back().count), reductionLanes) < 4)
    return inOrder()[0];
  // Dynamic lines may be too long for one part, whatever they usually are.
  Poly terms = isa<arith::AddFOp>(how->combiner) ? 1 : 0;
  for (const Span &each : open)
    terms *= each.count;
  return emit.choose(
      emit.isAtMost(terms, partSteps),
      [&] { return Values{reduceAcrossLanes(op, loops, open, *how, total)}; },
      inOrder)[0];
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

/// `partials` are a wide vector, a narrow one and a scalar.
Values Evaluator::reduceLine(linalg::GenericOp op, Indices loops,
                             const Span &span, Values partials) {
  auto lanesOf = [](Value vector) {
    return cast<VectorType>(vector.getType()).getNumElements();
  };
  auto step = [&](const Poly &position, Value sofar, int64_t lanes) {
    loops[span.loop] = Lanes::from(span.first + position, lanes).index;
    return emit.spread(iteration(op, loops, sofar, lanes), lanes);
  };
  int64_t wide = lanesOf(partials[0]), narrow = lanesOf(partials[1]);
  Poly vectors, rest;
  std::tie(vectors, rest) = emit.space.divide(span.count, wide);
  partials[0] = emit.loop({0, vectors}, partials[0],
                          [&](const Poly &i, ValueRange sofar) {
                            return Values{step(i * wide, sofar[0], wide)};
                          })[0];
  // The last vector moves back to fit, and leaves out the lanes that are done.
  auto stepNarrow = [&](const Poly &i, ValueRange sofar) -> Values {
    Poly wanted = vectors * wide + i * narrow;
    if (rest.content() % narrow == 0)
      return {step(wanted, sofar[0], narrow)};
    Poly first = emit.min(wanted, span.count - narrow);
    auto i32 = [&](Value index) {
      return Integer(emit, index).as(emit.builder.getI32Type());
    };
    Integer isNew = i32(indexLanes({0, 1}, narrow)) >= wanted - first;
    return {isNew.select(step(first, sofar[0], narrow), sofar[0])};
  };
  auto stepScalar = [&](const Poly &i, ValueRange sofar) -> Values {
    return {step(i, sofar[0], 1)};
  };
  Values tails = emit.choose(
      emit.isAtMost(narrow, span.count),
      [&] {
        Interval all{0, emit.ceilDiv(rest, narrow)};
        return Values{emit.loop(all, partials[1], stepNarrow)[0], partials[2]};
      },
      [&] {
        return Values{partials[1],
                      emit.loop({0, span.count}, partials[2], stepScalar)[0]};
      });
  return {partials[0], tails[0], tails[1]};
}

/// Keeps a partial result in each lane, from line to line.
Value Evaluator::reduceAcrossLanes(linalg::GenericOp op, Indices loops,
                                   ArrayRef<Span> open, const Reordering &how,
                                   Value total) {
  int64_t wide = std::min<int64_t>(
      reductionLanes,
      llvm::bit_floor<uint64_t>(emit.typical(open.back().count)));
  int64_t narrow = std::clamp<int64_t>(reductionLanes / 4, 4, wide);
  std::function<Values(size_t, ValueRange)> from = [&](size_t depth,
                                                       ValueRange partials) {
    const Span &span = open[depth];
    if (depth + 1 == open.size())
      return reduceLine(op, loops, span, partials);
    return emit.loop({0, span.count}, partials,
                     [&](const Poly &i, ValueRange sofar) {
                       loops[span.loop] = {span.first + i};
                       return from(depth + 1, sofar);
                     });
  };
  Value neutral = arith::ConstantOp::create(emit.builder, how.neutral);
  Values partials = from(
      0, {emit.spread(neutral, wide), emit.spread(neutral, narrow), total});
  auto combine = [&](Value a, Value b) {
    auto type = dyn_cast<VectorType>(a.getType());
    return onLanes(*how.combiner, {a, b}, type ? type.getNumElements() : 1);
  };
  Value all = partials[1];
  for (int64_t first = 0; first < wide; first += narrow)
    all = combine(all, vector::ExtractStridedSliceOp::create(
                           emit.builder, partials[0], first, narrow, 1));
  return combine(partials[2], acrossLanes(emit.builder, all, combine));
}
