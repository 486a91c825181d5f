// When two reads of memory give one value.

#ifndef UPRAISE_MATCH_DETAIL_LOADS_H
#define UPRAISE_MATCH_DETAIL_LOADS_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace upraise::detail {

inline bool writesNothing(mlir::Operation *op) {
  auto effects = getEffectsRecursively(op);
  return effects && llvm::all_of(*effects, [](const auto &each) {
           return llvm::isa<mlir::MemoryEffects::Read>(each.getEffect());
         });
}

/// Whether each run of `later` follows one of `earlier`, with no write between
/// them. It may be in a branch. A loop could write after it, and come round.
inline bool followsWithoutWrite(mlir::Operation *earlier,
                                mlir::Operation *later) {
  constexpr unsigned maxDistance = 64;
  mlir::Operation *at = later;
  for (unsigned distance = 0; distance < maxDistance; ++distance) {
    if (mlir::Operation *previous = at->getPrevNode()) {
      at = previous;
      if (!writesNothing(at))
        return false;
      if (at == earlier)
        return true;
    } else if (at = at->getParentOp();
               !llvm::isa_and_present<mlir::scf::IfOp>(at)) {
      return false;
    }
  }
  return false;
}

/// Whether two ops that are alike, and have equal operands, read the same.
inline bool readAlike(mlir::Operation *a, mlir::Operation *b) {
  return writesNothing(a) &&
         (followsWithoutWrite(a, b) || followsWithoutWrite(b, a));
}

/// Whether `load` only repeats one that runs before `branch`.
inline bool rereads(mlir::Operation *load, mlir::Operation *branch) {
  using Equivalence = mlir::OperationEquivalence;
  return load->getNumOperands() > 0 && load->getNumRegions() == 0 &&
         !isMemoryEffectFree(load) && writesNothing(load) &&
         llvm::any_of(load->getOperand(0).getUsers(), [&](auto *earlier) {
           return !branch->isAncestor(earlier) &&
                  earlier->getOperands() == load->getOperands() &&
                  Equivalence::isEquivalentTo(
                      earlier, load, Equivalence::ignoreValueEquivalence,
                      nullptr, Equivalence::IgnoreLocations) &&
                  followsWithoutWrite(earlier, load);
         });
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOADS_H
