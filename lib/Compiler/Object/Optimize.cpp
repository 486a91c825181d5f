#include "Object/Optimize.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

static bool isMinOrMaxNum(const User *user) {
  const auto *call = dyn_cast<IntrinsicInst>(user);
  return call && is_contained({Intrinsic::minnum, Intrinsic::maxnum},
                              call->getIntrinsicID());
}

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
/// LLVM 22's vectorizer takes an address for consecutive even if a division in
/// a branch goes into it. It then divides only if the first lane takes that
/// branch, and otherwise the other lanes load from a poison address. Only a
/// division that is the same in each iteration can be part of such an address,
/// so those go before the loop.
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
        passes.addPass(LoopSimplifyPass());
        passes.addPass(HoistInvariantDivisions());
        passes.addPass(KeepMinMaxNumReductionsScalar());
      });
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(module, modules);
}
