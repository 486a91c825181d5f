// Bufferization overlooks that the body of a linalg.map can read its init.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "upraise/Match/Linalg.h"

using namespace mlir;
using namespace upraise;

void upstream::generalizeMap(RewriterBase &rewriter, linalg::MapOp map) {
  toGeneric(rewriter, map);
}
