// What one match has looked at. While none of it changes, a miss stays a miss.

#ifndef UPRAISE_MATCH_DETAIL_FOOTPRINT_H
#define UPRAISE_MATCH_DETAIL_FOOTPRINT_H

#include "mlir/IR/Operation.h"

namespace upraise::detail {

struct Footprint {
  /// The ops in a linalg body count as part of that op.
  llvm::SmallVector<mlir::Operation *, 32> ops;
  /// Whether a rule could see the name of an op with a body. One that is about
  /// elements sees only what the body computes.
  bool hasNames = false;

  void add(mlir::Operation *op) {
    if (ops.empty() || ops.back() != op)
      ops.push_back(op);
  }
  void addWhole(mlir::Operation *op) {
    add(op);
    hasNames |= op->getNumRegions() > 0;
  }
  void clear() {
    ops.clear();
    hasNames = false;
  }
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FOOTPRINT_H
