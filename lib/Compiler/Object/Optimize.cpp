#include "Object/Optimize.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

static bool isMinOrMaxNum(const User *user) {
  const auto *call = dyn_cast<IntrinsicInst>(user);
  return call && is_contained({Intrinsic::minnum, Intrinsic::maxnum},
                              call->getIntrinsicID());
}

namespace {
/// LLVM 22 can drop the last steps of a minnum or maxnum reduction that it
/// vectorizes, if their number is known and the vectors do not divide it.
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

/// LLVM 22 takes a float select for a maximum whatever it makes of a NaN, and
/// so drops the outer select of max(max(x, 0), 0). It does that only if it sees
/// the constant in the compare too, so this puts a fence around that one.
static void hideBounds(Module &module) {
  for (Function &function : module)
    for (Instruction &op : instructions(function)) {
      if (!isa<FCmpInst>(op))
        continue;
      IRBuilder<> builder(&op);
      for (Use &side : op.operands())
        if (isa<Constant>(side))
          side = builder.CreateArithmeticFence(side, side->getType());
    }
}

static void removeFences(Module &module) {
  for (Function &function : module)
    if (function.getIntrinsicID() == Intrinsic::arithmetic_fence)
      for (User *user : make_early_inc_range(function.users())) {
        user->replaceAllUsesWith(user->getOperand(0));
        cast<Instruction>(user)->eraseFromParent();
      }
}

void upraise::compiler::optimize(Module &module, TargetMachine &machine) {
  // Our kernels come unrolled and vectorized; the loop vectorizer is for the
  // rest.
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = false;
  tuning.LoopInterleaving = false;
  tuning.LoopVectorization = true;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(KeepMinMaxNumReductionsScalar());
      });
  hideBounds(module);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(module, modules);
  removeFences(module);
}
