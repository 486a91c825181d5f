// Orders and selects among the elements of one line, in linear time.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_KEYS_H
#define UPRAISE_LIB_COMPILER_KERNELS_KEYS_H

#include "Kernels/Integer.h"
#include "Kernels/Kernel.h"

namespace upraise::compiler {

/// A list of signed integers in scratch memory, each with its position in the
/// line. It has two halves, and starts in the first. Each function is told how
/// many entries there are by now. Equal keys always keep their order.
class Keys {
public:
  /// For up to `length` keys of `type`, which is i32 or i64.
  Keys(const Kernel &kernel, mlir::Type type, const Poly &length);

  /// Up to so many keys, comparing all pairs is the fastest way to select one.
  static constexpr int64_t few = 32;

  void setKeys(const Lanes &run, mlir::Value values);
  /// Gives the entries the positions from zero on.
  void number(const Poly &count);
  Integer positionsAt(const Poly &half, const Lanes &run) const;

  /// Returns the half that the positions end up in.
  Poly sort(const Poly &count);
  /// The same for a short list, by comparing all pairs.
  Poly sortByRanks(const Poly &count);
  /// A key that is not below the one of that rank. It deals the keys out to
  /// `groups`, and takes that rank among the least of each. So it is exact if
  /// each key has its own group.
  Integer boundOfRank(const Poly &count, const Poly &groups, const Poly &rank);
  /// The first half can be counted after `boundOfRank`, which pads it.
  Poly countBelow(const Poly &half, const Poly &count, const Integer &bound);

  /// Gets a vector of keys, and how many entries before them were kept.
  using Test =
      llvm::function_ref<mlir::Value(const Integer &, const Poly &kept)>;
  /// Drops the entries that fail `test`, and returns how many are left. Unless
  /// they are numbered already, it numbers them first.
  Poly keep(const Poly &count, bool isNumbered, Test test);

private:
  using Move = llvm::function_ref<void(const Poly &from, const Poly &to)>;

  Integer constant(int64_t number) const;
  Integer keysAt(const Poly &half, const Lanes &run) const;
  void put(mlir::Value value, const StoredTensor &list, const Poly &half,
           const Lanes &run);
  /// Fills a block after the last key.
  void pad(const Poly &half, const Poly &count, mlir::Value key);
  Emitter::Values
  forBlocks(const Poly &count, int64_t width, mlir::ValueRange carried,
            llvm::function_ref<Emitter::Values(const Lanes &, mlir::ValueRange)>
                body);
  std::pair<Integer, Integer> extremes(const Poly &half, const Poly &count);
  Poly filter(const Poly &half, const Poly &count, Test test, Move move);
  Integer ranksOf(const Poly &half, const Poly &count, const Lanes &run);

  void sortByDigit(const Poly &half, const Poly &count, const Poly &radix,
                   llvm::function_ref<Integer(const Integer &)> digitOf);
  mlir::Value isMonotone(const Poly &count, bool isFalling);
  Poly reverse(const Poly &count);
  Poly sortByDigits(const Poly &count);
  Emitter::Values narrowDown(const Poly &count, const Poly &rank);
  Integer keyOfRank(const Poly &count, const Poly &rank);

  Emitter &emit;
  Poly length;
  StoredTensor keys, positions, places;
  int64_t bits, highest;
  /// The keys in a register, and in a block of registers.
  int64_t lanes, block;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_KEYS_H
