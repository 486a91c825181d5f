// The axes of one match: the root's loops, and those of reductions inside it.

#ifndef UPRAISE_MATCH_DETAIL_FRAME_H
#define UPRAISE_MATCH_DETAIL_FRAME_H

#include "upraise/Match/Access.h"
#include "upraise/Match/detail/Extent.h"

namespace upraise::detail {

class Frame {
public:
  enum class Kind {
    /// The root has no loops.
    None,
    /// The axes are the loops of a linalg op, in whose body the root is.
    Body,
    /// The axes are the dimensions of the root's result.
    Tensor,
    /// The same, where the pattern is about the elements of that result.
    Element
  };

  Frame() = default;
  Frame(Kind kind, mlir::Operation *op, unsigned rank)
      : kind(kind), op(op), rank(rank) {}

  Extents extentsOf(Axis axis) const {
    if (axis >= rank)
      return inner[axis - rank];
    if (kind == Kind::Body)
      return loopExtents(llvm::cast<mlir::linalg::LinalgOp>(op), axis);
    return {extentOf(op->getResult(0), axis)};
  }

  AxisSet rootAxes() const { return AxisSet::firstN(rank); }
  unsigned numAxes() const { return rank + inner.size(); }

  /// An axis for a loop that the root does not have. Loops of one extent get
  /// the same axis where they can, so that what they read can be compared.
  std::optional<Axis> innerAxis(const Extents &extents, AxisSet inUse) const {
    for (Axis axis = rank; axis < numAxes(); ++axis)
      if (!inUse.contains(axis) && agree(extents, inner[axis - rank]))
        return axis;
    if (numAxes() >= Access::maxRank)
      return std::nullopt;
    inner.push_back(extents);
    return numAxes() - 1;
  }

  Kind kind = Kind::None;
  mlir::Operation *op = nullptr;
  unsigned rank = 0;

private:
  /// Filled as a matcher comes across reductions.
  mutable llvm::SmallVector<Extents, 0> inner;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FRAME_H
