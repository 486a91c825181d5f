// The guards of the language that look at linalg ops.

#ifndef UPRAISE_MATCH_LINALGGUARDS_H
#define UPRAISE_MATCH_LINALGGUARDS_H

#include "upraise/Match/Guards.h"
#include "upraise/Match/detail/Reduction.h"

namespace upraise {

namespace detail {

/// The loops that a scalar in a linalg body may change along. It stands in for
/// the axes where the view has none, as on buffers.
inline AxisSet loopsOf(mlir::Value value, unsigned depth = 4) {
  Nest nest =
      Nest::of(value ? value.getParentRegion()->getParentOp() : nullptr);
  AxisSet loops;
  if (!nest)
    return loops;
  if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(value)) {
    for (unsigned loop = 0; loop < nest.numLoops; ++loop)
      if (nest.map(argument.getArgNumber()).isFunctionOfDim(loop))
        loops.insert(loop);
    return loops;
  }
  if (depth == 0)
    return AxisSet::firstN(std::min(nest.numLoops, 63U));
  for (mlir::Value operand : value.getDefiningOp()->getOperands())
    loops = loops | loopsOf(operand, depth - 1);
  return loops;
}

} // namespace detail

namespace guards {

template <typename View, typename Term>
bool isSparse(View &, const Term &term) {
  if (!term.op || !detail::isSparseCode(term.op))
    return false;
  auto parent = detail::Nest::of(term.op->getParentOp());
  return !parent || !detail::readsOutputs(parent, term.source().value);
}

template <typename View, typename Term>
bool isFilled(View &, const Term &term) {
  mlir::Value value = term.element().value;
  return llvm::isa_and_nonnull<mlir::linalg::FillOp>(value.getDefiningOp());
}

template <typename View, typename Term>
bool variesWithin(View &view, const Term &part, const Term &whole) {
  Element at = part.element();
  if (!at.access.isKnown() && !at.isTensor())
    return (detail::loopsOf(at.value) - detail::loopsOf(whole.element().value))
        .empty();
  return variesOnlyAlong(view, part, view.axesOf(whole));
}

} // namespace guards

} // namespace upraise

#endif // UPRAISE_MATCH_LINALGGUARDS_H
