// Finds the groups that a reshape has merged into one dimension.

#ifndef UPRAISE_MATCH_DETAIL_REGROUP_H
#define UPRAISE_MATCH_DETAIL_REGROUP_H

#include "upraise/Match/detail/Footprint.h"
#include "upraise/Match/detail/Step.h"

namespace upraise::detail {

/// Whether `reshape` does no more than add or drop dimensions of size one.
inline bool changesOnlyUnits(mlir::Operation *reshape) {
  auto countWide = [](mlir::Value tensor) {
    return llvm::count_if(shapeOf(tensor),
                          [](int64_t size) { return size != 1; });
  };
  return countWide(reshape->getOperand(0)) == countWide(reshape->getResult(0));
}

/// False if no op along axes can be behind the elements of `op`. That is far
/// cheaper to rule out than to look for its groups.
inline bool mayReadAlongAxes(mlir::Operation *op, Nests &nests,
                             Footprint *footprint) {
  constexpr unsigned budget = 32;
  llvm::SmallVector<mlir::Operation *, budget> seen{op};
  for (unsigned i = 0; i < seen.size(); ++i) {
    mlir::Operation *at = seen[i];
    if (footprint)
      footprint->add(at);
    Nest nest = nests.of(at);
    if (i == budget || (!nest && isNamedOp(at) && at->hasAttr(axesName)))
      return true;
    if (nest && nest.map(nest.numInputs).getNumResults() < nest.numLoops)
      continue;
    for (mlir::Value operand : at->getOperands())
      if (mlir::Operation *source = definingOp(operand);
          source && source->getNumOperands() > 0 &&
          !llvm::is_contained(seen, source))
        seen.push_back(source);
  }
  return false;
}

/// Whether `op` is a reshape, or computes elements from one.
inline bool mayRegroup(mlir::Operation *op, Nests &nests) {
  auto isReshape = [](mlir::Operation *each) {
    return llvm::isa_and_present<mlir::tensor::CollapseShapeOp,
                                 mlir::tensor::ExpandShapeOp>(each);
  };
  return (isReshape(op) && !changesOnlyUnits(op)) ||
         ((nests.of(op) || isElementwise(op)) &&
          llvm::any_of(op->getOperands(), [&](mlir::Value operand) {
            return isReshape(definingOp(operand));
          }));
}

/// The quotient that numbers the groups of a named op at or below `term`.
template <typename View>
std::optional<Digit>
findGroups(const View &view, const typename View::Term &term, unsigned depth) {
  const Element &at = term.source();
  if (term.op && depth > 0 && isElementwise(term.op))
    for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
      if (auto groups = findGroups(view, view.operand(term, i), depth - 1))
        return groups;
  mlir::Operation *op = definingOp(at.value);
  if (!op || !at.access.hasDerived() || !at.isTensor() || !isNamedOp(op) ||
      op->getNumResults() != 1 || !op->hasAttr(axesName))
    return std::nullopt;
  auto axes = op->getAttrOfType<mlir::DenseI64ArrayAttr>(axesName);
  AxisSet normalized;
  for (int64_t dimension : axes.asArrayRef())
    if (dimension < at.access.size())
      normalized = normalized | view.indices().axesIn(at.access[dimension]);
  for (auto [dimension, index] : llvm::enumerate(at.access.all())) {
    if (!Access::isDerived(index) ||
        llvm::is_contained(axes.asArrayRef(), int64_t(dimension)))
      continue;
    Formula formula = view.indices().formulaOf(index).value();
    for (const Digit &digit : formula.digits)
      if (int64_t size = view.indices().sizeOf(digit.axis);
          digit.divisor > 1 && size > 0 && size % digit.divisor == 0 &&
          normalized.contains(digit.axis))
        return digit;
  }
  return std::nullopt;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REGROUP_H
