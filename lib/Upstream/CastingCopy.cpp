// The canonicalizer turns a copy of a fill into a fill, even if the copy casts.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "Upstream/Support/Patterns.h"

using namespace mlir;
using namespace upraise;

LogicalResult upstream::keepCastingCopies(RewritePatternSet &patterns,
                                          Location loc) {
  return removePatterns(patterns, "FoldFillWithCopy", loc);
}
