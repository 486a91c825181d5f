// The flags that upraise-compile and upraise-run share.

#ifndef UPRAISE_LIB_TOOLS_OPTIONS_H
#define UPRAISE_LIB_TOOLS_OPTIONS_H

#include "upraise/Compiler/Compile.h"

#include "llvm/Support/CommandLine.h"

namespace upraise::tools {

struct CompileFlags {
  llvm::cl::OptionCategory category{"Upraise options"};
  llvm::cl::opt<std::string> source{llvm::cl::Positional, llvm::cl::Required,
                                    llvm::cl::desc("FILE.mlir"),
                                    llvm::cl::cat(category)};
  llvm::cl::opt<Fidelity> fidelity{
      "fp", llvm::cl::desc("How far float results may change"),
      llvm::cl::init(Fidelity::Rounding), llvm::cl::cat(category),
      llvm::cl::values(
          clEnumValN(Fidelity::Rounding, "rounding", "Allow other rounding"),
          clEnumValN(Fidelity::Exact, "exact",
                     "Use only exact rules, and libm's functions"))};
  llvm::cl::opt<std::string> cpu{
      "cpu", llvm::cl::cat(category),
      llvm::cl::desc("Compile for this CPU, such as x86-64-v3, not the host")};
  llvm::cl::opt<bool> winograd{
      "winograd", llvm::cl::init(true), llvm::cl::cat(category),
      llvm::cl::desc("Use Winograd's method for 3x3 convolutions (default)")};
  llvm::cl::list<std::string> rules{
      "rules", llvm::cl::value_desc("FILE.td"), llvm::cl::cat(category),
      llvm::cl::desc("Raise, fuse and choose kernels with these rules too")};
  llvm::cl::list<std::string> link{
      "link", llvm::cl::value_desc("FILE.c"), llvm::cl::cat(category),
      llvm::cl::desc("Link this C source, object or archive into the library")};
  llvm::cl::list<std::string> printAfter{
      "print-after-stage", llvm::cl::CommaSeparated, llvm::cl::cat(category),
      llvm::cl::desc("Print the IR after these stages, or 'all'")};

  CompileOptions parse(int argc, char **argv, llvm::StringRef overview) {
    llvm::cl::HideUnrelatedOptions(category);
    llvm::cl::ParseCommandLineOptions(argc, argv, overview);
    CompileOptions options;
    options.fidelity = fidelity;
    options.cpu = cpu;
    options.winograd = winograd;
    options.ruleFiles = rules;
    options.linkedFiles = link;
    options.printAfter = printAfter;
    return options;
  }
};

} // namespace upraise::tools

#endif // UPRAISE_LIB_TOOLS_OPTIONS_H
