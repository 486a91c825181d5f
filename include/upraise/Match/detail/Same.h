// Whether two terms of the element view are the same number.

#ifndef UPRAISE_MATCH_DETAIL_SAME_H
#define UPRAISE_MATCH_DETAIL_SAME_H

#include "upraise/Match/detail/Count.h"
#include "upraise/Match/detail/Loads.h"

namespace upraise::detail {

inline bool computeAlike(mlir::Operation *a, mlir::Operation *b) {
  return a->getName() == b->getName() && a->getNumRegions() == 0 &&
         a->getNumResults() == 1 &&
         a->getNumOperands() == b->getNumOperands() &&
         (isElementwise(a) || a->getNumOperands() > 0) &&
         !llvm::isa<mlir::tensor::EmptyOp>(a) &&
         a->getRawDictionaryAttrs() == b->getRawDictionaryAttrs() &&
         a->getName().compareOpProperties(a->getPropertiesStorage(),
                                          b->getPropertiesStorage()) &&
         (isMemoryEffectFree(a) || readAlike(a, b));
}

/// Gives up, and says no, after `budget` pairs of terms.
template <typename View, typename Term>
bool areSame(const View &view, const Term &a, const Term &b, unsigned &budget) {
  if (a.source() == b.source())
    return true;
  if (a.type() != b.type() || budget == 0)
    return false;
  --budget;
  if (foldedOf(view, a)) {
    std::optional<Constant> x = constantOf(view, a), y = constantOf(view, b);
    return x && y && haveSameBits(*x, *y);
  }
  if (a.template is<mlir::linalg::IndexOp>() &&
      b.template is<mlir::linalg::IndexOp>())
    return a.source().access.isKnown() && b.source().access.isKnown() &&
           indexOf(a) == indexOf(b);

  unsigned operands = 2;
  if (a.op && b.op) {
    // A whole-tensor op's shape is not implied by its operands.
    if (!computeAlike(a.op, b.op) ||
        (!isElementwise(a.op) &&
         a.source().value.getType() != b.source().value.getType()))
      return false;
    // Alike ops along axes can be read along different ones.
    if (!isElementwise(a.op) && a.source().isTensor() &&
        !(a.source().access == b.source().access))
      return false;
    operands = a.op->getNumOperands();
  } else {
    AxisSet xAxes, yAxes;
    mlir::Operation *x = view.combinerOf(a, xAxes),
                    *y = view.combinerOf(b, yAxes);
    if (!x || !y || xAxes != yAxes || !computeAlike(x, y))
      return false;
  }
  for (unsigned i = 0; i < operands; ++i)
    if (!areSame(view, view.operand(a, i), view.operand(b, i), budget))
      return false;
  return true;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_SAME_H
