#include "Graph/Scalars.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

void upraise::compiler::sinkScalars(linalg::GenericOp op) {
  for (OpOperand *input : op.getDpsInputOperands())
    if (!isa<ShapedType>(input->get().getType()))
      op.getMatchingBlockArgument(input).replaceAllUsesWith(input->get());

  constexpr unsigned maxOps = 32;
  llvm::SetVector<Value> used;
  getUsedValuesDefinedAbove(op.getRegion(), used);
  llvm::SetVector<Operation *> sunk;
  for (size_t i = 0; i < used.size(); ++i) {
    Operation *scalar = used[i].getDefiningOp();
    if (!scalar || isa<ShapedType>(used[i].getType()) ||
        scalar->getNumOperands() == 0)
      continue;
    if (scalar->getNumRegions() > 0 || !isMemoryEffectFree(scalar) ||
        sunk.size() == maxOps)
      return;
    sunk.insert(scalar);
    used.insert_range(scalar->getOperands());
  }

  // The last first, so that each copy also serves those of its users.
  auto ordered = sunk.takeVector();
  computeTopologicalSorting(ordered);
  for (Operation *scalar : llvm::reverse(ordered)) {
    Operation *copy = OpBuilder::atBlockBegin(op.getBody()).clone(*scalar);
    for (auto [old, now] : llvm::zip(scalar->getResults(), copy->getResults()))
      replaceAllUsesInRegionWith(old, now, op.getRegion());
  }
}
