// Finds and runs the linker or the C compiler, and keeps their temporary files.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_TOOL_H
#define UPRAISE_LIB_COMPILER_OBJECT_TOOL_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileUtilities.h"

#include <list>

namespace upraise::compiler {

/// They are removed with it.
class TemporaryFiles {
public:
  llvm::Expected<std::string> add(llvm::StringRef suffix);

private:
  std::list<llvm::FileRemover> removers;
};

/// The wheel's own lld, or else that of the LLVM which this was built with.
std::string linkerPath();

/// Gives what the program has printed, as the error if it has failed.
llvm::Expected<std::string> runTool(llvm::ArrayRef<std::string> command);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_TOOL_H
