// The steps of the element view: from an element to where it comes from.

#ifndef UPRAISE_MATCH_DETAIL_STEP_H
#define UPRAISE_MATCH_DETAIL_STEP_H

#include "upraise/Match/detail/Frame.h"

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

/// The element of `value` that `map` picks in the iteration `loops`.
inline std::optional<Element>
readThrough(mlir::AffineMap map, mlir::Value value, const Access &loops) {
  if (!llvm::isa<mlir::TensorType>(value.getType()))
    return Element{value, Access()};
  Access access = Access::zeros(map.getNumResults());
  for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
    if (auto dim = llvm::dyn_cast<mlir::AffineDimExpr>(index))
      access.set(dimension, loops[dim.getPosition()]);
    else if (!isZero(index))
      return std::nullopt;
  }
  return Element{value, access.into(shapeOf(value))};
}

inline std::optional<Element> readOperand(const Nest &nest, unsigned operand,
                                          const Access &loops) {
  mlir::Value value = nest.op->getOperand(operand);
  if (nest.isIdentity(operand) && loops.size() == nest.numLoops &&
      llvm::isa<mlir::RankedTensorType>(value.getType()))
    return Element{value, loops.into(shapeOf(value))};
  return readThrough(nest.map(operand), value, loops);
}

/// From an argument of a linalg body to the operand that it stands for.
inline std::optional<Element> leaveBody(const Element &element, Nests &nests) {
  auto argument = llvm::cast<mlir::BlockArgument>(element.value);
  Nest nest = nests.of(argument.getOwner()->getParentOp());
  unsigned operand = argument.getArgNumber();
  // An output that is visited more than once holds an accumulator.
  if (operand >= nest.numInputs && !nest.map(operand).isPermutation())
    return std::nullopt;
  return readOperand(nest, operand, element.access);
}

inline std::optional<Element> leaveBody(const Element &element) {
  Nests nests;
  return leaveBody(element, nests);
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

/// Whether `value`, in the body of `nest`, may depend on an output's old value.
inline bool readsOutputs(const Nest &nest, mlir::Value value) {
  llvm::SmallVector<mlir::Value, 16> pending{value};
  llvm::SmallPtrSet<mlir::Operation *, 16> seen;
  while (!pending.empty()) {
    mlir::Value next = pending.pop_back_val();
    if (next.getParentBlock() != nest.body())
      continue;
    if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(next)) {
      if (argument.getArgNumber() >= nest.numInputs)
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

inline std::optional<Accumulation> accumulationOf(const Nest &nest,
                                                  mlir::Value result) {
  mlir::Operation *combiner = nest.yieldedFor(result).getDefiningOp();
  if (!combiner || combiner->getNumOperands() != 2 ||
      !combiner->hasTrait<mlir::OpTrait::IsCommutative>())
    return std::nullopt;
  unsigned position = nest.initOf(result);
  if (position >= nest.body()->getNumArguments())
    return std::nullopt;
  for (unsigned side : {0, 1}) {
    mlir::Value other = combiner->getOperand(1 - side);
    if (combiner->getOperand(side) == nest.body()->getArgument(position) &&
        !readsOutputs(nest, other))
      return Accumulation{combiner, other};
  }
  return std::nullopt;
}

/// The dimensions of `shape` in a group of a reshape whose size is not one.
inline llvm::SmallVector<unsigned, 4>
widerThanOne(mlir::Attribute group, llvm::ArrayRef<int64_t> shape) {
  llvm::SmallVector<unsigned, 4> dimensions;
  for (auto member :
       llvm::cast<mlir::ArrayAttr>(group).getAsRange<mlir::IntegerAttr>())
    if (shape[member.getInt()] != 1)
      dimensions.push_back(member.getInt());
  return dimensions;
}

/// Dimensions that were one have to run along ascending axes.
inline std::optional<Element> stepThrough(mlir::tensor::ExpandShapeOp op,
                                          const Access &access) {
  Access result = Access::zeros(op.getSrcType().getRank());
  for (auto [narrow, group] : llvm::enumerate(op.getReassociation())) {
    auto dimensions = widerThanOne(group, shapeOf(op));
    std::optional<Axis> index =
        dimensions.empty() ? Access::zero : access[dimensions[0]];
    for (unsigned dimension :
         llvm::ArrayRef(dimensions).drop_front(dimensions.empty() ? 0 : 1)) {
      AxisSet outer = Access::axesIn(*index),
              next = Access::axesIn(access[dimension]);
      if (outer.empty() || next.empty() ||
          outer.list().back() >= next.list().front())
        return std::nullopt;
      if (index = Access::merge(outer | next); !index)
        return std::nullopt;
    }
    result.set(narrow, *index);
  }
  return Element{op.getSrc(), result.into(shapeOf(op.getSrc()))};
}

/// A dimension splits only into the axes that it was merged from.
inline std::optional<Element> stepThrough(mlir::tensor::CollapseShapeOp op,
                                          const Access &access,
                                          const Frame &frame) {
  mlir::Value source = op.getSrc();
  Access result = Access::zeros(shapeOf(source).size());
  for (auto [narrow, group] : llvm::enumerate(op.getReassociation())) {
    auto dimensions = widerThanOne(group, shapeOf(source));
    if (dimensions.size() == 1)
      result.set(dimensions[0], access[narrow]);
    if (dimensions.size() <= 1)
      continue;
    auto axes = Access::axesIn(access[narrow]).list();
    // The products of the sizes agree, so one size follows from positive
    // others.
    bool isImplied = llvm::count_if(dimensions, [&](unsigned dimension) {
                       return shapeOf(source)[dimension] <= 0;
                     }) == 1;
    if (!llvm::equal(dimensions, axes, [&](unsigned dimension, Axis axis) {
          return (isImplied && shapeOf(source)[dimension] < 0) ||
                 agree({extentOf(source, dimension)}, frame.extentsOf(axis));
        }))
      return std::nullopt;
    for (auto [dimension, axis] : llvm::zip(dimensions, axes))
      result.set(dimension, axis);
  }
  return Element{source, result};
}

/// From an element of a tensor that `op` defines to the same number elsewhere.
inline std::optional<Element> stepThroughTensorOp(mlir::Operation *op,
                                                  const Element &element,
                                                  const Frame &frame,
                                                  Nests &nests) {
  namespace tensor = mlir::tensor;
  if (Nest nest = nests.of(op)) {
    std::optional<Iterations> writers = writersOf(nest, element);
    if (!writers || !writers->open.empty())
      return std::nullopt;
    return operandElement(nest.yieldedFor(element.value), nest.body(),
                          writers->loops);
  }
  if (auto expand = llvm::dyn_cast<tensor::ExpandShapeOp>(op))
    return isOnPlainTensors(op) ? stepThrough(expand, element.access)
                                : std::nullopt;
  if (auto collapse = llvm::dyn_cast<tensor::CollapseShapeOp>(op))
    return isOnPlainTensors(op) ? stepThrough(collapse, element.access, frame)
                                : std::nullopt;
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
                                       const Frame &frame, Nests &nests) {
  mlir::Operation *op = definingOp(element.value);
  if (!element.access.isKnown()) {
    // Lanes are not tracked, so only a constant may turn into a scalar.
    auto splat = llvm::dyn_cast_if_present<mlir::vector::BroadcastOp>(op);
    if (splat && matchPattern(splat.getSource(), mlir::m_Constant()))
      return Element{splat.getSource(), Access()};
    return frame.op ? stepIntoSingleton(op) : std::nullopt;
  }
  if (element.isTensor())
    return op ? stepThroughTensorOp(op, element, frame, nests) : std::nullopt;
  return op ? stepIntoSingleton(op) : leaveBody(element, nests);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_STEP_H
