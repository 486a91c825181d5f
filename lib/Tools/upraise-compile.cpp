// Compiles @main of an MLIR file into a shared library for the runtime.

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
  upraise::CompileOptions options =
      flags.parse(argc, argv, "Upraise compiler\n");

  auto report = upraise::compileFile(flags.source, options, output);
  if (succeeded(report) && printsReport)
    report->writeJson(outs());
  return failed(report) ? 1 : 0;
}
