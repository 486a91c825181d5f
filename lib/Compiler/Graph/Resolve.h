// The guard of patterns/lower/Indices.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_RESOLVE_H
#define UPRAISE_LIB_COMPILER_GRAPH_RESOLVE_H

#include "upraise/Match/SsaView.h"

namespace upraise::compiler {

/// Whether the linalg.index `index` is of a generic's loop of extent `size`.
bool runsUpTo(SsaView &, const SsaView::Term &index, const SsaView::Term &size);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_RESOLVE_H
