// The work of upraise-run.

#ifndef UPRAISE_LIB_TOOLS_RUNFILE_H
#define UPRAISE_LIB_TOOLS_RUNFILE_H

#include "upraise/Compiler/Compile.h"

namespace upraise::tools {

/// Compiles `source` for the shapes of the .npy files `inputs`, runs it, and
/// writes its results to `outputs`. Errors go to stderr.
llvm::LogicalResult runFile(llvm::StringRef source, CompileOptions options,
                            llvm::ArrayRef<std::string> inputs,
                            llvm::ArrayRef<std::string> outputs,
                            int64_t threads);

} // namespace upraise::tools

#endif // UPRAISE_LIB_TOOLS_RUNFILE_H
