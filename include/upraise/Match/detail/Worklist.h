// The ops that the driver has yet to visit, the last of the IR first.

#ifndef UPRAISE_MATCH_DETAIL_WORKLIST_H
#define UPRAISE_MATCH_DETAIL_WORKLIST_H

#include "upraise/Match/detail/Misses.h"

#include "mlir/IR/PatternMatch.h"

namespace upraise::detail {

/// As a rewriter's listener, it takes in new ops and forgets erased ones.
class Worklist : public mlir::RewriterBase::Listener {
public:
  void fill(mlir::Operation *scope) {
    scope->walk([&](mlir::Operation *op) {
      if (op != scope)
        push(op);
    });
  }

  size_t size() const { return positions.size(); }

  /// Null when empty.
  mlir::Operation *pop() {
    while (!ops.empty()) {
      if (mlir::Operation *op = ops.pop_back_val()) {
        positions.erase(op);
        return op;
      }
    }
    return nullptr;
  }

  Misses misses;

private:
  void notifyOperationModified(mlir::Operation *op) override {
    misses.noteChange(op);
  }

  void push(mlir::Operation *op) {
    if (positions.try_emplace(op, ops.size()).second)
      ops.push_back(op);
  }

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override {
    misses.noteChange(op);
    push(op);
  }

  void notifyOperationErased(mlir::Operation *op) override {
    misses.noteChange(op);
    auto position = positions.find(op);
    if (position == positions.end())
      return;
    ops[position->second] = nullptr;
    positions.erase(position);
  }

  llvm::SmallVector<mlir::Operation *, 0> ops;
  llvm::DenseMap<mlir::Operation *, size_t> positions;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_WORKLIST_H
