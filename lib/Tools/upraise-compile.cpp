// Compiles @main of an MLIR file into a shared library for the runtime.

#include "Tools/Dependencies.h"
#include "Tools/Options.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

static LogicalResult print(mlir::ModuleOp module, StringRef path) {
  Error error = writeToOutput(path, [&](raw_ostream &os) {
    os << module << '\n';
    return Error::success();
  });
  if (!error)
    return success();
  errs() << path << ": error: cannot write it: "
         << errorToErrorCode(std::move(error)).message() << '\n';
  return failure();
}

/// The stages are the outermost passes.
static void announceStages(mlir::MLIRContext &context) {
  context.registerActionHandler(
      [isInStage = false](function_ref<void()> run,
                          const mlir::tracing::Action &action) mutable {
        const auto *execution = dyn_cast<mlir::PassExecutionAction>(&action);
        if (!execution || isInStage)
          return run();
        (outs() << execution->getPass().getArgument() << '\n').flush();
        SaveAndRestore inStage(isInStage, true);
        run();
      });
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  upraise::tools::CompileFlags flags;
  cl::opt<std::string> output(
      "o", cl::value_desc("FILE.so"),
      cl::desc("The library to write, or with --stages the IR"),
      cl::cat(flags.category));
  cl::list<std::string> stages(
      "stages", cl::CommaSeparated, cl::cat(flags.category),
      cl::value_desc("NAME,..."),
      cl::desc("Run only these stages, and print the IR"));
  cl::opt<std::string> startAfter(
      "start-after-stage", cl::value_desc("NAME"), cl::cat(flags.category),
      cl::desc("Finish compiling the IR that this stage has left"));
  cl::opt<bool> printsReport("report", cl::cat(flags.category),
                             cl::desc("Print what the rules did, as JSON"));
  cl::opt<bool> printsDependencies(
      "print-dependencies", cl::Hidden, cl::cat(flags.category),
      cl::desc("Only list the files that the library would depend on"));
  cl::opt<bool> announcesStages(
      "announce-stages", cl::Hidden, cl::cat(flags.category),
      cl::desc("Print the name of each stage as it starts"));
  mlir::registerAsmPrinterCLOptions();
  upraise::CompileOptions options =
      flags.parse(argc, argv, "Upraise compiler\n");
  options.startAfter = startAfter;
  if (stages.empty() && output.getNumOccurrences() == 0)
    return output.error("must be specified at least once!");
  if (!stages.empty() && !startAfter.empty())
    return startAfter.error("cannot be given with --stages");

  if (printsDependencies)
    return failed(upraise::tools::printDependencies(options)) ? 1 : 0;
  auto report = upraise::withFile(flags.source, [&](mlir::ModuleOp module) {
    if (announcesStages)
      announceStages(*module.getContext());
    if (stages.empty())
      return upraise::compile(module, options, output);
    auto report = upraise::runStages(module, options, stages);
    if (succeeded(report) &&
        failed(print(module, output.empty() ? "-" : StringRef(output))))
      report = failure();
    return report;
  });
  if (succeeded(report) && printsReport)
    report->writeJson(outs());
  return failed(report) ? 1 : 0;
}
