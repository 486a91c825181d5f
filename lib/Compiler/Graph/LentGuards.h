// The guards of Guards.h, for the user's rules.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_LENTGUARDS_H
#define UPRAISE_LIB_COMPILER_GRAPH_LENTGUARDS_H

#include "Transforms/HostGuard.h"

namespace upraise::compiler {

/// Each is false for arguments that the shipped rules would never give it.
llvm::ArrayRef<HostGuard> lentGuards();

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_LENTGUARDS_H
