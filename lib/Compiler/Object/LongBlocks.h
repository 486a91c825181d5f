#ifndef UPRAISE_LIB_COMPILER_OBJECT_LONGBLOCKS_H
#define UPRAISE_LIB_COMPILER_OBJECT_LONGBLOCKS_H

#include "llvm/IR/Module.h"

namespace upraise::compiler {

/// Cuts long blocks short. LLVM's scheduler is quadratic in the uses of one
/// value within a block.
void splitLongBlocks(llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_LONGBLOCKS_H
