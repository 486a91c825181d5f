#include "Kernels/Lines.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

static Sizes sizesWithoutPairs(Operation *op, Value tensor) {
  Sizes sizes = sizesOf(tensor);
  sizes.pop_back_n(holdsPairs(op, tensor));
  return sizes;
}

unsigned compiler::innermostDimension(Operation *op) {
  Sizes sizes = sizesWithoutPairs(op, op->getResult(0));
  while (sizes.size() > 1 && sizes.back() == 1)
    sizes.pop_back();
  return sizes.size() - 1;
}

Lines::Lines(const Kernel &kernel)
    : op(anchorOf(kernel.group)),
      axis(op->getAttrOfType<IntegerAttr>("axis").getInt()), kernel(kernel),
      emit(kernel.emit), input(op->getOperand(0)), result(op->getResult(0)) {
  Sizes given = sizesWithoutPairs(op, input);
  counts = sizesWithoutPairs(op, result);
  inputLength = std::exchange(given[axis], 1);
  resultLength = std::exchange(counts[axis], 1);
  for (auto [size, count] : llvm::zip(given, counts))
    require(size, count, count,
            "the input and the result must have as many lines");
}

void Lines::require(const Poly &size, const Poly &least, const Poly &most,
                    StringRef message) const {
  Value holds =
      emit.both(emit.isAtMost(least, size), emit.isAtMost(size, most));
  if (!matchPattern(holds, m_One()))
    cf::AssertOp::create(emit.builder, op->getLoc(), holds, message);
}

void Lines::shareOut(function_ref<void(const Indices &)> body) const {
  emit.shareOut(product(counts), 1, [&](const Poly &line, const Interval &) {
    body(emit.space.delinearize(line, counts));
  });
}

Indices Lines::at(Indices line, const Index &position) const {
  line[axis] = position;
  return line;
}

Indices Lines::withPart(Indices at, Value tensor, int64_t part) const {
  if (holdsPairs(op, tensor))
    at.push_back({part});
  return at;
}

Values Lines::read(const Indices &at, int64_t lanes) const {
  Evaluator evaluator = kernel.evaluator();
  Values parts;
  for (int64_t part = 0; part <= holdsPairs(op, input); ++part)
    parts.push_back(emit.spread(
        evaluator.element(input, withPart(at, input, part), lanes), lanes));
  return parts;
}

std::optional<Index> Lines::placeOf(const std::optional<Path> &path,
                                    int64_t lanes) const {
  return path ? emit.offset(kernel.output, path->elements.at(kernel.result()),
                            lanes)
              : std::nullopt;
}

/// Stores one vector for both parts, if they lie side by side in the output.
bool Lines::tryInterleaving(const Indices &at, int64_t lanes,
                            ValueRange parts) const {
  auto pathOf = [&](int64_t part) {
    return followToResult(result, withPart(at, result, part), emit.space,
                          lanes);
  };
  std::array paths{pathOf(0), pathOf(1)};
  std::optional<Index> place = placeOf(paths[0], lanes);
  if (!place || place->step != 2 ||
      !(placeOf(paths[1], lanes) == *place + Index{1}) ||
      !(paths[0]->bounds == paths[1]->bounds))
    return false;
  emit.when(
      emit.isWithin(paths[0]->bounds, lanes),
      [&] {
        auto last = [&](int64_t part) {
          return emit.spread(kernel.evaluator().elementAfter(
                                 result, parts[part], *paths[part], lanes),
                             lanes);
        };
        Value re = last(0), im = last(1);
        auto sourceOf = [&](int64_t lane) {
          return lane / 2 + lane % 2 * lanes;
        };
        const StoredTensor &output = kernel.output;
        emit.store(vector::ShuffleOp::create(
                       emit.builder, re, im,
                       llvm::map_to_vector(llvm::seq(2 * lanes), sourceOf)),
                   {output.memory,
                    output.element,
                    {product(output.sizes)},
                    Layout::rowMajor(1)},
                   Index{place->base, 1}, 2 * lanes);
      },
      [&] {
        if (!paths[0]->bounds.empty())
          emit.loop(lanes, [&](const Poly &i) {
            write(laneOf(at, i), 1,
                  {emit.lane(parts[0], i), emit.lane(parts[1], i)});
          });
      });
  return true;
}

void Lines::write(const Indices &at, int64_t lanes, ValueRange parts) const {
  if (parts.size() == 2 && lanes > 1 && tryInterleaving(at, lanes, parts))
    return;
  for (auto [part, value] : llvm::enumerate(parts))
    kernel.finish(withPart(at, result, int64_t(part)), lanes, value);
}

bool Lines::readsAlong(unsigned dimension, int64_t lanes) const {
  Sizes sizes = sizesWithoutPairs(op, input);
  lanes = std::min(lanes, emit.typical(sizes[dimension]));
  sizes[dimension] =
      emit.max(emit.space.divide(sizes[dimension], lanes).first, 1);
  return !emit.wouldGather(sizes, [&](Indices some) {
    some[dimension] = Lanes::from(some[dimension].base * lanes, lanes).index;
    read(some, lanes);
  });
}

bool Lines::writesAlong(unsigned dimension, int64_t lanes) const {
  Indices first(counts.size());
  first[dimension].step = 1;
  std::optional<Index> place = placeOf(
      followToResult(result, withPart(first, result, 0), emit.space, lanes),
      lanes);
  return place &&
         (place->step == 1 || (place->step == 2 && holdsPairs(op, result)));
}
