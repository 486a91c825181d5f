#include "Graph/Plan.h"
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
    {"hoist", hoistInvariants, needsGraph},
    {"prune", pruneUnread, needsGraph},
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
  auto copies = splitEntryPoints(module);
  if (failed(copies))
    return failure();
  SmallVector<ModuleOp> modules{module};
  // For given arguments, one entry point is all there is to choose from.
  if (!options.arguments)
    for (OwningOpRef<ModuleOp> &copy : *copies)
      modules.push_back(*copy);
  CompileReport report;
  report.entries.resize(modules.size() - 1);
  std::vector<Program> programs;
  for (auto [i, each] : llvm::enumerate(modules)) {
    CompileReport &own = i == 0 ? report : report.entries[i - 1];
    if (failed(run(chosen, each, options, own)) ||
        failed(needsLoweredPlan(programs.emplace_back(each, options, own))))
      return failure();
  }
  report.preparedBytes = preparedBytesOf(modules);
  if (failed(writeLibrary(programs, path)))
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

static llvm::json::Value asJson(const CompileReport &report) {
  auto object = [](const RuleCounts &counts) {
    llvm::json::Object result;
    for (const auto &[name, count] : counts)
      result[name] = count;
    return result;
  };
  llvm::json::Array steps;
  for (const CompileReport::Step &step : report.steps)
    steps.push_back(llvm::json::Object{{"kernel", step.kernel},
                                       {"flops", step.flops},
                                       {"flop_terms", step.flopTerms},
                                       {"cycles", step.cycles},
                                       {"sources", step.sources},
                                       {"locations", step.locations}});
  return llvm::json::Object{
      {"raised", object(report.raised)},
      {"named_ops", object(report.namedOps)},
      {"lowered", object(report.lowered)},
      {"calls", report.calls},
      {"kernels", report.kernels},
      {"arena_bytes", report.arenaBytes},
      {"prepared_bytes", report.preparedBytes},
      {"steps", std::move(steps)},
      {"entries", llvm::json::Array(llvm::map_range(report.entries, asJson))}};
}

void CompileReport::writeJson(llvm::raw_ostream &os) const {
  os << asJson(*this) << '\n';
}
