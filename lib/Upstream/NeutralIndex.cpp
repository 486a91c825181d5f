// The table of neutral elements asks for the bit width of a type, which an
// index does not have.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

std::optional<TypedAttr> upstream::neutralElementOf(Operation *combiner) {
  if (combiner->getResult(0).getType().isIndex())
    return std::nullopt;
  return arith::getNeutralElement(combiner);
}
