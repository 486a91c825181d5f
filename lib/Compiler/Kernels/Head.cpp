#include "Kernels/Head.h"
#include "Kernels/Row.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Type compiler::scoreTypeOf(const AttentionRoles &roles) {
  Builder builder(roles.op->getContext());
  bool isWide = llvm::any_of(roles.op->getOperandTypes(), [](Type type) {
    return getElementTypeOrSelf(type).isF64();
  });
  return isWide ? builder.getF64Type() : builder.getF32Type();
}

Head::Head(const Kernel &kernel, const AttentionRoles &roles, Type factor)
    : kernel(kernel), emit(kernel.emit), roles(roles), factor(factor),
      scoreType(scoreTypeOf(roles)),
      scalesScores(factor != scoreType ||
                   this->roles.op.getScaled() == up::Scaled::Scores),
      origin(roles.extents.size()) {
  for (unsigned loop : roles.batches)
    batches.push_back(loop == roles.shared
                          ? *roles.extents[loop].constant() / roles.sharers
                          : roles.extents[loop]);
}

void Head::select(const Poly &number) {
  for (auto [loop, index] :
       llvm::zip(roles.batches, emit.space.delinearize(number, batches)))
    origin[loop] = index * (loop == roles.shared ? roles.sharers : 1);
}

Indices Head::loopsAt(const Poly &row, unsigned loop,
                      const Index &index) const {
  Indices loops = origin;
  auto [position, sharer] = emit.space.divide(row, roles.sharers);
  if (roles.query)
    loops[*roles.query] = {position};
  if (roles.shared)
    loops[*roles.shared].base += sharer;
  loops[loop] = index;
  return loops;
}

Real Head::element(Evaluator &evaluator, unsigned operand, const Indices &loops,
                   int64_t lanes) const {
  Value value = evaluator.operandElement(roles.op->getOperand(operand),
                                         roles.map(operand), loops, lanes);
  return Real(emit.builder, emit.spread(value, lanes))
      .as(operand < Scale ? factor : scoreType);
}

Real Head::element(Evaluator &evaluator, Operand operand, const Index &key,
                   unsigned loop, const Index &index, int64_t lanes) const {
  Indices loops = loopsAt(0, loop, index);
  loops[roles.key] = key;
  return element(evaluator, operand, loops, lanes);
}

Value Head::masked(Real score, const Indices &loops, int64_t lanes) const {
  using up::Masking;
  up::AttentionOp op = roles.op;
  Masking masking = op.getMasking();
  Evaluator evaluator = kernel.evaluator();
  unsigned bias = FirstMask + op.getNumMaskingOperands();
  if (scalesScores)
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

void Head::stageQueries(const StoredTensor &to, const Poly &first,
                        const Poly &count) const {
  auto queryAt = [&](Evaluator &evaluator, const Indices &loops,
                     int64_t lanes) -> Value {
    Real query = element(evaluator, Query, loops, lanes);
    return scalesScores ? query
                        : query * element(evaluator, Scale, loops, lanes);
  };
  kernel.fill(to, {count, to.sizes[1]},
              [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
                Indices loops = loopsAt(first + at[0].base, roles.depth, at[1]);
                if (at[0].step == 0)
                  return queryAt(evaluator, loops, lanes);
                if (roles.shared)
                  return emit.gather(lanes, [&](int64_t i) {
                    Indices own = laneOf(at, i);
                    return queryAt(
                        evaluator,
                        loopsAt(first + own[0].base, roles.depth, own[1]), 1);
                  });
                loops[*roles.query].step = at[0].step;
                return queryAt(evaluator, loops, lanes);
              });
}

Real Head::weigh(const StoredTensor &scores, const Poly &place, const Poly &row,
                 const Interval &keys) const {
  up::AttentionOp op = roles.op;
  Poly length = keys.end - keys.begin;
  if (!op.getMask().empty() || op.getCapAttr() || scalesScores)
    emit.runs(length, kernel.target.lanesOf(scoreType), [&](const Lanes &run) {
      Indices at{{place}, run.index};
      Real score(emit.builder, emit.load(scores, at, run.count));
      Indices loops = loopsAt(row, roles.key, Index{keys.begin} + run.index);
      emit.store(masked(score, loops, run.count), scores, at, run.count);
    });
  bool allowsEmpty = op.getMaskedRows() == up::MaskedRows::Zero;
  return Row::scaleFor(Row(emit, scores, {{place}}, length)
                           .exponentiate(allowsEmpty, true)
                           .total);
}

void Head::finish(const Poly &row, const Lanes &columns,
                  const Real &result) const {
  auto type = cast<ShapedType>(roles.op->getResult(0).getType());
  Indices at = loopsAt(row, roles.column, columns.index);
  at.resize(type.getRank());
  kernel.finish(at, columns.count, result.as(type.getElementType()));
}
