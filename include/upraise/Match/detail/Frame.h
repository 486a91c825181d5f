// The axes of one match: the root's loops, and those of reductions inside it.

#ifndef UPRAISE_MATCH_DETAIL_FRAME_H
#define UPRAISE_MATCH_DETAIL_FRAME_H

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
  explicit Frame(const Nest &nest)
      : kind(Kind::Body), op(nest.op), rank(nest.numLoops), nest(nest) {}

  Extents extentsOf(Axis axis) const {
    for (const auto &[own, extent] : llvm::reverse(resized))
      if (own == axis)
        return {extent};
    if (axis >= rank)
      return inner[axis - rank];
    if (kind == Kind::Body)
      return loopExtents(nest, axis);
    return {extentOf(op->getResult(0), axis)};
  }

  /// This frame, with fewer iterations along `axis`.
  Frame narrowed(Axis axis, int64_t size) const {
    Frame frame = *this;
    frame.resized.emplace_back(axis, Extent{size});
    return frame;
  }

  /// The frame of elements in which `axis` is two, the inner of `size`.
  Frame split(Axis axis, int64_t size) const {
    Frame frame(Kind::Element, op, rank + 1);
    for (Axis old = 0; old < rank; ++old) {
      Extent extent = extentsOf(old).front();
      if (old == axis)
        frame.resized.emplace_back(old, Extent{extent.constant / size});
      frame.resized.emplace_back(frame.resized.size(),
                                 old == axis ? Extent{size} : extent);
    }
    frame.splitAxis = axis;
    return frame;
  }

  /// The root's result, for a frame that is not of a body.
  Access resultAccess() const {
    Access access = Access::identity(rank - splitAxis.has_value());
    for (Axis i = splitAxis.value_or(rank); i < access.size(); ++i)
      access.set(i, i > *splitAxis ? i + 1
                                   : *Access::merge(AxisSet::of({i, i + 1})));
    return access.into(shapeOf(op->getResult(0)));
  }

  /// For when a generic has taken the place of the op.
  void moveTo(mlir::Operation *generic) {
    op = generic;
    nest = Nest::of(op);
  }

  AxisSet rootAxes() const { return AxisSet::firstN(rank); }

  /// The root's axes, less those that only the rest of its body varies along.
  /// Fusion puts a softmax into the matmul after it, which has one loop more.
  AxisSet liveAxes() const {
    if (!live)
      live = kind == Kind::Body && root ? findLiveAxes() : rootAxes();
    return *live;
  }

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
  /// The op in the body that the match starts from, if it starts from one.
  mlir::Operation *root = nullptr;
  /// This axis and the next are one dimension of the root.
  std::optional<Axis> splitAxis;

private:
  AxisSet findLiveAxes() const {
    AxisSet found;
    for (Axis axis : rootAxes().list())
      if (isUnit(extentsOf(axis)))
        found.insert(axis);
    llvm::SmallPtrSet<mlir::Operation *, 16> needed{root};
    for (mlir::Operation *at = root; at; at = at->getPrevNode()) {
      if (!needed.contains(at))
        continue;
      if (at->getNumRegions() > 0)
        return rootAxes();
      if (auto index = llvm::dyn_cast<mlir::linalg::IndexOp>(at))
        found.insert(index.getDim());
      for (mlir::Value operand : at->getOperands()) {
        auto argument = llvm::dyn_cast<mlir::BlockArgument>(operand);
        if (!argument)
          needed.insert(operand.getDefiningOp());
        else if (argument.getOwner() == nest.body())
          found = found | loopsIn(nest.map(argument.getArgNumber()));
      }
    }
    return found;
  }

  static AxisSet loopsIn(mlir::AffineMap map) {
    if (map.isIdentity())
      return AxisSet::firstN(map.getNumDims());
    AxisSet loops;
    for (unsigned loop = 0; loop < map.getNumDims(); ++loop)
      if (map.isFunctionOfDim(loop))
        loops.insert(loop);
    return loops;
  }

  /// Filled as a matcher comes across reductions.
  mutable llvm::SmallVector<Extents, 0> inner;
  mutable std::optional<AxisSet> live;
  llvm::SmallVector<std::pair<Axis, Extent>, 0> resized;
  Nest nest{nullptr};
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FRAME_H
