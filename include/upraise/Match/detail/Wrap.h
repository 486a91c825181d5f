// Finds what lies between the root of a match and its leaves, for a group.

#ifndef UPRAISE_MATCH_DETAIL_WRAP_H
#define UPRAISE_MATCH_DETAIL_WRAP_H

#include "upraise/Match/ElementView.h"

#include "llvm/ADT/SetVector.h"

namespace upraise::detail {

inline bool isGroup(mlir::Operation *op) {
  return op->getName().getStringRef() == "up.group";
}

class Wrapper {
  using Term = ElementView::Term;

public:
  Wrapper(const ElementView &view, mlir::Operation *root,
          llvm::ArrayRef<Element> leaves)
      : view(view), root(root), leaves(leaves) {}

  /// The whole ops that compute the match, each after its operands. Empty if a
  /// leaf is inside one of them, or if more than the match is.
  llvm::SmallVector<mlir::Operation *, 2> wholeOps() {
    mlir::Operation *last = view.loopOp() ? view.loopOp() : root;
    bool isAllOfLast =
        last == root || (last->getNumResults() == 1 && root->hasOneUse() &&
                         root->getBlock()->getTerminator()->getOperand(0) ==
                             root->getResult(0));
    if (!isAllOfLast || last->getNumResults() != 1 || !findLeaves(rootTerm()) ||
        (last != root && !hasReduction) || !collect(last))
      return {};
    return {ops.begin(), ops.end()};
  }

  /// Fills `block` with the scalar ops of the match. The leaves are its
  /// arguments.
  bool copyScalarOps(mlir::Block &block) {
    for (const Element &leaf : leaves)
      block.addArgument(leaf.type(), leaf.value.getLoc());
    mlir::OpBuilder builder(root->getContext());
    builder.setInsertionPointToEnd(&block);
    mlir::Value result = copy(rootTerm(), builder);
    if (result)
      builder.create(root->getLoc(), builder.getStringAttr("up.yield"), result);
    return bool(result);
  }

private:
  static constexpr unsigned maxOps = 256;

  Term rootTerm() const { return view.rootTerm(root); }

  std::optional<unsigned> leafOf(const Term &term) const {
    for (auto [index, leaf] : llvm::enumerate(leaves))
      if (view.same(term, view.resolve(leaf)))
        return index;
    return std::nullopt;
  }

  bool findLeaves(const Term &term) {
    if (leafOf(term)) {
      std::optional<Element> at = term.use;
      while (at && at->access.isKnown() && !at->isTensor())
        at = view.stepBack(*at);
      if (at)
        stops.insert(at->value);
      return at.has_value();
    }
    hasReduction |= view.isReduction(term);
    return ++visited <= maxOps &&
           llvm::all_of(llvm::seq(view.numOperands(term)), [&](unsigned i) {
             return findLeaves(view.operand(term, i));
           });
  }

  bool collect(mlir::Operation *op) {
    if (ops.contains(op))
      return true;
    if (++collected > maxOps || (op != root && !isMemoryEffectFree(op)))
      return false;
    for (mlir::Value operand : op->getOperands())
      if (mlir::Operation *producer = operand.getDefiningOp())
        if (!stops.contains(operand) && !collect(producer))
          return false;
    ops.insert(op);
    return true;
  }

  mlir::Value copy(const Term &term, mlir::OpBuilder &builder) {
    if (std::optional<unsigned> leaf = leafOf(term))
      return builder.getBlock()->getArgument(*leaf);
    for (const auto &[known, value] : copies)
      if (view.same(known, term))
        return value;
    mlir::Value value;
    if (std::optional<Constant> constant = constantOf(view, term)) {
      value = mlir::arith::ConstantOp::create(
          builder, root->getLoc(), toAttribute(*constant, term.type()));
    } else {
      if (!term.op || !isElementwise(term.op) ||
          term.op->getNumResults() != 1 || copies.size() > maxOps)
        return {};
      llvm::SmallVector<mlir::Value> operands;
      for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
        if (!operands.emplace_back(copy(view.operand(term, i), builder)))
          return {};
      value = builder
                  .create(term.op->getLoc(), term.op->getName().getIdentifier(),
                          operands, term.type(), term.op->getAttrs())
                  ->getResult(0);
    }
    return copies.emplace_back(term, value).second;
  }

  const ElementView &view;
  mlir::Operation *root;
  llvm::ArrayRef<Element> leaves;

  bool hasReduction = false;
  unsigned visited = 0, collected = 0;
  llvm::SmallDenseSet<mlir::Value, 8> stops;
  llvm::SmallSetVector<mlir::Operation *, 16> ops;
  llvm::SmallVector<std::pair<Term, mlir::Value>, 8> copies;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_WRAP_H
