// Compiles @main of an MLIR file, and runs it on .npy files.

#include "Tools/Options.h"
#include "Tools/RunFile.h"

#include "llvm/Support/InitLLVM.h"

using namespace llvm;

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  upraise::tools::CompileFlags flags;
  cl::list<std::string> inputs("input", cl::value_desc("FILE.npy"),
                               cl::desc("The next argument of @main"),
                               cl::cat(flags.category));
  cl::list<std::string> outputs("output", cl::value_desc("FILE.npy"),
                                cl::desc("Where the next result goes"),
                                cl::cat(flags.category));
  cl::opt<unsigned> threads("num-threads", cl::init(1), cl::cat(flags.category),
                            cl::desc("How many threads to run on"));
  upraise::CompileOptions options = flags.parse(argc, argv, "Upraise runner\n");
  return failed(upraise::tools::runFile(flags.source, options, inputs, outputs,
                                        threads))
             ? 1
             : 0;
}
