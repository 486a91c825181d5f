// The steps of the element view: from an element to where it comes from.

#ifndef UPRAISE_MATCH_DETAIL_STEP_H
#define UPRAISE_MATCH_DETAIL_STEP_H

#include "upraise/Match/Access.h"
#include "upraise/Match/detail/Extent.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace upraise::detail {

/// Whether single elements of `type` can be tracked. An encoding, such as a
/// sparse one, may give the tensor a meaning that a rewrite would lose.
inline bool isPlainTensor(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && !tensor.getEncoding() &&
         tensor.getRank() <= Access::maxRank &&
         !llvm::isa<mlir::ShapedType>(tensor.getElementType());
}

inline bool isOnPlainTensors(mlir::Operation *op) {
  return llvm::all_of(op->getOperandTypes(), [](mlir::Type type) {
    return isPlainTensor(type) || !llvm::isa<mlir::ShapedType>(type);
  });
}

inline bool isTransparent(mlir::linalg::LinalgOp op) {
  return op->getNumResults() > 0 && isOnPlainTensors(op) &&
         op.getNumLoops() <= Access::maxRank;
}

inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) {
  return llvm::cast<mlir::ShapedType>(value.getType()).getShape();
}

inline bool isZero(mlir::AffineExpr index) {
  auto constant = llvm::dyn_cast<mlir::AffineConstantExpr>(index);
  return constant && constant.getValue() == 0;
}

/// `value` where an op with the access `user` in `block` reads it.
inline Element operandElement(mlir::Value value, mlir::Block *block,
                              const Access &user) {
  bool isLocal = value.getParentBlock() == block &&
                 !llvm::isa<mlir::ShapedType>(value.getType());
  return {value, isLocal ? user : Access()};
}

/// The element of `operand` that its op reads in the iteration `loops`.
inline std::optional<Element> readOperand(mlir::linalg::LinalgOp op,
                                          mlir::OpOperand &operand,
                                          const Access &loops) {
  mlir::Value value = operand.get();
  if (!llvm::isa<mlir::TensorType>(value.getType()))
    return Element{value, Access()};
  mlir::AffineMap map = op.getMatchingIndexingMap(&operand);
  Access access = Access::zeros(map.getNumResults());
  for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
    if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index))
      access.set(dimension, loops[dim.getPosition()]);
    else if (!isZero(index))
      return std::nullopt;
  }
  return Element{value, access.into(shapeOf(value))};
}

/// From an argument of a linalg body to the operand that it stands for.
inline std::optional<Element> leaveBody(const Element &element) {
  auto argument = llvm::cast<mlir::BlockArgument>(element.value);
  auto op =
      llvm::cast<mlir::linalg::LinalgOp>(argument.getOwner()->getParentOp());
  mlir::OpOperand &operand = op->getOpOperand(argument.getArgNumber());
  // An output that is visited more than once holds an accumulator.
  if (op.isDpsInit(&operand) &&
      !op.getMatchingIndexingMap(&operand).isPermutation())
    return std::nullopt;
  return readOperand(op, operand, element.access);
}

/// The iterations of a linalg op that write one element of a result.
struct Iterations {
  Access loops;
  /// The loops that the element does not pin down.
  AxisSet open;
};

inline std::optional<Iterations> writersOf(mlir::linalg::LinalgOp op,
                                           const Element &element) {
  if (!isTransparent(op))
    return std::nullopt;
  auto result = llvm::cast<mlir::OpResult>(element.value);
  mlir::AffineMap map = op.getIndexingMapMatchingResult(result);
  Iterations iterations{Access::zeros(map.getNumDims()),
                        AxisSet::firstN(map.getNumDims())};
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

inline mlir::Value yieldedFor(mlir::linalg::LinalgOp op, mlir::Value result) {
  return op.getBlock()->getTerminator()->getOperand(
      llvm::cast<mlir::OpResult>(result).getResultNumber());
}

/// Whether `value`, in the body of `op`, may depend on an output's old value.
inline bool readsOutputs(mlir::linalg::LinalgOp op, mlir::Value value) {
  llvm::SmallVector<mlir::Value, 16> pending{value};
  llvm::SmallPtrSet<mlir::Operation *, 16> seen;
  while (!pending.empty()) {
    mlir::Value next = pending.pop_back_val();
    if (next.getParentBlock() != op.getBlock())
      continue;
    if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(next)) {
      if (argument.getArgNumber() >= op.getNumDpsInputs())
        return true;
    } else if (mlir::Operation *def = next.getDefiningOp();
               seen.insert(def).second) {
      if (def->getNumRegions() > 0)
        return true;
      llvm::append_range(pending, def->getOperands());
    }
  }
  return false;
}

/// A result that is combine(accumulator, value), where `value` is free of
/// accumulators.
struct Accumulation {
  mlir::Operation *combiner;
  mlir::Value value;
};

inline std::optional<Accumulation> accumulationOf(mlir::linalg::LinalgOp op,
                                                  mlir::Value result) {
  mlir::Operation *combiner = yieldedFor(op, result).getDefiningOp();
  if (!combiner || combiner->getNumOperands() != 2 ||
      !combiner->hasTrait<mlir::OpTrait::IsCommutative>())
    return std::nullopt;
  unsigned position = op.getNumDpsInputs() +
                      llvm::cast<mlir::OpResult>(result).getResultNumber();
  if (position >= op.getBlock()->getNumArguments())
    return std::nullopt;
  for (unsigned side : {0, 1}) {
    mlir::Value other = combiner->getOperand(1 - side);
    if (combiner->getOperand(side) == op.getBlock()->getArgument(position) &&
        !readsOutputs(op, other))
      return Accumulation{combiner, other};
  }
  return std::nullopt;
}

/// Through a reshape that only adds or drops dimensions of size one.
template <typename ReshapeOp>
std::optional<Element> stepThroughReshape(ReshapeOp op, const Access &access) {
  constexpr bool expands =
      std::is_same_v<ReshapeOp, mlir::tensor::ExpandShapeOp>;
  mlir::Value source = op.getSrc();
  if (!isPlainTensor(source.getType()))
    return std::nullopt;
  llvm::ArrayRef<int64_t> wide = shapeOf(expands ? op.getResult() : source);
  Access result = Access::zeros(shapeOf(source).size());
  for (auto [narrow, group] : llvm::enumerate(op.getReassociation())) {
    unsigned nonUnit = 0;
    for (mlir::Attribute member : llvm::cast<mlir::ArrayAttr>(group)) {
      int64_t dimension = llvm::cast<mlir::IntegerAttr>(member).getInt();
      if (wide[dimension] == 1)
        continue;
      if (++nonUnit > 1)
        return std::nullopt;
      result.set(expands ? narrow : dimension,
                 access[expands ? dimension : narrow]);
    }
  }
  return Element{source, result.into(shapeOf(source))};
}

/// From an element of a tensor that `op` defines to the same number elsewhere.
inline std::optional<Element> stepThroughTensorOp(mlir::Operation *op,
                                                  const Element &element) {
  namespace tensor = mlir::tensor;
  if (auto linalg = llvm::dyn_cast<mlir::linalg::LinalgOp>(op)) {
    std::optional<Iterations> writers = writersOf(linalg, element);
    if (!writers || !writers->open.empty())
      return std::nullopt;
    return operandElement(yieldedFor(linalg, element.value), linalg.getBlock(),
                          writers->loops);
  }
  if (auto expand = llvm::dyn_cast<tensor::ExpandShapeOp>(op))
    return stepThroughReshape(expand, element.access);
  if (auto collapse = llvm::dyn_cast<tensor::CollapseShapeOp>(op))
    return stepThroughReshape(collapse, element.access);
  if (llvm::isa<tensor::SplatOp>(op) ||
      (llvm::isa<tensor::FromElementsOp>(op) && op->getNumOperands() == 1))
    return Element{op->getOperand(0), Access()};
  if (llvm::isa<tensor::CastOp>(op) && isOnPlainTensors(op))
    return Element{op->getOperand(0),
                   element.access.into(shapeOf(op->getOperand(0)))};
  return std::nullopt;
}

/// One step toward the op that computes `element`, if the view has one.
inline std::optional<Element> stepBack(const Element &element) {
  mlir::Operation *op = element.value.getDefiningOp();
  if (!element.access.isKnown()) {
    // Lanes are not tracked, so only a constant may turn into a scalar.
    auto splat = llvm::dyn_cast_if_present<mlir::vector::BroadcastOp>(op);
    if (splat && matchPattern(splat.getSource(), mlir::m_Constant()))
      return Element{splat.getSource(), Access()};
    return std::nullopt;
  }
  if (element.isTensor())
    return op ? stepThroughTensorOp(op, element) : std::nullopt;
  return op ? std::nullopt : leaveBody(element);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_STEP_H
