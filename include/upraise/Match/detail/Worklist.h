// The ops that the driver has yet to visit, the last of the IR first.

#ifndef UPRAISE_MATCH_DETAIL_WORKLIST_H
#define UPRAISE_MATCH_DETAIL_WORKLIST_H

#include "upraise/Match/detail/Misses.h"

#include "mlir/IR/PatternMatch.h"

namespace upraise::detail {

/// As a rewriter's listener, it takes in new ops and forgets erased ones.
class Worklist : public mlir::RewriterBase::Listener {
public:
  Worklist() = default;
  Worklist(const Worklist &) = delete;
  Worklist &operator=(const Worklist &) = delete;

  /// Returns how many ops there are inside `scope`.
  size_t fill(mlir::Operation *scope) {
    scope->walk([&](mlir::Operation *op) {
      if (op != scope)
        push(numbers.of(op));
    });
    return stack.size();
  }

  /// The number of the next op.
  std::optional<unsigned> pop() {
    while (!stack.empty()) {
      unsigned height = stack.size(), number = stack.pop_back_val();
      if (heights[number] == height) {
        heights[number] = 0;
        return number;
      }
    }
    return std::nullopt;
  }

  /// `op` has the body of `old`, which is about to go. What is known of the
  /// elements of the one holds for the other, until the rewrite has ended.
  void beginRenaming(mlir::Operation *old, mlir::Operation *op) {
    numbers.swap(old, op);
    misses.isRenaming = true;
    misses.forget(numbers.of(op));
    notifyOperationInserted(op, {});
  }
  void endRewrite() { misses.isRenaming = false; }

  OpNumbers numbers;
  Misses misses{numbers};

private:
  void push(unsigned number) {
    if (heights[number] != 0)
      return;
    stack.push_back(number);
    heights[number] = stack.size();
  }

  void notifyOperationModified(mlir::Operation *op) override {
    misses.noteChange(numbers.of(op));
  }

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override {
    unsigned number = numbers.of(op);
    misses.noteChange(number);
    push(number);
  }

  void notifyOperationErased(mlir::Operation *op) override {
    unsigned number = numbers.of(op);
    misses.noteChange(number);
    heights[number] = 0;
    numbers.forget(number);
  }

  llvm::SmallVector<unsigned, 0> stack;
  /// Where an op is in the stack, from 1. Any other entry for it is stale.
  ByOp<unsigned> heights;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_WORKLIST_H
