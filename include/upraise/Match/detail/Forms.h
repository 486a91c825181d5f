// For a root that has loops, decides which parts of a result are built on
// tensors and which on single elements, and what types they get.

#ifndef UPRAISE_MATCH_DETAIL_FORMS_H
#define UPRAISE_MATCH_DETAIL_FORMS_H

#include "upraise/Match/detail/Elements.h"
#include "upraise/Match/detail/Sketch.h"

namespace upraise::detail {

class Forms {
public:
  Forms(const Elements &view, mlir::Operation *root, const Sketch &sketch)
      : rootAxes(view.rootAxes()), isInBody(view.loopOp() != root) {
    for (Axis axis = 0; axis < view.numAxes(); ++axis)
      extents.push_back(view.extentsOf(axis).front());
    // Named ops may mix scalars with tensors, which their parts may not.
    wantsLoops = isInBody || isNamedOp(root) || !isElementwise(root) ||
                 llvm::any_of(sketch.parts(), [](const Expr &part) {
                   return part.needsTensors || part.region ||
                          part.takesElements || part.is(Expr::Kind::Result) ||
                          part.is(Expr::Kind::Index);
                 });
  }

  /// Whether `expr` is one scalar outside all loops.
  static bool isUniform(const Expr *expr) {
    return expr->is(Expr::Kind::Constant) || expr->is(Expr::Kind::Count) ||
           (expr->is(Expr::Kind::Bound) && !expr->element.isTensor() &&
            !expr->element.access.isKnown());
  }

  bool isWholeOp(const Expr *expr) const {
    if (expr->is(Expr::Kind::Result))
      return expr->operands[0]->hasAxes;
    return expr->hasAxes ||
           (expr->is(Expr::Kind::Op) && !isInBody && !expr->isElementwise());
  }

  AxisSet axesOfWhole(const Expr *expr) const {
    return expr->hasAxes || expr->is(Expr::Kind::Result) ? expr->varies
                                                         : rootAxes;
  }

  mlir::RankedTensorType typeOver(AxisSet axes, mlir::Type element) const {
    return mlir::RankedTensorType::get(
        llvm::map_to_vector(axes.list(),
                            [&](Axis axis) { return extents[axis].constant; }),
        element);
  }

  /// The type of each result of an op on tensors over `axes`.
  llvm::SmallVector<mlir::Type, 1> typesOver(AxisSet axes,
                                             const Expr &op) const {
    llvm::SmallVector<mlir::Type, 1> types(op.results, typeOver(axes, op.type));
    for (auto [type, given] : llvm::zip(types, op.givenTypes))
      if (given)
        type = typeOver(axes, getElementTypeOrSelf(given));
    return types;
  }

  /// `op`, whose maps make it read each operand at one of `accesses`.
  static Expr withMaps(const Expr &op, llvm::ArrayRef<Access> accesses,
                       const Indices &indices) {
    mlir::Builder builder(op.type.getContext());
    auto maps = llvm::map_to_vector(accesses, [&](const Access &access) {
      return indices.mapOf(access, op.axes.list(), builder.getContext());
    });
    Expr mapped = op;
    mapped.attributes.append(operandMapsName,
                             builder.getAffineMapArrayAttr(maps));
    return mapped;
  }

  AxisSet rootAxes;
  llvm::SmallVector<Extent> extents;
  /// Whether the root is a scalar op in a linalg body.
  bool isInBody;
  /// If not, elementwise ops are built on tensors.
  bool wantsLoops;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FORMS_H
