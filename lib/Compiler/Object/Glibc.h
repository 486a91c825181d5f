// Keeps a model loadable on older systems than the one that links it.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_GLIBC_H
#define UPRAISE_LIB_COMPILER_OBJECT_GLIBC_H

#include "llvm/Support/Error.h"

namespace upraise::compiler {

/// glibc gives a function a new version when it changes, as `hypot` in 2.35,
/// and keeps the old ones, but a linker takes the newest. If `model` has got
/// one from `library` that is newer than 2.34, this gives the linker script of
/// a stand-in for `library`, which offers an older one. Otherwise it is empty.
llvm::Expected<std::string> scriptForOlderGlibc(llvm::StringRef model,
                                                llvm::StringRef library);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_GLIBC_H
