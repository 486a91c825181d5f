// Times matchers on one file with Google Benchmark, whose flags it also takes.
// `python -m matcher` writes its inputs and reads its output.

#include "Bench.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include <benchmark/benchmark.h>

using namespace mlir;
namespace cl = llvm::cl;

/// callgrind counts what runs inside this, and dumps after each call.
extern "C" LLVM_ATTRIBUTE_NOINLINE void countedRegion(const Case &counted) {
  counted.run();
  benchmark::ClobberMemory();
}

static void timeCase(benchmark::State &state, const Case &timed) {
  while (state.KeepRunning()) {
    if (timed.prepare) {
      state.PauseTiming();
      timed.prepare();
      state.ResumeTiming();
    }
    timed.run();
  }
  for (const auto &[name, value] : timed.counters)
    state.counters[name] = value;
}

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  cl::opt<std::string> input(cl::Positional, cl::Required,
                             cl::desc("FILE.mlir"));
  cl::list<std::string> engines("engine", cl::desc("NAME=PATH of an engine"));
  cl::list<std::string> drr("drr", cl::desc("NAME=PATH of compiled DRR"));
  cl::list<std::string> plugins("load-dialect-plugin", cl::desc("For FILE"));
  cl::list<std::string> pipelines("pipeline", cl::desc("A pass to time"));
  cl::opt<std::string> rules("each-rule",
                             cl::desc("Time each rule of this file"));
  cl::list<std::string> includeDirs("I", cl::Prefix, cl::desc("For that file"));
  cl::opt<std::string> counted(
      "count", cl::desc("Run the cases that start so once, for callgrind"));
  cl::ParseCommandLineOptions(argc, argv);

  registerCanonicalizerPass();
  upraise::registerUpraisePasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  upraise::registerDialectAndExtensions(registry);
  for (const std::string &path : plugins) {
    llvm::Expected<DialectPlugin> plugin = DialectPlugin::load(path);
    if (!plugin) {
      llvm::errs() << path << ": error: " << toString(plugin.takeError())
                   << '\n';
      return 1;
    }
    plugin->registerDialectRegistryCallbacks(registry);
  }
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<arith::ArithDialect, math::MathDialect, pdl::PDLDialect,
                      pdl_interp::PDLInterpDialect>();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(input, &context);
  Cases cases;
  if (!module || failed(addEngineCases(*module, engines, cases)) ||
      failed(addDrrCases(*module, drr, cases)) ||
      failed(addPassCases(*module, pipelines, cases)) ||
      (!rules.empty() &&
       failed(addRuleCases(*module, rules, includeDirs, cases))))
    return 1;

  for (const Case &each : cases) {
    if (counted.empty()) {
      benchmark::RegisterBenchmark(each.name.c_str(), timeCase, each);
    } else if (StringRef(each.name).starts_with(counted)) {
      if (each.prepare)
        each.prepare();
      countedRegion(each);
      llvm::outs() << each.name << '\n';
    }
  }
  if (counted.empty())
    benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
}
