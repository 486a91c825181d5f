// The time that the scheduler takes is quadratic in the uses of one value
// within a block.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

void upraise::upstream::splitLongBlocks(Module &module) {
  // The longest blocks of our own kernels, in Winograd, have about 700 ops.
  constexpr size_t maxLength = 1024;
  SmallVector<Instruction *> cuts;
  for (Function &function : module)
    for (BasicBlock &block : function)
      for (auto [position, op] : enumerate(
               make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())))
        if (position > 0 && position % maxLength == 0)
          cuts.push_back(&op);
  // LLVM would rejoin blocks across a plain branch, but not an empty asm goto.
  auto *type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
  InlineAsm *barrier = InlineAsm::get(type, "", "", /*hasSideEffects=*/true);
  // From the back, each op moves only once.
  for (Instruction *cut : reverse(cuts)) {
    BasicBlock *head = cut->getParent(), *tail = head->splitBasicBlock(cut);
    ReplaceInstWithInst(head->getTerminator(),
                        CallBrInst::Create(type, barrier, tail, {}, {}, ""));
  }
}
