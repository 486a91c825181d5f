// Whether a rewrite would make costly work run twice.

#ifndef UPRAISE_MATCH_DETAIL_COST_H
#define UPRAISE_MATCH_DETAIL_COST_H

#include "upraise/Match/detail/Sketch.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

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

/// Adds the values that `use` flows into. False if it is an end in itself.
inline bool followOp(mlir::OpOperand &use,
                     llvm::SmallVectorImpl<mlir::Value> &next) {
  mlir::Operation *user = use.getOwner();
  llvm::append_range(next, user->getResults());
  return user->getNumRegions() == 0 && wouldOpBeTriviallyDead(user);
}

template <typename View>
class CostCheck {
  using Term = typename View::Term;
  using Follow = decltype(&followOp);

public:
  CostCheck(View &view, const Sketch &sketch, Follow follow = followOp)
      : view(view), root(sketch.root), sketch(sketch), follow(follow) {}

  /// Why the rewrite is declined, or null.
  const char *objection() {
    if (root->getNumResults() != 1 ||
        llvm::none_of(sketch.parts(), [](const Expr &part) {
          return part.is(Expr::Kind::Reduce) ||
                 (part.name && isCostly(*part.name));
        }))
      return nullptr;
    Term term = view.rootTerm(root);
    bool isBehindRoot = !root->isAncestor(term.source().value.getDefiningOp());
    return (isBehindRoot && isKept(term)) || keepsCostlyOperand(term)
               ? "a costly op has another user, and would run twice"
               : nullptr;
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

private:
  bool isLeaf(const Term &term) const {
    return foldedOf(view, term) ||
           llvm::any_of(sketch.parts(), [&](const Expr &part) {
             return part.is(Expr::Kind::Bound) &&
                    part.element.value != root->getResult(0) &&
                    view.same(term, view.resolve(part.element));
           });
  }

  /// Whether `term` is costly, and has a use besides the root.
  bool isKept(const Term &term) const {
    return (term.op ? isCostly(term.op->getName()) : view.isReduction(term)) &&
           survives(term.source().value);
  }

  /// Whether a costly op between `term` and the leaves has another use.
  bool keepsCostlyOperand(const Term &term) {
    for (const Term &operand : view.partsOf(term)) {
      mlir::Value value = operand.source().value;
      if (visited.size() > budget || !visited.insert(value).second ||
          isLeaf(operand))
        continue;
      if (isKept(operand) || keepsCostlyOperand(operand))
        return true;
    }
    return false;
  }

  View &view;
  mlir::Operation *root;
  const Sketch &sketch;
  Follow follow;
  llvm::SmallDenseSet<mlir::Value, 16> visited;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_COST_H
