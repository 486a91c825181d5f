// Whether a rewrite can be built, and whether it would make work run twice.

#ifndef UPRAISE_MATCH_DETAIL_COST_H
#define UPRAISE_MATCH_DETAIL_COST_H

#include "upraise/Match/Fidelity.h"
#include "upraise/Match/detail/Replacement.h"

namespace upraise::detail {

/// Transcendentals, and the named ops that are made of them or of reductions.
inline bool isCostly(mlir::OperationName name) {
  static constexpr llvm::StringLiteral cheap[] = {
      "math.absf",      "math.absi",     "math.ceil",  "math.copysign",
      "math.floor",     "math.fma",      "math.fpowi", "math.round",
      "math.roundeven", "math.trunc",    "up.abs",     "up.add_sat",
      "up.cast_sat",    "up.clamp",      "up.max",     "up.hardsigmoid",
      "up.hardswish",   "up.leaky_relu", "up.min",     "up.relu",
      "up.sub_sat"};
  llvm::StringRef dialect = name.getDialectNamespace();
  return (dialect == "math" || dialect == "up") &&
         !llvm::is_contained(cheap, name.getStringRef());
}

class RewriteCheck {
public:
  RewriteCheck(const ElementView &view, mlir::Operation *root,
               const Replacement &replacement)
      : view(view), root(root), replacement(replacement) {}

  /// Why the rewrite is declined, or null.
  const char *objection(const Expr *result, Fidelity fidelity) {
    constexpr const char *misfit =
        "its result cannot be built for these types and shapes";
    constexpr const char *costly =
        "a costly op has another user, and would run twice";
    if (!replacement.isPossible())
      return misfit;
    if (fidelity != Fidelity::Exact && isSparseCode(root))
      return "it is a rounding rule, whose result might not sparsify";
    if (result->is(Expr::Kind::Kernel) || result->is(Expr::Kind::Stored) ||
        (result->is(Expr::Kind::Group) && !replacement.wrapsWholeOps()))
      return nullptr;
    if (!fitsRoot(result) ||
        (view.loopOp() && !(result->varies - view.rootAxes()).empty()))
      return misfit;
    for (const Expr &part : replacement.parts()) {
      if (!canBuild(part))
        return misfit;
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
  bool fitsRoot(const Expr *result) const {
    llvm::ArrayRef<mlir::Type> types = replacement.rootTypes();
    if (result->is(Expr::Kind::Op))
      return result->results == types.size() &&
             (types.empty() || result->type == getElementTypeOrSelf(types[0]));
    llvm::ArrayRef<const Expr *> values = result->is(Expr::Kind::List)
                                              ? llvm::ArrayRef(result->operands)
                                              : llvm::ArrayRef(result);
    return values.size() == types.size() &&
           llvm::all_of(llvm::seq(types.size()), [&](size_t i) {
             return fitsResult(values[i], root->getResult(i), types[i]);
           });
  }

  bool fitsResult(const Expr *expr, mlir::Value old, mlir::Type type) const {
    // The type of an op's later result is known only once the op is built.
    if (expr->type != getElementTypeOrSelf(type) &&
        !expr->is(Expr::Kind::Result))
      return false;
    mlir::Value value = expr->element.value;
    return !expr->is(Expr::Kind::Bound) ||
           (value.getDefiningOp() != root &&
            (view.loopOp() || value.getType() == old.getType()));
  }

  bool canBuild(const Expr &part) const {
    if (part.is(Expr::Kind::Bound) && usesRootItself(part))
      return false;
    if (view.loopOp()) {
      // An elementwise op takes a whole tensor to have the root's shape.
      if (part.hasAxes || !part.isElementwise())
        return true;
      return llvm::all_of(part.operands, [&](const Expr *operand) {
        mlir::Value value = operand->element.value;
        return !operand->isWholeTensor() ||
               (isPlainTensor(value.getType()) &&
                shapeOf(value).size() == view.rootAxes().list().size());
      });
    }
    return !part.is(Expr::Kind::Constant) || hasStaticShape(part.like);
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
        (value.getParentBlock() == root->getBlock() && !buildsTensors))
      return true;
    if (llvm::isa<mlir::BlockArgument>(value))
      return leaveBody(element) && canCopy(*leaveBody(element));
    if (!copied.insert(value).second)
      return true;
    mlir::Operation *op = value.getDefiningOp();
    if (auto index = llvm::dyn_cast<mlir::linalg::IndexOp>(op))
      return !Access::isMerged(element.access[index.getDim()]);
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
    for (unsigned i = 0, end = view.numOperands(term); i < end; ++i) {
      ElementView::Term operand = view.operand(term, i);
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
    return (user->getNumRegions() == 0 || isBranchingSelect(user)) &&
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
  llvm::SmallDenseSet<mlir::Value, 16> copied, visited;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_COST_H
