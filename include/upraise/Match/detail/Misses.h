// Remembers where no rule has matched, so that a sweep can pass over the ops
// that no rewrite has come near since.

#ifndef UPRAISE_MATCH_DETAIL_MISSES_H
#define UPRAISE_MATCH_DETAIL_MISSES_H

#include "upraise/Match/detail/Footprint.h"
#include "upraise/Match/detail/OpNumbers.h"

namespace upraise::detail {

/// It knows ops by their numbers.
class Misses {
public:
  enum class Tried { Nothing, AllButLastResort, All };

  explicit Misses(OpNumbers &numbers) : numbers(numbers) {}

  /// The rules that are known to fail at `root`.
  Tried at(unsigned root) {
    const Miss &miss = misses[root];
    for (unsigned op : llvm::ArrayRef(footprints).slice(miss.begin, miss.size))
      if ((miss.hasSeenNames ? changes[op].any : changes[op].ofElements) >
          miss.time)
        return Tried::Nothing;
    return miss.tried;
  }

  /// Notes that a try at `root`, where `before` was known to fail, has looked
  /// at `visited` and found nothing.
  void add(unsigned root, Tried before, Tried after, const Footprint &visited) {
    Miss &miss = misses[root];
    unsigned begin = footprints.size();
    if (before == Tried::Nothing) {
      footprints.push_back(root);
      if (mlir::Operation *parent = numbers.op(root)->getParentOp();
          parent->getNumOperands() > 0)
        footprints.push_back(numbers.of(parent));
    } else {
      for (unsigned i = 0; i < miss.size; ++i)
        footprints.push_back(footprints[miss.begin + i]);
    }
    for (mlir::Operation *op : visited.ops)
      footprints.push_back(numbers.of(op));
    miss = {begin, unsigned(footprints.size() - begin), now, after,
            visited.hasNames ||
                (before != Tried::Nothing && miss.hasSeenNames)};
  }

  void forget(unsigned root) { misses[root] = {}; }

  /// An op's body is part of it, but no rule looks into a function or the like.
  void noteChange(unsigned number) {
    ++now;
    stamp(number);
    for (mlir::Operation *op = numbers.op(number); (op = op->getParentOp());)
      if (op->getNumOperands() > 0 || op->getNumResults() > 0)
        stamp(numbers.of(op));
  }

  /// While this is set, changes leave each element computed as it was.
  bool isRenaming = false;

private:
  struct Miss {
    unsigned begin = 0, size = 0, time = 0;
    Tried tried = Tried::Nothing;
    bool hasSeenNames = false;
  };

  struct LastChange {
    unsigned any = 0, ofElements = 0;
  };

  void stamp(unsigned number) {
    changes[number].any = now;
    if (!isRenaming)
      changes[number].ofElements = now;
  }

  OpNumbers &numbers;
  ByOp<Miss> misses;
  ByOp<LastChange> changes;
  llvm::SmallVector<unsigned, 0> footprints;
  unsigned now = 0;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_MISSES_H
