// The combiner takes a float select for a maximum whatever it makes of a NaN,
// and so drops the outer select of max(max(x, 1), 1). Any value may fold to
// such a constant, so the combiner sees no side of any float compare. The other
// passes do, as a fence would stop the vectorizer.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"

using namespace llvm;
using namespace upraise;

static void addFences(Function &function) {
  for (Instruction &op : instructions(function))
    if (isa<FCmpInst>(op))
      for (Use &side : op.operands())
        side = IRBuilder<>(&op).CreateArithmeticFence(side, side->getType());
}

static void removeFences(Function &function) {
  for (Instruction &op : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<IntrinsicInst>(&op);
        call && call->getIntrinsicID() == Intrinsic::arithmetic_fence) {
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
}

/// The default pipeline has no extension point before each run of the combiner,
/// and its text lacks options that rebuilding it would need.
void upstream::hideComparesFromCombiner(
    PassInstrumentationCallbacks &callbacks) {
  auto atCombiner = [](void (*change)(Function &)) {
    return [change](StringRef pass, Any unit, const auto &...) {
      if (pass == InstCombinePass::name())
        change(*const_cast<Function *>(any_cast<const Function *>(unit)));
    };
  };
  callbacks.registerBeforeNonSkippedPassCallback(atCombiner(addFences));
  callbacks.registerAfterPassCallback(atCombiner(removeFences));
}
