#ifndef UPRAISE_LIB_COMPILER_KERNELS_PROBE_H
#define UPRAISE_LIB_COMPILER_KERNELS_PROBE_H

#include "Sizes/Symbols.h"
#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

/// Whether neighbours along `dimension` of the result of `group`, which has no
/// anchor, come from neighbours in its inputs.
bool loadsVectorsAlong(up::GroupOp group, int64_t dimension,
                       const Symbols &symbols);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_PROBE_H
