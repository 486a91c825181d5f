// What hand-written patterns need to follow an idiom from one linalg.generic to
// the next. Each function tests the scalar op first, since that fails soonest.

#ifndef UPRAISE_BENCH_MATCHER_INPUTS_GENERICS_H
#define UPRAISE_BENCH_MATCHER_INPUTS_GENERICS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace generics {

using namespace mlir;

/// An operand of a scalar op: a tensor that is read through a map, or a scalar.
struct Input {
  Value value;
  AffineMap map;

  explicit operator bool() const { return bool(value); }
  bool operator==(const Input &other) const {
    return value == other.value && map == other.map;
  }
  bool operator!=(const Input &other) const { return !(*this == other); }
};

inline Input inputOf(linalg::GenericOp generic, Value scalar) {
  auto argument = dyn_cast<BlockArgument>(scalar);
  if (!argument || argument.getOwner() != generic.getBody())
    return {scalar, {}};
  OpOperand *operand = generic.getMatchingOpOperand(argument);
  return {operand->get(), generic.getMatchingIndexingMap(operand)};
}

/// Null unless `generic` has one result.
inline Value yieldedBy(linalg::GenericOp generic) {
  return generic && generic->getNumResults() == 1
             ? generic.getBody()->getTerminator()->getOperand(0)
             : Value();
}

inline bool isElementwise(linalg::GenericOp generic) {
  return generic.getNumParallelLoops() == generic.getNumLoops() &&
         generic.getIndexingMapsArray().back().isIdentity();
}

/// A generic that computes each element with one scalar op.
template <typename OpTy>
struct Elementwise {
  linalg::GenericOp generic;
  OpTy op;

  explicit operator bool() const { return bool(generic); }
  Input operator[](unsigned index) const {
    return inputOf(generic, op->getOperand(index));
  }
};

/// The map of `input` is null at the root.
template <typename OpTy>
Elementwise<OpTy> elementwise(Input input) {
  if (!input)
    return {};
  auto generic = input.value.getDefiningOp<linalg::GenericOp>();
  Value yielded = yieldedBy(generic);
  auto op = yielded ? yielded.getDefiningOp<OpTy>() : OpTy();
  if (!op || op->getBlock() != generic.getBody() ||
      (input.map && !input.map.isIdentity()) || !isElementwise(generic))
    return {};
  return {generic, op};
}

/// The operand, if `input` is a unary OpTy.
template <typename OpTy>
Input operandOf(Input input) {
  auto unary = elementwise<OpTy>(input);
  return unary ? unary[0] : Input();
}

/// The source, if `value` is from a generic that only copies or broadcasts.
inline Input copiedBy(Value value) {
  auto generic = value.getDefiningOp<linalg::GenericOp>();
  Value yielded = yieldedBy(generic);
  return yielded && isa<BlockArgument>(yielded) && isElementwise(generic)
             ? inputOf(generic, yielded)
             : Input();
}

/// A scalar or a splat, perhaps narrowed, filled in or broadcast.
inline std::optional<double> constantOf(Value value) {
  APFloat number(0.0);
  if (matchPattern(value, m_ConstantFloat(&number)))
    return number.convertToDouble();
  if (auto narrowed = value.getDefiningOp<arith::TruncFOp>())
    return constantOf(narrowed.getIn());
  if (auto fill = value.getDefiningOp<linalg::FillOp>())
    return constantOf(fill.getInputs()[0]);
  if (Input source = copiedBy(value))
    return constantOf(source.value);
  return std::nullopt;
}

inline bool isConstant(Input input, double expected, double tolerance = 0) {
  std::optional<double> number = constantOf(input.value);
  return number && (*number == expected || std::abs(*number - expected) <
                                               tolerance * std::abs(expected));
}

/// The first answer of `match` on the operands of a commutative OpTy, either
/// way round.
template <typename OpTy, typename Match>
Input commuted(Input input, Match match) {
  auto binary = elementwise<OpTy>(input);
  if (!binary)
    return {};
  Input a = binary[0], b = binary[1];
  Input found = match(a, b);
  return found ? found : match(b, a);
}

/// x, if `input` is a commutative OpTy of x and `constant`.
template <typename OpTy>
Input besideConstant(Input input, double constant, double tolerance = 0) {
  return commuted<OpTy>(input, [&](Input x, Input other) {
    return isConstant(other, constant, tolerance) ? x : Input();
  });
}

/// The same with any constant.
template <typename OpTy>
Input besideAnyConstant(Input input) {
  return commuted<OpTy>(input, [](Input x, Input other) {
    return constantOf(other.value) ? x : Input();
  });
}

/// x, if `input` is OpTy(x, constant).
template <typename OpTy>
Input beforeConstant(Input input, double constant, double tolerance = 0) {
  auto binary = elementwise<OpTy>(input);
  return binary && isConstant(binary[1], constant, tolerance) ? binary[0]
                                                              : Input();
}

/// Whether `map` drops the last loop, or has a 0 in its place.
inline bool isPerRow(AffineMap map) {
  if (!map || map.getNumDims() == 0)
    return false;
  unsigned last = map.getNumDims() - 1;
  ArrayRef<AffineExpr> results = map.getResults();
  if (results.size() == last + 1 && results.back() == 0)
    results = results.drop_back();
  if (results.size() != last)
    return false;
  for (auto [position, result] : llvm::enumerate(results)) {
    auto loop = dyn_cast<AffineDimExpr>(result);
    if (!loop || loop.getPosition() != position)
      return false;
  }
  return true;
}

/// The tensor with a number for each row, if `input` is a broadcast of one.
inline Input perRow(Input input) {
  if (input && input.map && input.map.isIdentity())
    input = copiedBy(input.value);
  return input && isPerRow(input.map) ? Input{input.value, {}} : Input();
}

/// x, if `input` combines each row of x with OpTy, starting from `start`.
template <typename OpTy>
Input rowReduction(Input input, double start) {
  if (!input || (input.map && !input.map.isIdentity()))
    return {};
  Value value = input.value;
  if (auto expand = value.getDefiningOp<tensor::ExpandShapeOp>()) {
    ArrayRef<int64_t> shape = expand.getResultType().getShape();
    if (shape.back() != 1 ||
        shape.drop_back() != expand.getSrcType().getShape())
      return {};
    value = expand.getSrc();
  }
  auto op = value.getDefiningOp<linalg::LinalgOp>();
  if (!op || op->getNumResults() != 1 || op->getNumOperands() != 2)
    return {};
  Block *body = op.getBlock();
  auto combiner = body->getTerminator()->getOperand(0).getDefiningOp<OpTy>();
  if (!combiner ||
      !llvm::is_contained(combiner->getOperands(), body->getArgument(0)) ||
      !llvm::is_contained(combiner->getOperands(), body->getArgument(1)))
    return {};
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<unsigned> reductions;
  op.getReductionDims(reductions);
  if (reductions.size() != 1 || reductions[0] != op.getNumLoops() - 1 ||
      !maps[0].isPermutation() || !isPerRow(maps[1]) ||
      constantOf(op->getOperand(1)) != start)
    return {};
  return {op->getOperand(0), maps[0]};
}

} // namespace generics

#endif // UPRAISE_BENCH_MATCHER_INPUTS_GENERICS_H
