// The vectorizer takes an address for consecutive even if a division in a
// branch goes into it. It then divides only if the first lane takes that
// branch, and otherwise the other lanes load from a poison address. Only a
// division that is the same in each iteration can be part of such an address,
// so those go before the loop.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace upraise;

/// A divisor with which `division` cannot trap, and that is its own wherever it
/// was defined.
static Value *harmlessDivisor(Instruction &division) {
  IRBuilder<> builder(&division);
  Type *type = division.getType();
  Value *divisor = builder.CreateFreeze(division.getOperand(1));
  Value *traps = builder.CreateIsNull(divisor);
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   division.getOpcode())) {
    division.setOperand(0, builder.CreateFreeze(division.getOperand(0)));
    Value *lowest = ConstantInt::get(
        type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    Value *overflows = builder.CreateAnd(
        builder.CreateICmpEQ(division.getOperand(0), lowest),
        builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type)));
    traps = builder.CreateOr(traps, overflows);
  }
  return builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
}

static void hoistIfInvariant(Instruction &division, Loop &loop) {
  bool hasChanged = false;
  if (!all_of(division.operands(), [&](Value *operand) {
        return loop.makeLoopInvariant(operand, hasChanged);
      }))
    return;
  division.moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
  division.dropPoisonGeneratingFlags();
  division.setOperand(1, harmlessDivisor(division));
}

namespace {
struct HoistInvariantDivisions : PassInfoMixin<HoistInvariantDivisions> {
  static PreservedAnalyses run(Function &function,
                               FunctionAnalysisManager &analyses) {
    LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    for (Loop *loop : loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || !loop->getLoopPreheader())
        continue;
      LoopBlocksRPO blocks(loop);
      blocks.perform(&loops);
      for (BasicBlock *block : blocks)
        for (Instruction &op : make_early_inc_range(*block))
          if (op.isIntDivRem() && !isSafeToSpeculativelyExecute(&op))
            hoistIfInvariant(op, *loop);
    }
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
};
} // namespace

void upstream::hoistInvariantDivisions(FunctionPassManager &passes) {
  passes.addPass(LoopSimplifyPass());
  passes.addPass(HoistInvariantDivisions());
}
