#ifndef UPRAISE_LIB_COMPILER_KERNELS_PROBE_H
#define UPRAISE_LIB_COMPILER_KERNELS_PROBE_H

#include "Sizes/Symbols.h"
#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

/// Whether neighbours along `dimension` of `tensor` come from neighbours in the
/// inputs of its group. No anchor may come before it.
bool loadsVectorsAlong(mlir::Value tensor, int64_t dimension,
                       const Symbols &symbols);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_PROBE_H
