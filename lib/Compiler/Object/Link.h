// Links a model's object, and the user's own code, into a shared library.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_LINK_H
#define UPRAISE_LIB_COMPILER_OBJECT_LINK_H

#include "Target/Target.h"

namespace upraise::compiler {

/// lld renames its output into place, so a failure leaves no partial file.
llvm::Error link(llvm::ArrayRef<std::string> objects, llvm::StringRef path,
                 const Target &target);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_LINK_H
