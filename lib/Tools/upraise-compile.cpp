// Compiles @main of an MLIR file into a shared library for the runtime.

#include "Tools/Dependencies.h"
#include "Tools/Options.h"

#include "llvm/Support/InitLLVM.h"

using namespace llvm;

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  upraise::tools::CompileFlags flags;
  cl::opt<std::string> output("o", cl::Required, cl::value_desc("FILE.so"),
                              cl::desc("The library to write"),
                              cl::cat(flags.category));
  cl::opt<bool> printsReport("report", cl::cat(flags.category),
                             cl::desc("Print what the rules did, as JSON"));
  cl::opt<bool> printsDependencies(
      "print-dependencies", cl::Hidden, cl::cat(flags.category),
      cl::desc("Only list the files that the library would depend on"));
  upraise::CompileOptions options =
      flags.parse(argc, argv, "Upraise compiler\n");

  if (printsDependencies)
    return failed(upraise::tools::printDependencies(options.ruleFiles)) ? 1 : 0;
  auto report = upraise::compileFile(flags.source, options, output);
  if (succeeded(report) && printsReport)
    report->writeJson(outs());
  return failed(report) ? 1 : 0;
}
