// Bufferization lets a loop write to a tensor that the trip before has yielded,
// even if that is yielded twice. The first region of an scf.while also writes
// to one that is read-only, or still needed.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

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

void upstream::copyWrittenYields(LoopLikeOpInterface loop) {
  if (!isa<scf::ForOp, scf::WhileOp>(loop))
    return;
  auto tested = dyn_cast<scf::WhileOp>(*loop);
  llvm::DenseSet<Value> seen;
  for (OpOperand &given : *loop.getYieldedValuesMutable()) {
    auto type = dyn_cast<RankedTensorType>(given.get().getType());
    bool isRepeated = !seen.insert(given.get()).second;
    if (!type || !(isRepeated || (tested && mayWriteToAnother(tested, given))))
      continue;
    OpBuilder builder(given.getOwner());
    given.set(bufferization::AllocTensorOp::create(builder, loop.getLoc(), type,
                                                   ValueRange(), given.get()));
  }
}
