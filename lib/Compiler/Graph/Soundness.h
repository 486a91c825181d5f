// What each kernel takes for granted about the ops in its group.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_SOUNDNESS_H
#define UPRAISE_LIB_COMPILER_GRAPH_SOUNDNESS_H

#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

/// Why no kernel can compute `group`, or why it is not of its kind. Empty if
/// neither is so.
llvm::StringRef whyUnsound(up::GroupOp group);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_SOUNDNESS_H
