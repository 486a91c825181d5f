// The vectorizer can drop the last steps of a minnum or maxnum reduction, if
// their number is known and the vectors do not divide it.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace upraise;

static bool isMinOrMaxNum(const User *user) {
  const auto *call = dyn_cast<IntrinsicInst>(user);
  return call && is_contained({Intrinsic::minnum, Intrinsic::maxnum},
                              call->getIntrinsicID());
}

namespace {
struct KeepMinMaxNumReductionsScalar
    : PassInfoMixin<KeepMinMaxNumReductionsScalar> {
  static PreservedAnalyses run(Function &function,
                               FunctionAnalysisManager &analyses) {
    for (Loop *loop :
         analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (any_of(loop->getHeader()->phis(), [](const PHINode &carried) {
            return any_of(carried.users(), isMinOrMaxNum);
          }))
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    return PreservedAnalyses::all();
  }
};
} // namespace

void upstream::keepMinMaxNumReductionsScalar(FunctionPassManager &passes) {
  passes.addPass(KeepMinMaxNumReductionsScalar());
}
