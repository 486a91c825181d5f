// Bufferization lets a loop write to a tensor that the trip before has yielded,
// even if another yield shares its memory. The first region of an scf.while
// also writes to one that is read-only, or still needed.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace upraise;

static bool mayWriteToAnother(scf::WhileOp loop, OpOperand &given) {
  unsigned position = given.getOperandNumber();
  auto passed = dyn_cast<BlockArgument>(given.get());
  bool isOwn = passed && passed.getOwner() == loop.getAfterBody() &&
               passed.getArgNumber() == position && passed.hasOneUse();
  return !isOwn &&
         !llvm::all_of(
             loop.getBeforeArguments()[position].getUsers(),
             llvm::IsaPred<scf::ConditionOp, tensor::ExtractOp, tensor::DimOp>);
}

/// It, and those that it may be a view or a choice of. A write to a tensor that
/// is still needed gets a copy anyway.
static SetVector<Value> sharersOf(Value tensor, Operation *loop) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  SetVector<Value> all;
  all.insert(tensor);
  for (size_t i = 0; i < all.size(); ++i)
    if (Operation *op = all[i].getDefiningOp(); op && loop->isAncestor(op))
      for (auto alias : state.getAliasingOpOperands(all[i]))
        if (!state.bufferizesToMemoryWrite(*alias.opOperand))
          all.insert(alias.opOperand->get());
  return all;
}

void upstream::copyWrittenYields(LoopLikeOpInterface loop) {
  if (!isa<scf::ForOp, scf::WhileOp>(loop))
    return;
  auto tested = dyn_cast<scf::WhileOp>(*loop);
  llvm::DenseSet<Value> seen;
  MutableArrayRef<OpOperand> yielded = *loop.getYieldedValuesMutable();
  for (OpOperand &given : yielded) {
    auto type = dyn_cast<RankedTensorType>(given.get().getType());
    if (!type)
      continue;
    bool isShared = false;
    for (Value sharer : sharersOf(given.get(), loop))
      isShared |= !seen.insert(sharer).second;
    if (!isShared && !(tested && mayWriteToAnother(tested, given)))
      continue;
    OpBuilder builder(given.getOwner());
    given.set(bufferization::AllocTensorOp::create(builder, loop.getLoc(), type,
                                                   ValueRange(), given.get()));
  }
}
