// Moves an expression to other positions along an axis: into a piece of a
// splice, or into one half of the axis.

#ifndef UPRAISE_MATCH_DETAIL_PIECES_H
#define UPRAISE_MATCH_DETAIL_PIECES_H

#include "upraise/Match/detail/Elements.h"
#include "upraise/Match/detail/Expr.h"

#include <deque>

namespace upraise::detail {

class Mover {
public:
  /// The copies go to `exprs`. They read at `position`, which is in the frame
  /// of `to`, what the originals read at `axis`.
  Mover(std::deque<Expr> &exprs, Axis axis, Formula position, Indices from,
        Indices to)
      : exprs(exprs), axis(axis), position(std::move(position)), from(from),
        to(to) {}

  /// Null if `expr` needs the whole axis, or an index has no formula.
  const Expr *move(const Expr *expr) {
    if (const Expr *known = copies.lookup(expr))
      return known;
    if (expr->axes.contains(axis) || expr->isWholeTensor())
      return nullptr;
    if (expr->operands.empty() && !expr->element.access.isKnown())
      return expr;
    Expr copy = *expr;
    std::optional<Element> element =
        moved(expr->element, axis, position, from, to);
    if (!element)
      return nullptr;
    copy.element = *element;
    for (const Expr *&operand : copy.operands)
      if (operand = move(operand); !operand)
        return nullptr;
    return copies[expr] = &exprs.emplace_back(std::move(copy));
  }

private:
  std::deque<Expr> &exprs;
  Axis axis;
  Formula position;
  Indices from, to;
  llvm::SmallDenseMap<const Expr *, const Expr *> copies;
};

/// `expr` for the frame in which each axis of `windows` runs through that
/// window only. Null if it cannot be moved.
inline const Expr *intoWindows(const Expr *expr, llvm::ArrayRef<Window> windows,
                               const Elements &view, std::deque<Expr> &exprs) {
  Frame outer = view.save();
  for (const Window &window : windows) {
    Frame inner = outer.narrowed(window.axis, window.size);
    expr = Mover(exprs, window.axis, window.at({window.axis}),
                 view.indicesIn(outer), view.indicesIn(inner))
               .move(expr);
    if (!expr)
      break;
    outer = inner;
  }
  return expr;
}

/// The groups of a reshape that makes two of one dimension among `rank`.
inline llvm::SmallVector<mlir::ReassociationIndices>
reassociationSplitting(unsigned dimension, unsigned rank) {
  llvm::SmallVector<mlir::ReassociationIndices> groups;
  for (unsigned i = 0; i < rank; ++i)
    groups.push_back({i + (i > dimension)});
  groups[dimension].push_back(dimension + 1);
  return groups;
}

/// `pieces`, which have a dimension for each of `axes`, as one tensor of
/// `type`.
inline mlir::Value buildSplice(mlir::OpBuilder &builder, mlir::Location loc,
                               const Expr &splice, AxisSet axes,
                               mlir::RankedTensorType type,
                               llvm::SmallVector<mlir::Value> pieces) {
  namespace tensor = mlir::tensor;
  if (splice.arrangement == Arrangement::Pad) {
    llvm::SmallVector<mlir::OpFoldResult> low(type.getRank(),
                                              builder.getIndexAttr(0)),
        high = low;
    for (const Window &window : splice.windows[0]) {
      unsigned dimension = axes.positionOf(window.axis);
      low[dimension] = builder.getIndexAttr(window.offset);
      high[dimension] = builder.getIndexAttr(type.getDimSize(dimension) -
                                             window.offset - window.size);
    }
    return tensor::PadOp::create(builder, loc, type, pieces[0], low, high,
                                 pieces[1]);
  }
  unsigned dimension = axes.positionOf(splice.windows[0][0].axis);
  if (splice.arrangement == Arrangement::Concat)
    return tensor::ConcatOp::create(builder, loc, type, dimension, pieces);
  auto groups = reassociationSplitting(dimension, type.getRank());
  for (mlir::Value &piece : pieces) {
    auto shape = llvm::to_vector(shapeOf(piece));
    shape.insert(shape.begin() + dimension + 1, 1);
    piece = tensor::ExpandShapeOp::create(builder, loc, type.clone(shape),
                                          piece, groups);
  }
  return tensor::CollapseShapeOp::create(
      builder, loc,
      tensor::ConcatOp::create(builder, loc, dimension + 1, pieces), groups);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_PIECES_H
