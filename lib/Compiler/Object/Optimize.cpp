#include "Object/Optimize.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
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

/// LLVM 22's combiner takes a float select for a maximum whatever it makes of a
/// NaN, and so drops the outer select of max(max(x, 0), 0). Any value may fold
/// to such a constant, so the combiner sees no side of any float compare. The
/// other passes do, as a fence would stop the vectorizer.
static void hideComparesFromCombiner(PassInstrumentationCallbacks &callbacks) {
  auto atCombiner = [](void (*change)(Function &)) {
    return [change](StringRef pass, Any unit, const auto &...) {
      if (pass == InstCombinePass::name())
        change(*const_cast<Function *>(any_cast<const Function *>(unit)));
    };
  };
  callbacks.registerBeforeNonSkippedPassCallback(atCombiner(addFences));
  callbacks.registerAfterPassCallback(atCombiner(removeFences));
}

void upraise::compiler::optimize(Module &module, TargetMachine &machine) {
  // Our kernels come unrolled and vectorized; the loop vectorizer is for the
  // rest.
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = false;
  tuning.LoopInterleaving = false;
  tuning.LoopVectorization = true;
  PassInstrumentationCallbacks callbacks;
  hideComparesFromCombiner(callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(KeepMinMaxNumReductionsScalar());
      });
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(module, modules);
}
