#ifndef UPRAISE_LIB_TRANSFORMS_INPUT_H
#define UPRAISE_LIB_TRANSFORMS_INPUT_H

#include "llvm/Support/MemoryBuffer.h"

namespace upraise {

/// An MLIR file, or stdin for "-", as MLIR's parser takes it, however an editor
/// has saved it. Returns null after reporting why it cannot be read.
std::unique_ptr<llvm::MemoryBuffer> openInput(llvm::StringRef path);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_INPUT_H
