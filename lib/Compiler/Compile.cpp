#include "IR/Cpu.h"
#include "Sizes/Sizes.h"
#include "Stages.h"
#include "Transforms/Input.h"
#include "Transforms/Tosa/Verify.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {
struct Stage {
  StringLiteral name;
  LogicalResult (*run)(Program &);
};
} // namespace

static constexpr Stage stages[] = {
    {"normalize", normalize},      {"lift", liftBuffers},
    {"signature", fixSignature},   {"raise", raiseIdioms},
    {"lower", lowerNamedOps},      {"narrow", narrowProducts},
    {"fold", foldIntoWeights},     {"group", formGroups},
    {"outline-rest", outlineRest}, {"choose", chooseKernels},
    {"outline", outlineKernels},   {"plan", planMemory},
    {"bufferize", bufferizeRest},  {"kernels", buildKernels},
    {"llvm", lowerToLlvm},
};

static LogicalResult checkStageNames(ModuleOp module,
                                     ArrayRef<std::string> names) {
  auto known = llvm::map_to_vector(
      stages, [](const Stage &stage) -> StringRef { return stage.name; });
  known.push_back("all");
  for (const std::string &name : names)
    if (!llvm::is_contained(known, name))
      return emitError(UnknownLoc::get(module.getContext()),
                       "no stage is called '")
             << name << "'; choose from " << llvm::join(known, ", ");
  return success();
}

FailureOr<CompileReport> upraise::compile(ModuleOp module,
                                          const CompileOptions &options,
                                          StringRef path) {
  if (failed(checkStageNames(module, options.printAfter)))
    return failure();
  module.getContext()
      ->loadDialect<
          up::UpDialect, CpuDialect, arith::ArithDialect, linalg::LinalgDialect,
          math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
          tensor::TensorDialect, vector::VectorDialect, cf::ControlFlowDialect,
          LLVM::LLVMDialect, bufferization::BufferizationDialect>();
  loadSymbolicDialect(module.getContext());
  llvm::Expected<const Target &> target = Target::get(options.cpu);
  if (!target)
    return emitError(UnknownLoc::get(module.getContext()),
                     toString(target.takeError()));
  module->setAttr(targetAttrName,
                  TargetAttr::get(module.getContext(), options.cpu));
  Program program{module, options, *target};
  for (const Stage &stage : stages) {
    if (failed(stage.run(program)) || failed(verify(module)))
      return failure();
    if (llvm::is_contained(options.printAfter, stage.name) ||
        llvm::is_contained(options.printAfter, "all"))
      llvm::errs() << "// After the stage '" << stage.name << "'\n"
                   << module << '\n';
  }
  if (failed(writeLibrary(program, path)))
    return failure();
  return std::move(program.report);
}

FailureOr<CompileReport> upraise::compileFile(StringRef source,
                                              const CompileOptions &options,
                                              StringRef path) {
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
  if (!module || failed(upraise::tosa::mendAndVerify(*module)))
    return failure();
  return compile(*module, options, path);
}

void upraise::registerCompilerDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registry.insert<up::UpDialect, CpuDialect>();
}

LogicalResult upraise::compiler::runPasses(ModuleOp module,
                                           StringRef pipeline) {
  [[maybe_unused]] static const bool registered = (registerAllPasses(), true);
  PassManager passes(module.getContext(), ModuleOp::getOperationName(),
                     PassManager::Nesting::Implicit);
  // Each stage's result is verified as a whole.
  passes.enableVerifier(false);
  if (failed(parsePassPipeline(pipeline, passes)))
    return failure();
  return passes.run(module);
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
                                             {"steps", std::move(all)}})
     << '\n';
}
