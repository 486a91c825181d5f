// The steps of the element view: from an element to where it comes from.

#ifndef UPRAISE_MATCH_DETAIL_STEP_H
#define UPRAISE_MATCH_DETAIL_STEP_H

#include "upraise/Match/detail/Moves.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace upraise::detail {

inline bool isZero(mlir::AffineExpr index) {
  auto constant = llvm::dyn_cast<mlir::AffineConstantExpr>(index);
  return constant && constant.getValue() == 0;
}

/// `value` where an op with the access `user` in `block` reads it.
inline Element operandElement(mlir::Value value, mlir::Block *block,
                              const Access &user) {
  if (!user.isKnown() || isShaped(value.getType()))
    return {value, Access()};
  mlir::Operation *source = definingOp(value);
  mlir::Block *home = source
                          ? source->getBlock()
                          : llvm::cast<mlir::BlockArgument>(value).getOwner();
  bool isLocal =
      home == block || outsideBranches(home) == outsideBranches(block);
  return {value, isLocal ? user : Access()};
}

/// The element of `value` that `map` picks in the iteration `loops`. Without
/// `indices`, each index has to be a loop or zero.
inline std::optional<Element> readThrough(mlir::AffineMap map,
                                          mlir::Value value,
                                          const Access &loops,
                                          const Indices *indices) {
  if (!llvm::isa<mlir::TensorType>(value.getType()))
    return Element{value, Access()};
  Access access = Access::zeros(map.getNumResults());
  for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
    if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index)) {
      access.set(dimension, loops[dim.getPosition()]);
    } else if (!isZero(index)) {
      auto formula = indices ? indices->evaluate(index, loops) : std::nullopt;
      if (!formula || formula->offset < 0 ||
          !setIndex(access, dimension, value, *formula, *indices))
        return std::nullopt;
    }
  }
  return Element{value, access.into(shapeOf(value))};
}

inline std::optional<Element> readOperand(const Nest &nest, unsigned operand,
                                          const Access &loops,
                                          const Indices *indices = nullptr) {
  mlir::Value value = nest.op->getOperand(operand);
  if (nest.isIdentity(operand) && loops.size() == nest.numLoops &&
      llvm::isa<mlir::RankedTensorType>(value.getType()))
    return Element{value, loops.into(shapeOf(value))};
  return readThrough(nest.map(operand), value, loops, indices);
}

/// From an argument of a linalg body to the operand that it stands for.
inline std::optional<Element> leaveBody(const Element &element, Nests &nests,
                                        const Indices *indices) {
  auto argument = llvm::cast<mlir::BlockArgument>(element.value);
  Nest nest = nests.of(argument.getOwner()->getParentOp());
  unsigned operand = argument.getArgNumber();
  // An output that is visited more than once holds an accumulator.
  if (operand >= nest.numInputs && !nest.map(operand).isPermutation())
    return std::nullopt;
  return readOperand(nest, operand, element.access, indices);
}

inline std::optional<Element> leaveBody(const Element &element,
                                        const Indices *indices = nullptr) {
  Nests nests;
  return leaveBody(element, nests, indices);
}

/// The element of a tensor or the outer scalar that a scalar in a body reads.
inline std::optional<Element> readBy(const Element &scalar,
                                     const Indices &indices) {
  if (llvm::isa<mlir::BlockArgument>(scalar.value))
    return leaveBody(scalar, &indices);
  auto extract = scalar.value.getDefiningOp<mlir::tensor::ExtractOp>();
  return extract ? stepThrough(extract, scalar.access, indices) : std::nullopt;
}

/// The iterations of a linalg op that write one element of a result.
struct Iterations {
  Access loops;
  /// The loops that the element does not pin down.
  AxisSet open;
};

inline std::optional<Iterations> writersOf(const Nest &nest,
                                           const Element &element) {
  if (!nest.isTransparent)
    return std::nullopt;
  mlir::Value result = element.value;
  if (nest.isIdentity(nest.initOf(result)))
    return Iterations{element.access, {}};
  mlir::AffineMap map = nest.map(nest.initOf(result));
  Iterations iterations{Access::zeros(nest.numLoops),
                        AxisSet::firstN(nest.numLoops)};
  for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
    if (isZero(index) && shapeOf(result)[dimension] == 1)
      continue;
    auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index);
    if (!dim || !iterations.open.contains(dim.getPosition()))
      return std::nullopt;
    iterations.loops.set(dim.getPosition(), element.access[dimension]);
    iterations.open = iterations.open - AxisSet::of({dim.getPosition()});
  }
  return iterations;
}

/// From an element of a tensor that `op` defines to the same number elsewhere.
inline std::optional<Element> stepThroughTensorOp(mlir::Operation *op,
                                                  const Element &element,
                                                  const Indices &indices,
                                                  Nests &nests) {
  namespace tensor = mlir::tensor;
  if (Nest nest = nests.of(op)) {
    std::optional<Iterations> writers = writersOf(nest, element);
    if (!writers || !writers->open.empty())
      return std::nullopt;
    return operandElement(nest.yieldedFor(element.value), nest.body(),
                          writers->loops);
  }
  if (llvm::isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
                tensor::ExtractSliceOp, tensor::ConcatOp, tensor::PadOp>(op))
    return stepThroughMove(op, element.access, indices);
  if (auto branch = llvm::dyn_cast<mlir::scf::IfOp>(op))
    if (std::optional<Stretch> stretch = stretchOf(branch);
        stretch && ExtentTracer().isIdle(*stretch))
      return Element{stretch->source, element.access};
  if (llvm::isa<tensor::SplatOp>(op) ||
      (llvm::isa<tensor::FromElementsOp>(op) && op->getNumOperands() == 1))
    return Element{op->getOperand(0), Access()};
  if (llvm::isa<tensor::CastOp>(op) && isOnPlainTensors(op))
    return Element{op->getOperand(0),
                   element.access.into(shapeOf(op->getOperand(0)))};
  return std::nullopt;
}

/// From a tensor.extract to the only element that it can read.
inline std::optional<Element> stepIntoSingleton(mlir::Operation *op) {
  auto extract = llvm::dyn_cast_if_present<mlir::tensor::ExtractOp>(op);
  if (!extract || !isPlainTensor(extract.getTensor().getType()))
    return std::nullopt;
  llvm::ArrayRef<int64_t> shape = shapeOf(extract.getTensor());
  if (!llvm::all_of(shape, [](int64_t size) { return size == 1; }))
    return std::nullopt;
  return Element{extract.getTensor(), Access::zeros(shape.size())};
}

/// One step toward the op that computes `element`, if the view has one.
inline std::optional<Element> stepBack(const Element &element,
                                       const Indices &indices, Nests &nests) {
  mlir::Operation *op = definingOp(element.value);
  if (!element.access.isKnown()) {
    // Lanes are not tracked, so only a constant may turn into a scalar.
    auto splat = llvm::dyn_cast_if_present<mlir::vector::BroadcastOp>(op);
    if (splat && matchPattern(splat.getSource(), mlir::m_Constant()))
      return Element{splat.getSource(), Access()};
    return indices.frame.op ? stepIntoSingleton(op) : std::nullopt;
  }
  if (element.isTensor())
    return op ? stepThroughTensorOp(op, element, indices, nests) : std::nullopt;
  if (!op)
    return leaveBody(element, nests, &indices);
  if (!isOp<mlir::tensor::ExtractOp>(op))
    return std::nullopt;
  std::optional<Element> only = stepIntoSingleton(op);
  return only ? only : readBy(element, indices);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_STEP_H
