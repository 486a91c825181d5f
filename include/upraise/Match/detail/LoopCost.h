// The cost of a rewrite among loops, where values flow through bodies, and may
// have to be copied from one to another.

#ifndef UPRAISE_MATCH_DETAIL_LOOPCOST_H
#define UPRAISE_MATCH_DETAIL_LOOPCOST_H

#include "upraise/Match/detail/Cost.h"
#include "upraise/Match/detail/Elements.h"

namespace upraise::detail {

/// Like followOp.
inline bool followThroughRegions(mlir::OpOperand &use,
                                 llvm::SmallVectorImpl<mlir::Value> &next) {
  mlir::Operation *user = use.getOwner();
  unsigned position = use.getOperandNumber();
  if (llvm::isa<mlir::tensor::DimOp>(user))
    return true;
  if (llvm::isa<mlir::linalg::YieldOp>(user) ||
      (llvm::isa<mlir::scf::YieldOp>(user) &&
       llvm::isa<mlir::scf::IfOp>(user->getParentOp()))) {
    if (user->getParentOp()->getNumResults() == 0)
      return false;
    next.push_back(user->getParentOp()->getResult(position));
    return true;
  }
  if (auto linalg = llvm::dyn_cast<mlir::linalg::LinalgOp>(user)) {
    if (position < linalg.getBlock()->getNumArguments())
      next.push_back(linalg.getBlock()->getArgument(position));
    return true;
  }
  llvm::append_range(next, user->getResults());
  return (user->getNumRegions() == 0 || isBranchingSelect(user) ||
          llvm::isa<mlir::tensor::PadOp>(user)) &&
         wouldOpBeTriviallyDead(user);
}

class LoopCostCheck {
public:
  LoopCostCheck(const Elements &view, const Sketch &sketch)
      : view(view), root(sketch.root), sketch(sketch),
        cost(view, sketch, followThroughRegions),
        buildsTensors(llvm::any_of(sketch.parts(), [](const Expr &part) {
          return part.needsTensors;
        })) {}

  /// Why the rewrite is declined, or null.
  const char *objection() {
    for (const Expr &part : sketch.parts())
      if (part.is(Expr::Kind::Bound) && !canCopy(part.element))
        return "a value that it needs is computed in another body, and cannot "
               "be copied";
    return cost.objection();
  }

private:
  /// Whether the element can be had in a new body, at no costly op's expense.
  bool canCopy(const Element &element) {
    mlir::Value value = element.value;
    // Another op that reads a sparse tensor might not sparsify.
    if (element.access.isKnown() && isSparse(value.getType()))
      return llvm::is_contained(view.loopOp()->getOperands(), value);
    if (!element.access.isKnown() || element.isTensor() ||
        value.getDefiningOp() == root ||
        (value.getParentBlock() == root->getBlock() && !buildsTensors &&
         !element.access.hasDerived()))
      return true;
    if (std::optional<Element> read = readBy(element, view.indices()))
      return canCopy(*read);
    if (llvm::isa<mlir::BlockArgument>(value))
      return false;
    if (llvm::is_contained(copied, element))
      return true;
    copied.push_back(element);
    mlir::Operation *op = value.getDefiningOp();
    if (auto index = llvm::dyn_cast<mlir::linalg::IndexOp>(op))
      return Access::isAxis(element.access[index.getDim()]) ||
             element.access[index.getDim()] == Access::zero;
    if (copied.size() > cost.budget || op->getNumRegions() > 0 ||
        !isMemoryEffectFree(op) ||
        (isCostly(op->getName()) && cost.survives(value)))
      return false;
    return llvm::all_of(op->getOperands(), [&](mlir::Value operand) {
      return canCopy(operandElement(operand, op->getBlock(), element.access));
    });
  }

  const Elements &view;
  mlir::Operation *root;
  const Sketch &sketch;
  CostCheck<const Elements> cost;
  bool buildsTensors;
  llvm::SmallVector<Element> copied;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOOPCOST_H
