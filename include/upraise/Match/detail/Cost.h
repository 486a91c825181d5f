// Whether a rewrite can be built, and whether it would make work run twice.

#ifndef UPRAISE_MATCH_DETAIL_COST_H
#define UPRAISE_MATCH_DETAIL_COST_H

#include "upraise/Match/Fidelity.h"
#include "upraise/Match/detail/Replacement.h"

namespace upraise::detail {

/// Transcendentals, and the ops that say so of themselves.
inline bool isCostly(mlir::OperationName name) {
  namespace math = mlir::math;
  return name.hasTrait<traits::Costly>() ||
         (llvm::isa_and_present<math::MathDialect>(name.getDialect()) &&
          !isOneOf<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
                   math::FloorOp, math::FmaOp, math::FPowIOp, math::RoundOp,
                   math::RoundEvenOp, math::TruncOp>(name));
}

/// Of ops in one block.
inline mlir::Operation *firstOf(llvm::ArrayRef<mlir::Operation *> ops) {
  return *llvm::min_element(ops, [](mlir::Operation *a, mlir::Operation *b) {
    return a->isBeforeInBlock(b);
  });
}

class RewriteCheck {
public:
  RewriteCheck(const ElementView &view, mlir::Operation *root,
               const Replacement &replacement)
      : view(view), root(root), replacement(replacement) {}

  /// Why the rewrite is declined, or null.
  const char *objection(const Expr *result, Fidelity fidelity) {
    constexpr const char *costly =
        "a costly op has another user, and would run twice";
    if (!replacement.isPossible())
      return replacement.objection();
    if (fidelity != Fidelity::Exact && isSparseCode(root))
      return "it is a rounding rule, whose result might not sparsify";
    if (result->is(Expr::Kind::Kernel) || result->is(Expr::Kind::Stored) ||
        (result->is(Expr::Kind::Group) && !replacement.wrapsWholeOps()))
      return nullptr;
    if (result->is(Expr::Kind::Together))
      return objectionToRoots(result);
    if (const char *why = objectionToTypes(result))
      return why;
    if (view.loopOp() && !(result->varies - view.rootAxes()).empty())
      return "its result varies along an axis that the root does not have";
    for (const Expr &part : replacement.parts()) {
      if (const char *why = objectionToPart(part))
        return why;
      recomputes |=
          part.is(Expr::Kind::Reduce) || (part.name && isCostly(*part.name));
      buildsTensors |= part.needsTensors;
    }
    for (const Expr &part : replacement.parts())
      if (part.is(Expr::Kind::Bound) && !canCopy(part.element))
        return "a value that it needs is computed in another body, and cannot "
               "be copied";
    if (!recomputes || root->getNumResults() != 1)
      return nullptr;
    ElementView::Term term = view.rootTerm(root);
    bool isBehindRoot =
        !root->isAncestor(term.definition.value.getDefiningOp());
    return (isBehindRoot && isKept(term)) || keepsCostlyOperand(term) ? costly
                                                                      : nullptr;
  }

private:
  const char *objectionToTypes(const Expr *result) const {
    constexpr const char *otherType =
        "its result has another type than the root";
    llvm::ArrayRef<mlir::Type> types = replacement.rootTypes();
    bool isOneOp =
        result->is(Expr::Kind::Op) || result->is(Expr::Kind::Recurrence);
    llvm::ArrayRef<const Expr *> values = result->is(Expr::Kind::List)
                                              ? llvm::ArrayRef(result->operands)
                                              : llvm::ArrayRef(result);
    if ((isOneOp ? result->results : values.size()) != types.size() ||
        (result->is(Expr::Kind::Op) && types.size() > 1 && view.loopOp() &&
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
      if (!view.loopOp() && expr->element.value.getType() != old.getType())
        return otherType;
    }
    return nullptr;
  }

  /// The new ops come before the first of the roots.
  const char *objectionToRoots(const Expr *result) const {
    if (result->operands.size() != replacement.rootTypes().size())
      return "it does not give one value for each of its roots";
    mlir::Operation *first = firstOf(result->members);
    for (const Expr &part : replacement.parts()) {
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
    if (!view.loopOp())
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
           shapeOf(value).size() != view.rootAxes().list().size()))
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
           llvm::any_of(replacement.parts(), [&](const Expr &part) {
             return llvm::is_contained(part.operands, &bound);
           });
  }

  /// Whether the element can be had in a new body, at no costly op's expense.
  bool canCopy(const Element &element) {
    mlir::Value value = element.value;
    // Another op that reads a sparse tensor might not sparsify.
    if (element.access.isKnown() && isSparse(value.getType()))
      return llvm::is_contained(view.loopOp()->getOperands(), value);
    if (!element.access.isKnown() || element.isTensor() ||
        value.getDefiningOp() == root ||
        (value.getParentBlock() == root->getBlock() && !buildsTensors &&
         !element.access.hasDerived()))
      return true;
    if (std::optional<Element> read = readBy(element, view.indices()))
      return canCopy(*read);
    if (llvm::isa<mlir::BlockArgument>(value))
      return false;
    if (llvm::is_contained(copied, element))
      return true;
    copied.push_back(element);
    mlir::Operation *op = value.getDefiningOp();
    if (auto index = llvm::dyn_cast<mlir::linalg::IndexOp>(op))
      return Access::isAxis(element.access[index.getDim()]) ||
             element.access[index.getDim()] == Access::zero;
    if (copied.size() > budget || op->getNumRegions() > 0 ||
        !isMemoryEffectFree(op) || (isCostly(op->getName()) && survives(value)))
      return false;
    return llvm::all_of(op->getOperands(), [&](mlir::Value operand) {
      return canCopy(operandElement(operand, op->getBlock(), element.access));
    });
  }

  bool isLeaf(const ElementView::Term &term) const {
    return foldedOf(view, term) ||
           llvm::any_of(replacement.parts(), [&](const Expr &part) {
             return part.is(Expr::Kind::Bound) &&
                    part.element.value != root->getResult(0) &&
                    view.same(term, view.resolve(part.element));
           });
  }

  /// Whether `term` is costly, and has a use besides the root.
  bool isKept(const ElementView::Term &term) const {
    return (term.op ? isCostly(term.op->getName()) : view.isReduction(term)) &&
           survives(term.definition.value);
  }

  /// Whether a costly op between `term` and the leaves has another use.
  bool keepsCostlyOperand(const ElementView::Term &term) {
    for (const ElementView::Term &operand : view.partsOf(term)) {
      mlir::Value value = operand.definition.value;
      if (visited.size() > budget || !visited.insert(value).second ||
          isLeaf(operand))
        continue;
      if (isKept(operand) || keepsCostlyOperand(operand))
        return true;
    }
    return false;
  }

  /// Adds the values that `use` flows into. False if it is an end in itself.
  static bool follow(mlir::OpOperand &use,
                     llvm::SmallVectorImpl<mlir::Value> &next) {
    mlir::Operation *user = use.getOwner();
    unsigned position = use.getOperandNumber();
    if (llvm::isa<mlir::tensor::DimOp>(user))
      return true;
    if (llvm::isa<mlir::linalg::YieldOp>(user) ||
        (llvm::isa<mlir::scf::YieldOp>(user) &&
         llvm::isa<mlir::scf::IfOp>(user->getParentOp()))) {
      if (user->getParentOp()->getNumResults() == 0)
        return false;
      next.push_back(user->getParentOp()->getResult(position));
      return true;
    }
    if (auto linalg = llvm::dyn_cast<mlir::linalg::LinalgOp>(user)) {
      if (position < linalg.getBlock()->getNumArguments())
        next.push_back(linalg.getBlock()->getArgument(position));
      return true;
    }
    llvm::append_range(next, user->getResults());
    return (user->getNumRegions() == 0 || isBranchingSelect(user) ||
            llvm::isa<mlir::tensor::PadOp>(user)) &&
           wouldOpBeTriviallyDead(user);
  }

  /// Whether anything but the root needs `value`.
  bool survives(mlir::Value value) const {
    llvm::SmallVector<mlir::Value> pending{value};
    llvm::SmallDenseSet<mlir::Value, 32> seen;
    while (!pending.empty()) {
      mlir::Value next = pending.pop_back_val();
      if (!seen.insert(next).second)
        continue;
      if (seen.size() > budget)
        return true;
      for (mlir::OpOperand &use : next.getUses())
        if (!root->isAncestor(use.getOwner()) && !follow(use, pending))
          return true;
    }
    return false;
  }

  /// Far more values than any idiom has; it keeps each check's time constant.
  static constexpr unsigned budget = 256;

  const ElementView &view;
  mlir::Operation *root;
  const Replacement &replacement;
  bool recomputes = false, buildsTensors = false;
  llvm::SmallVector<Element> copied;
  llvm::SmallDenseSet<mlir::Value, 16> visited;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_COST_H
