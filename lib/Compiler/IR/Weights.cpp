#include "IR/Weights.h"
#include "IR/Sizes.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

constexpr StringLiteral weightAttrName = "up.weight";

/// A group is made anew with each op that joins it, so its last op has the
/// mark.
static Operation *holderOf(Operation *op) {
  auto group = dyn_cast<up::GroupOp>(op);
  return group ? group.getBody()->getTerminator()->getPrevNode() : op;
}

bool compiler::isWeight(Value value) {
  if (Operation *op = value.getDefiningOp())
    return op->hasTrait<OpTrait::ConstantLike>() ||
           holderOf(op)->hasAttr(weightAttrName);
  unsigned position = cast<BlockArgument>(value).getArgNumber();
  Operation *owner = value.getParentBlock()->getParentOp();
  if (auto group = dyn_cast<up::GroupOp>(owner))
    return isWeight(group.getInputs()[position]);
  auto function = dyn_cast<func::FuncOp>(owner);
  return function && function.getArgAttr(position, weightAttrName);
}

void compiler::markIfWeight(Operation *op) {
  llvm::SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto findSize = [](SizeOp) { return WalkResult::interrupt(); };
  if (!op->hasTrait<OpTrait::ConstantLike>() && op->getNumResults() > 0 &&
      llvm::all_of(used, isWeight) && !op->walk(findSize).wasInterrupted())
    holderOf(op)->setAttr(weightAttrName, UnitAttr::get(op->getContext()));
}
