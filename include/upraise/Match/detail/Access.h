// Which element of a value is meant, in terms of the loops of a match's root.

#ifndef UPRAISE_MATCH_DETAIL_ACCESS_H
#define UPRAISE_MATCH_DETAIL_ACCESS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/bit.h"

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>

namespace upraise {

/// One of the root's loops, or of a reduction inside it. A root on tensors has
/// a loop for each dimension.
using Axis = unsigned;

class AxisSet {
public:
  AxisSet() = default;
  static AxisSet of(llvm::ArrayRef<int64_t> axes) {
    AxisSet set;
    for (int64_t axis : axes)
      set.insert(Axis(axis));
    return set;
  }
  static AxisSet firstN(unsigned count) {
    return AxisSet((uint64_t(1) << count) - 1);
  }
  static AxisSet only(Axis axis) { return AxisSet(bit(axis)); }

  /// How many of these axes come before `axis`.
  unsigned positionOf(Axis axis) const {
    return llvm::popcount(bits & firstN(axis).bits);
  }

  void insert(Axis axis) { bits |= bit(axis); }
  bool contains(Axis axis) const { return (bits & bit(axis)) != 0; }
  bool empty() const { return bits == 0; }
  uint64_t asBits() const { return bits; }
  AxisSet operator|(AxisSet other) const { return AxisSet(bits | other.bits); }
  AxisSet operator&(AxisSet other) const { return AxisSet(bits & other.bits); }
  AxisSet operator-(AxisSet other) const { return AxisSet(bits & ~other.bits); }
  bool operator==(AxisSet other) const { return bits == other.bits; }
  bool operator!=(AxisSet other) const { return bits != other.bits; }

  /// In ascending order.
  llvm::SmallVector<Axis, 8> list() const {
    llvm::SmallVector<Axis, 8> axes;
    for (uint64_t rest = bits; rest != 0; rest &= rest - 1)
      axes.push_back(llvm::countr_zero(rest));
    return axes;
  }

private:
  friend class Access;
  explicit AxisSet(uint64_t bits) : bits(bits) {}
  static uint64_t bit(Axis axis) { return axis < 64 ? uint64_t(1) << axis : 0; }

  uint64_t bits = 0;
};

/// For a tensor, the index into each dimension. For a scalar in a linalg body,
/// the index of each loop of that op. Each index is `zero`, an axis, or several
/// axes that a reshape has merged, the lowest outermost. Axes run through the
/// whole dimension. Any other index is derived, and the view keeps its formula.
///
/// An access that is not known stands for the value as a whole.
class Access {
public:
  static constexpr unsigned maxRank = 15;
  static constexpr Axis zero = 255;
  static constexpr Axis firstDerived = maxRank + 1, endOfDerived = 128;

  static bool isAxis(Axis index) { return index < firstDerived; }
  static bool isDerived(Axis index) {
    return index >= firstDerived && index < endOfDerived;
  }
  static bool isMerged(Axis index) { return index > merged && index != zero; }
  /// The index that runs through all of `axes`, if there is one.
  static std::optional<Axis> merge(AxisSet axes) {
    if (axes.empty())
      return zero;
    if (llvm::has_single_bit(axes.bits))
      return llvm::countr_zero(axes.bits);
    return axes.bits < zero - merged ? std::optional<Axis>(merged + axes.bits)
                                     : std::nullopt;
  }
  /// For an index that is not derived.
  static AxisSet axesIn(Axis index) {
    return AxisSet(isMerged(index) ? index - merged : AxisSet::bit(index));
  }

  Access() = default;
  static Access zeros(unsigned rank) {
    Access access;
    access.count = rank;
    std::fill_n(access.indices.begin(), rank, zero);
    return access;
  }
  static Access identity(unsigned rank) {
    Access access;
    access.count = rank;
    std::iota(access.indices.begin(), access.indices.begin() + rank, 0);
    return access;
  }
  static Access of(llvm::ArrayRef<Axis> axes) {
    Access access;
    access.count = axes.size();
    llvm::copy(axes, access.indices.begin());
    return access;
  }

  bool isKnown() const { return count != unknown; }
  unsigned size() const { return isKnown() ? count : 0; }
  Axis operator[](unsigned position) const { return indices[position]; }
  void set(unsigned position, Axis axis) { indices[position] = axis; }

  llvm::ArrayRef<uint8_t> all() const { return {indices.data(), size()}; }
  bool hasMerged() const { return llvm::any_of(all(), isMerged); }
  bool hasDerived() const { return llvm::any_of(all(), isDerived); }

  /// This access into a tensor of `shape`, where a dimension of size one can
  /// only have the index zero.
  Access into(llvm::ArrayRef<int64_t> shape) const {
    Access access = *this;
    for (unsigned i = 0; i < size(); ++i)
      if (shape[i] == 1)
        access.set(i, zero);
    return access;
  }

  bool operator==(const Access &other) const {
    return count == other.count && indices == other.indices;
  }

private:
  static constexpr uint8_t unknown = 255;
  /// Added to the bits of a set of axes.
  static constexpr Axis merged = endOfDerived;

  std::array<uint8_t, maxRank> indices = {};
  uint8_t count = unknown;
};

/// How pieces lie along an axis: one after the other, taking turns, or as a
/// tensor within its fill.
enum class Arrangement { Concat, Interleave, Pad };

/// What a recurrence starts a value from, what it has so far, and what it makes
/// next.
enum class Carried { Start, Sofar, Next };

/// A value, and which element of it.
struct Element {
  mlir::Value value;
  Access access;

  mlir::Type type() const {
    return llvm::isa<mlir::Float32Type>(value.getType())
               ? value.getType()
               : getElementTypeOrSelf(value);
  }
  bool isTensor() const {
    return value && llvm::isa<mlir::TensorType>(value.getType());
  }
  bool operator==(const Element &other) const {
    return value == other.value && access == other.access;
  }
};

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_ACCESS_H
