#include "Graph/Stages.h"
#include "Import/Stages.h"
#include "Inputs.h"
#include "Kernels/Stages.h"
#include "Object/Stages.h"
#include "Pipeline.h"
#include "Transforms/Input.h"
#include "Upstream/Mlir.h"
#include "upraise/Dialect/Up.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static constexpr Stage stages[] = {
    {"normalize", normalize, needsSource},
    {"lift", liftBuffers, needsNormalSource},
    {"signature", fixSignature, needsNormalSource},
    {"raise", raiseIdioms, needsGraph},
    {"lower", lowerNamedOps, needsGraph},
    {"narrow", narrowProducts, needsGraph},
    {"fold", foldIntoWeights, needsGraph},
    {"group", formGroups, needsGraph},
    {"outline-rest", outlineRest, needsGraph},
    {"choose", chooseKernels, needsSteps},
    {"outline", outlineKernels, needsChoices},
    {"plan", planMemory, needsChoices},
    {"bufferize", bufferizeRest, needsTensorKernels},
    {"kernels", buildKernels, needsOutlinedGroups},
    {"llvm", lowerToLlvm, needsBuiltKernels},
};

/// Null after an error. `others` are the further words that a flag takes.
static const Stage *findStage(MLIRContext *context, StringRef name,
                              StringRef others = "") {
  const Stage *found = llvm::find_if(
      stages, [&](const Stage &stage) { return stage.name == name; });
  if (found != std::end(stages))
    return found;
  auto known = llvm::map_range(
      stages, [](const Stage &stage) -> StringRef { return stage.name; });
  emitError(UnknownLoc::get(context), "no stage is called '")
      << name << "'; choose from " << llvm::join(known, ", ") << others;
  return nullptr;
}

static LogicalResult run(ArrayRef<Stage> chosen, ModuleOp module,
                         const CompileOptions &options, CompileReport &report) {
  for (const std::string &name : options.printAfter)
    if (name != "all" && !findStage(module.getContext(), name, ", all"))
      return failure();
  return runPipeline(chosen, module, options, report);
}

FailureOr<CompileReport> upraise::runStages(ModuleOp module,
                                            const CompileOptions &options,
                                            ArrayRef<std::string> names) {
  SmallVector<Stage> chosen;
  for (const std::string &name : names) {
    const Stage *stage = findStage(module.getContext(), name);
    if (!stage)
      return failure();
    chosen.push_back(*stage);
  }
  CompileReport report;
  if (failed(run(chosen, module, options, report)))
    return failure();
  return report;
}

FailureOr<CompileReport> upraise::compile(ModuleOp module,
                                          const CompileOptions &options,
                                          StringRef path) {
  ArrayRef<Stage> chosen = stages;
  if (!options.startAfter.empty()) {
    const Stage *last = findStage(module.getContext(), options.startAfter);
    if (!last)
      return failure();
    chosen = {last + 1, chosen.end()};
  }
  CompileReport report;
  if (failed(run(chosen, module, options, report)))
    return failure();
  Program program(module, options, report);
  if (failed(needsLoweredPlan(program)) || failed(writeLibrary(program, path)))
    return failure();
  return report;
}

FailureOr<CompileReport>
upraise::withFile(StringRef source,
                  function_ref<FailureOr<CompileReport>(ModuleOp)> action) {
  auto buffer = upraise::openInput(source);
  if (!buffer)
    return failure();
  DialectRegistry registry;
  registerCompilerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!module || failed(upstream::mendAndVerify(*module)))
    return failure();
  return action(*module);
}

FailureOr<CompileReport> upraise::compileFile(StringRef source,
                                              const CompileOptions &options,
                                              StringRef path) {
  return withFile(
      source, [&](ModuleOp module) { return compile(module, options, path); });
}

void upraise::registerCompilerDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registry.insert<up::UpDialect, CpuDialect>();
}

void CompileReport::writeJson(llvm::raw_ostream &os) const {
  auto object = [](const RuleCounts &counts) {
    llvm::json::Object result;
    for (const auto &[name, count] : counts)
      result[name] = count;
    return result;
  };
  llvm::json::Array all;
  for (const Step &step : steps)
    all.push_back(llvm::json::Object{{"kernel", step.kernel},
                                     {"flops", step.flops},
                                     {"sources", step.sources},
                                     {"locations", step.locations}});
  os << llvm::json::Value(llvm::json::Object{{"raised", object(raised)},
                                             {"named_ops", object(namedOps)},
                                             {"lowered", object(lowered)},
                                             {"calls", calls},
                                             {"kernels", kernels},
                                             {"arena_bytes", arenaBytes},
                                             {"prepared_bytes", preparedBytes},
                                             {"steps", std::move(all)}})
     << '\n';
}
