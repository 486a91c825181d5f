// The ops of IR/Lines.td that are in no group, as in a run of general code.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EMBED_H
#define UPRAISE_LIB_COMPILER_KERNELS_EMBED_H

#include "IR/Program.h"

namespace upraise::compiler {

/// Puts the code of its kernel in the place of each, for one thread and with
/// buffers of its own. Their sizes need not be known before the run.
void embedKernels(mlir::func::FuncOp function, const Target &target);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EMBED_H
