// Remembers which spellings, such as "mk,kn->mn", have fitted which linalg ops.
// A model has hundreds of such ops, but only a few ways of indexing.

#ifndef UPRAISE_MATCH_DETAIL_INDEXINGS_H
#define UPRAISE_MATCH_DETAIL_INDEXINGS_H

#include "mlir/IR/Attributes.h"
#include "llvm/ADT/DenseMap.h"

namespace upraise::detail {

/// By spelling, maps, iterators and operands. It holds no op or value, so it
/// stays true while the IR changes.
using Indexings = llvm::DenseMap<
    std::tuple<const void *, const void *, const void *, uint64_t>,
    mlir::Attribute>;

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_INDEXINGS_H
