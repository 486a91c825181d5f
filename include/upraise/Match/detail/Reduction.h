// Linalg ops that carry values along some of their loops.

#ifndef UPRAISE_MATCH_DETAIL_REDUCTION_H
#define UPRAISE_MATCH_DETAIL_REDUCTION_H

#include "upraise/Match/detail/Step.h"

namespace upraise::detail {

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

/// Reduced loops take the places of the root's axes that the result is constant
/// along, if they fit them all. Nothing outside the reduction can tell, and the
/// max(x) of a softmax then has the same x as the rest of it.
inline llvm::SmallVector<Axis, 8> axesFor(llvm::ArrayRef<Extents> loops,
                                          AxisSet inUse, const Frame &frame) {
  llvm::SmallVector<Axis, 8> axes = (frame.liveAxes() - inUse).list();
  llvm::erase_if(axes,
                 [&](Axis axis) { return isUnit(frame.extentsOf(axis)); });
  if (frame.kind != Frame::Kind::Element &&
      (inUse - frame.rootAxes()).empty() &&
      llvm::equal(loops, axes, [&](const auto &extents, Axis axis) {
        return agree(extents, frame.extentsOf(axis));
      }))
    return axes;
  axes.clear();
  for (const Extents &extents : loops) {
    std::optional<Axis> axis = frame.innerAxis(extents, inUse);
    if (!axis)
      return {};
    inUse.insert(axes.emplace_back(*axis));
  }
  return axes;
}

/// The iterations that lead to one element of a linalg op's result.
struct Recurrence {
  Nest nest;
  Access result, loops;
  /// Those of the loops that are reduced, and have more than one iteration.
  AxisSet axes = {};

  static std::optional<Recurrence> of(const Nest &nest, const Element &result,
                                      const Indices &indices) {
    std::optional<Iterations> writers = writersOf(nest, result);
    if (!writers)
      return std::nullopt;
    llvm::SmallVector<unsigned, 8> loops;
    llvm::SmallVector<Extents, 2> extents;
    for (unsigned loop : writers->open.list()) {
      if (isUnit(extents.emplace_back(loopExtents(nest, loop))))
        extents.pop_back();
      else
        loops.push_back(loop);
    }
    llvm::SmallVector<Axis, 8> axes =
        axesFor(extents, indices.axesOf(result.access), indices.frame);
    if (axes.size() != loops.size() ||
        llvm::any_of(extents, [](auto &each) { return each.empty(); }))
      return std::nullopt;
    Recurrence recurrence{nest, result.access, writers->loops};
    for (auto [loop, axis] : llvm::zip(loops, axes)) {
      recurrence.loops.set(loop, axis);
      recurrence.axes.insert(axis);
    }
    return recurrence;
  }

  /// Whether all results are written in the same iterations, and nothing else
  /// happens in them.
  bool carriesAlike() const {
    return llvm::all_equal(nest.maps.drop_front(nest.numInputs)) &&
           nest.body()->getNumArguments() == nest.maps.size() &&
           isMemoryEffectFree(nest.op);
  }

  Element carried(unsigned number, Carried side) const {
    unsigned operand = nest.numInputs + number;
    if (side == Carried::Start)
      return {nest.op->getOperand(operand), result};
    return operandElement(side == Carried::Sofar
                              ? nest.body()->getArgument(operand)
                              : nest.yieldedFor(nest.op->getResult(number)),
                          nest.body(), loops);
  }
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REDUCTION_H
