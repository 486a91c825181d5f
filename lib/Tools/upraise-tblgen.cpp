// Checks a rule file, and writes it as C++.

#include "Compile.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TableGen/Main.h"

using namespace llvm;

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  SmallVector<const char *> arguments(argv, argv + argc);
  arguments.append({UPRAISE_INCLUDE_FLAGS});
  cl::ParseCommandLineOptions(int(arguments.size()), arguments.data(),
                              "Upraise rule compiler\n");
  return TableGenMain(
      argv[0], [](raw_ostream &os, const RecordKeeper &records) {
        return failed(upraise::tblgen::compileRules(records, os));
      });
}
