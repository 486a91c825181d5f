// expm1 is converted to exp(x) - 1, and log1p to log(1 + x), which lose all
// digits of a small x.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

bool upstream::losesDigitsNearZero(Operation *op) {
  return isa<math::ExpM1Op, math::Log1pOp>(op);
}
