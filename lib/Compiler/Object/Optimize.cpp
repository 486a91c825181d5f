#include "Object/Optimize.h"
#include "Upstream/Llvm.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

void upraise::compiler::optimize(Module &module, TargetMachine &machine) {
  // Our kernels come unrolled and vectorized; the loop vectorizer is for the
  // rest.
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = false;
  tuning.LoopInterleaving = false;
  tuning.LoopVectorization = true;
  PassInstrumentationCallbacks callbacks;
  upstream::hideComparesFromCombiner(callbacks);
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
        upstream::hoistInvariantDivisions(passes);
        upstream::keepMinMaxNumReductionsScalar(passes);
      });
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(module, modules);
}
