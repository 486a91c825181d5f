#include "Kernels/Words.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

Value compiler::asWords(ImplicitLocOpBuilder &builder, Value vector) {
  auto type = cast<VectorType>(vector.getType());
  int64_t count = type.getNumElements() * type.getElementTypeBitWidth() / 32;
  Value words = vector::BitCastOp::create(
      builder, VectorType::get({count}, builder.getI32Type()), vector);
  return count > 1 ? words : vector::ExtractOp::create(builder, words, 0);
}

WordSource::WordSource(Emitter &emit, const StoredTensor &to, Sizes from,
                       Sizes howMany, Kernel::Elements elements)
    : first(std::move(from)), counts(std::move(howMany)), emit(emit), to(to),
      elements(elements) {
  first.resize(counts.size());
  if (!to.layout.hasWords())
    return;
  int64_t along = to.layout.grouped, size = to.layout.groupSize;
  if (counts[along].content() % size != 0)
    end = first[along] + counts[along];
  first[along] = first[along].split(size).first;
  counts[along] = emit.ceilDiv(counts[along], size);
}

/// Shifts each part of the words to its place.
Value WordSource::fromParts(Evaluator &evaluator, const Indices &at,
                            int64_t lanes) const {
  ImplicitLocOpBuilder &builder = emit.builder;
  int64_t along = to.layout.grouped, size = to.layout.groupSize;
  if (end && lanes > 1 && at[along].step != 0)
    return emit.gather(lanes, [&](int64_t i) {
      return fromParts(evaluator, laneOf(at, i), 1);
    });
  auto number = [&](int64_t value) {
    return emit.spread(arith::ConstantIntOp::create(builder, value, 32), lanes);
  };
  int64_t bits = 32 / size;
  Value words = number(0);
  for (int64_t part = 0; part < size; ++part) {
    Indices own = at;
    own[along] = at[along] * size + Index{part};
    auto addPart = [&]() -> Values {
      Value x = emit.spread(elements(evaluator, own, lanes), lanes);
      Type integer = builder.getIntegerType(to.element.getIntOrFloatBitWidth());
      x = builder.createOrFold<arith::BitcastOp>(shapedLike(x, integer), x);
      x = arith::ExtUIOp::create(builder, words.getType(), x);
      x = arith::AndIOp::create(builder, x, number((1 << bits) - 1));
      x = arith::ShLIOp::create(builder, x, number(part * bits));
      return {arith::OrIOp::create(builder, words, x)};
    };
    words =
        (end && part > 0 ? emit.choose(emit.isAtMost(own[along].base + 1, *end),
                                       addPart, [&] { return Values{words}; })
                         : addPart())[0];
  }
  return words;
}

Value WordSource::operator()(Evaluator &evaluator, const Indices &at,
                             int64_t lanes) const {
  if (!to.layout.hasWords())
    return elements(evaluator, at, lanes);
  int64_t along = to.layout.grouped, size = to.layout.groupSize;
  auto parts = [&] { return Values{fromParts(evaluator, at, lanes)}; };
  if (lanes == 1 || at[along].step != 1 ||
      to.element.getIntOrFloatBitWidth() * size != 32)
    return parts()[0];
  // Along the words, a longer vector of elements has the right bits already.
  Indices start = at;
  start[along].base *= size;
  auto whole = [&] {
    Value all = elements(evaluator, start, lanes * size);
    return Values{asWords(emit.builder, emit.spread(all, lanes * size))};
  };
  if (!end)
    return whole()[0];
  return emit.choose(emit.isAtMost(start[along].base + lanes * size, *end),
                     whole, parts)[0];
}
