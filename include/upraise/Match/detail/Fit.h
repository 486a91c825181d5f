// Whether a rule's result fits in the place of its root.

#ifndef UPRAISE_MATCH_DETAIL_FIT_H
#define UPRAISE_MATCH_DETAIL_FIT_H

#include "upraise/Match/Fidelity.h"
#include "upraise/Match/detail/Sketch.h"
#include "upraise/Match/detail/Types.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace upraise::detail {

/// Of ops in one block.
inline mlir::Operation *firstOf(llvm::ArrayRef<mlir::Operation *> ops) {
  return *llvm::min_element(ops, [](mlir::Operation *a, mlir::Operation *b) {
    return a->isBeforeInBlock(b);
  });
}

class FitCheck {
public:
  FitCheck(const Sketch &sketch, AxisSet rootAxes)
      : sketch(sketch), root(sketch.root), rootAxes(rootAxes) {}

  /// Why no result of this rule can be built here, or null.
  const char *objectionToRule(Fidelity fidelity) const {
    if (!sketch.isPossible())
      return sketch.objection();
    return fidelity != Fidelity::Exact && isSparseCode(root)
               ? "it is a rounding rule, whose result might not sparsify"
               : nullptr;
  }

  /// Why `result`, which is made of values, does not fit, or null.
  const char *objection(const Expr *result) const {
    if (result->is(Expr::Kind::Together))
      return objectionToRoots(result);
    if (const char *why = objectionToTypes(result))
      return why;
    if (sketch.loopOp && !(result->varies - rootAxes).empty())
      return "its result varies along an axis that the root does not have";
    for (const Expr &part : sketch.parts())
      if (const char *why = objectionToPart(part))
        return why;
    return nullptr;
  }

private:
  const char *objectionToTypes(const Expr *result) const {
    constexpr const char *otherType =
        "its result has another type than the root";
    llvm::ArrayRef<mlir::Type> types = sketch.rootTypes();
    bool isOneOp =
        result->is(Expr::Kind::Op) || result->is(Expr::Kind::Recurrence);
    llvm::ArrayRef<const Expr *> values = result->is(Expr::Kind::List)
                                              ? llvm::ArrayRef(result->operands)
                                              : llvm::ArrayRef(result);
    if ((isOneOp ? result->results : values.size()) != types.size() ||
        (result->is(Expr::Kind::Op) && types.size() > 1 && sketch.loopOp &&
         !result->hasAxes))
      return "it does not give one value for each result of the root";
    for (auto [expr, old, type] :
         llvm::zip(values, root->getResults(), types)) {
      // The type of an op's later result is known only once the op is built.
      if (expr->type != getElementTypeOrSelf(type) &&
          !expr->is(Expr::Kind::Result))
        return otherType;
      if (!expr->is(Expr::Kind::Bound))
        continue;
      if (expr->element.value.getDefiningOp() == root)
        return "its result is the root itself";
      if (!sketch.loopOp && expr->element.value.getType() != old.getType())
        return otherType;
    }
    return nullptr;
  }

  /// The new ops come before the first of the roots.
  const char *objectionToRoots(const Expr *result) const {
    if (result->operands.size() != sketch.rootTypes().size())
      return "it does not give one value for each of its roots";
    mlir::Operation *first = firstOf(result->members);
    for (const Expr &part : sketch.parts()) {
      if (const char *why = objectionToPart(part))
        return why;
      for (const Expr *operand : part.operands)
        if (mlir::Operation *source =
                operand->is(Expr::Kind::Bound)
                    ? operand->element.value.getDefiningOp()
                    : nullptr;
            source && source->getBlock() == first->getBlock() &&
            !source->isBeforeInBlock(first))
          return "a value that it needs comes after the first of its roots";
    }
    return llvm::all_of(result->members, mlir::isMemoryEffectFree)
               ? nullptr
               : "one of its roots has side effects";
  }

  const char *objectionToPart(const Expr &part) const {
    if (part.is(Expr::Kind::Bound) && usesRootItself(part))
      return "its result uses the root itself";
    if (!sketch.loopOp)
      return !part.is(Expr::Kind::Constant) || hasStaticShape(part.like)
                 ? nullptr
                 : "a constant in its result would need a dynamic shape";
    if (part.hasAxes || !part.isElementwise() || part.region)
      return nullptr;
    // An elementwise op takes a whole tensor to have the root's shape.
    for (const Expr *operand : part.operands)
      if (mlir::Value value = operand->element.value;
          operand->isWholeTensor() &&
          (!isPlainTensor(value.getType()) ||
           shapeOf(value).size() != rootAxes.list().size()))
        return "an elementwise op in its result gets a tensor that has "
               "another rank than the root";
    return nullptr;
  }

  /// Whether a splat can be made in the shape of `expr`, or of the root.
  bool hasStaticShape(const Expr *expr) const {
    while (expr && !expr->is(Expr::Kind::Bound))
      expr = expr->like;
    mlir::Value model = expr                        ? expr->element.value
                        : root->getNumResults() > 0 ? root->getResult(0)
                                                    : mlir::Value();
    auto shaped =
        model ? llvm::dyn_cast<mlir::ShapedType>(model.getType()) : nullptr;
    return !shaped ||
           (shaped.hasStaticShape() && !llvm::isa<mlir::MemRefType>(shaped));
  }

  /// The root may lend its type to the result, but not its value.
  bool usesRootItself(const Expr &bound) const {
    return bound.element.value.getDefiningOp() == root &&
           llvm::any_of(sketch.parts(), [&](const Expr &part) {
             return llvm::is_contained(part.operands, &bound);
           });
  }

  const Sketch &sketch;
  mlir::Operation *root;
  AxisSet rootAxes;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FIT_H
