// Cuts loops into blocks that fit a cache, and that threads can share out.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_BLOCKS_H
#define UPRAISE_LIB_COMPILER_KERNELS_BLOCKS_H

#include "Kernels/Emitter.h"

namespace upraise::compiler {

/// Some iterations of each of several loops.
struct Patch {
  Sizes first, counts;

  /// The elements that `map`, which has no negative factor, leads to.
  Patch through(mlir::AffineMap map, IndexSpace &space) const;
};

/// A block has one iteration of the outer loops, a stretch of one loop, and all
/// of the inner ones. Of a dynamic inner one it has all in a typical call, and
/// a stretch in a much larger one.
class Blocks {
public:
  /// About `wanted` iterations go into a block, from no loop before `firstCut`.
  Blocks(Emitter &emit, Sizes extents, int64_t wanted, size_t firstCut = 0);

  Poly count() const { return product(numbers); }
  Patch at(const Poly &block) const;
  /// The most iterations of each loop in a block.
  const Sizes &largest() const { return most; }
  /// The most iterations of all loops together, which may be below the product.
  int64_t capacity() const { return mostInAll; }
  Poly sizeOf(const Patch &block) const {
    return emit.min(product(block.counts), mostInAll);
  }
  /// The iterations that a block can have. Empty if they depend on the call.
  llvm::SmallVector<int64_t, 2> cases() const;

private:
  Emitter &emit;
  Sizes extents, most, stretches, numbers;
  int64_t mostInAll;
};

/// At most `limit` or slightly more, and if possible a divisor of `extent`.
int64_t evenStretch(int64_t extent, int64_t limit);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_BLOCKS_H
