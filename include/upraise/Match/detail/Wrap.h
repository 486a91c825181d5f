// Finds what lies between the root of a match and its leaves, for a group.

#ifndef UPRAISE_MATCH_DETAIL_WRAP_H
#define UPRAISE_MATCH_DETAIL_WRAP_H

#include "upraise/Match/detail/Elements.h"

#include "llvm/ADT/SetVector.h"

namespace upraise::detail {

class Wrapper {
  using Term = Elements::Term;

public:
  Wrapper(const Elements &view, mlir::Operation *root,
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
        (last != root && !hasAxes) || !collect(last))
      return {};
    return {ops.begin(), ops.end()};
  }

  /// Fills `block` with the scalar ops of the match. The leaves are its
  /// arguments.
  bool copyScalarOps(mlir::Block &block, llvm::StringRef terminator) {
    for (const Element &leaf : leaves)
      block.addArgument(leaf.access.isKnown() ? leaf.type()
                                              : leaf.value.getType(),
                        leaf.value.getLoc());
    mlir::OpBuilder builder(root->getContext());
    builder.setInsertionPointToEnd(&block);
    mlir::Value result = copy(rootTerm(), builder);
    if (result)
      builder.create(root->getLoc(), builder.getStringAttr(terminator), result);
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

  /// Whether `term` is another element of a leaf, as in a half of an axis.
  bool isElsewhereInLeaf(const Term &term) const {
    return hasAxes && llvm::any_of(leaves, [&](const Element &leaf) {
             return view.resolve(leaf).source().value == term.source().value;
           });
  }

  bool findLeaves(const Term &term) {
    bool isLeaf = leafOf(term).has_value();
    if (isLeaf || isElsewhereInLeaf(term)) {
      std::optional<Element> at = term.element();
      while (at && at->access.isKnown() && !at->isTensor())
        at = view.stepBack(*at);
      if (at)
        stops.insert(isLeaf || !at->access.isKnown()
                         ? at->value
                         : view.tensorsOf(*at).back().value);
      return at.has_value();
    }
    if (llvm::is_contained(visited, term.source()))
      return true;
    visited.push_back(term.source());
    hasAxes |= view.isReduction(term) || view.spliceOf(term) ||
               term.is<mlir::linalg::IndexOp>();
    return visited.size() <= maxOps &&
           llvm::all_of(view.partsOf(term),
                        [&](const Term &part) { return findLeaves(part); });
  }

  bool collect(mlir::Operation *op) {
    if (ops.contains(op))
      return true;
    if (++collected > maxOps || (op != root && !isMemoryEffectFree(op)))
      return false;
    auto operands = llvm::to_vector(op->getOperands());
    op->walk([&](mlir::tensor::ExtractOp read) {
      if (!op->isAncestor(read.getTensor().getParentBlock()->getParentOp()))
        operands.push_back(read.getTensor());
    });
    for (mlir::Value operand : operands)
      if (mlir::Operation *producer = operand.getDefiningOp())
        if (!stops.contains(operand) && !collect(producer))
          return false;
    ops.insert(op);
    return true;
  }

  /// An op without operands may be an index, which needs its loops around it.
  static bool worksOnScalars(const Term &term) {
    return isElementwise(term.op) || term.is<mlir::arith::SelectOp>() ||
           (!term.source().isTensor() && term.op->getNumRegions() == 0 &&
            term.op->getNumOperands() > 0 && isMemoryEffectFree(term.op));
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
      if (!term.op || !worksOnScalars(term) || term.op->getNumResults() != 1 ||
          copies.size() > maxOps)
        return {};
      mlir::OperationState state(term.op->getLoc(),
                                 term.is<mlir::arith::SelectOp>()
                                     ? mlir::arith::SelectOp::getOperationName()
                                     : term.op->getName().getStringRef());
      for (unsigned i = 0; i < view.numOperands(term); ++i)
        if (!state.operands.emplace_back(copy(view.operand(term, i), builder)))
          return {};
      state.addTypes(term.type());
      state.addAttributes(term.op->getAttrs());
      value = builder.create(state)->getResult(0);
    }
    return copies.emplace_back(term, value).second;
  }

  const Elements &view;
  mlir::Operation *root;
  llvm::ArrayRef<Element> leaves;

  /// Whether the match has a reduction, a splice or an index, which no scalar
  /// op can hold.
  bool hasAxes = false;
  unsigned collected = 0;
  llvm::SmallVector<Element, 16> visited;
  llvm::SmallDenseSet<mlir::Value, 8> stops;
  llvm::SmallSetVector<mlir::Operation *, 16> ops;
  llvm::SmallVector<std::pair<Term, mlir::Value>, 8> copies;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_WRAP_H
