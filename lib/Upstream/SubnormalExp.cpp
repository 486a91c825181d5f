// The polynomial for exp gives zero where the result is subnormal.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

bool upstream::polynomialFlushesSubnormals(Operation *op) {
  return isa<math::ExpOp>(op);
}
