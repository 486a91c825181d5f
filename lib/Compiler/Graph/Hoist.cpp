#include "Graph/Stages.h"
#include "IR/Flow.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isInvariant(Operation *op, LoopOp loop) {
  llvm::SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return llvm::none_of(used, [&](Value value) {
    return loop->isAncestor(value.getParentRegion()->getParentOp());
  });
}

static bool callsBack(Operation *op) {
  return op->walk([](func::CallOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// `isDue` says that `region` runs at least once.
static void hoistFrom(Region &region, LoopOp loop, bool isDue) {
  for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
    if (isa<GiveOp>(op))
      return;
    bool isSame = isInvariant(&op, loop) && !callsBack(&op);
    if (isSame && (isDue || isHarmless(&op)))
      op.moveBefore(loop);
    else if (isSame && isa<cf::AssertOp>(op))
      return; // The ops after it rely on the sizes that it checks.
    else
      isDue &= isMemoryEffectFree(&op);
  }
}

LogicalResult compiler::hoistInvariants(Program &program) {
  // Inner loops first, so that an op leaves as many as it can.
  SmallVector<LoopOp> loops = graphOps<LoopOp>(program.main);
  for (LoopOp loop : llvm::reverse(loops)) {
    std::optional<Poly> trips = loop.getTrips();
    hoistFrom(loop.getTest(), loop, /*isDue=*/true);
    hoistFrom(loop.getWork(), loop,
              trips && program.symbols.isNonNegative(*trips - 1));
  }
  return success();
}
