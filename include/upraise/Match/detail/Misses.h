// Remembers where no rule has matched, so that a sweep can pass over the ops
// that no rewrite has come near since.

#ifndef UPRAISE_MATCH_DETAIL_MISSES_H
#define UPRAISE_MATCH_DETAIL_MISSES_H

#include "mlir/IR/Operation.h"

namespace upraise::detail {

class Misses {
public:
  enum class Tried { Nothing, AllButLastResort, All };

  /// The rules that are known to fail at `root`.
  Tried at(mlir::Operation *root) const {
    auto found = misses.find(root);
    if (found == misses.end())
      return Tried::Nothing;
    const Miss &miss = found->second;
    for (mlir::Operation *op :
         llvm::ArrayRef(footprints).slice(miss.begin, miss.size))
      if (changes.lookup(op) > miss.time)
        return Tried::Nothing;
    return miss.tried;
  }

  /// Starts a try at `root`, which adds what it looks at to `footprints`.
  void open(mlir::Operation *root, Tried before) {
    begin = footprints.size();
    if (before == Tried::Nothing) {
      footprints.push_back(root);
      if (mlir::Operation *parent = root->getParentOp();
          parent->getNumOperands() > 0)
        footprints.push_back(parent);
      return;
    }
    Miss earlier = misses.lookup(root);
    for (unsigned i = 0; i < earlier.size; ++i)
      footprints.push_back(footprints[earlier.begin + i]);
  }
  void closeAsMiss(mlir::Operation *root, Tried tried) {
    misses[root] = {begin, unsigned(footprints.size() - begin), now, tried};
  }
  void closeOtherwise() { footprints.truncate(begin); }

  /// An op's body is part of it.
  void noteChange(mlir::Operation *op) {
    for (++now; op; op = op->getParentOp())
      changes[op] = now;
  }

  llvm::SmallVector<mlir::Operation *, 0> footprints;

private:
  struct Miss {
    unsigned begin = 0, size = 0, time = 0;
    Tried tried = Tried::Nothing;
  };

  llvm::DenseMap<mlir::Operation *, Miss> misses;
  llvm::DenseMap<mlir::Operation *, unsigned> changes;
  unsigned begin = 0, now = 0;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_MISSES_H
