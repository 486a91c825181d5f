// Removes what a rewrite has left unused.

#ifndef UPRAISE_MATCH_DETAIL_DEADCODE_H
#define UPRAISE_MATCH_DETAIL_DEADCODE_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace upraise::detail {

/// Collects ops that may have lost their last user, and erases those that have.
class DeadCode {
public:
  /// Whoever gave a `scope` may still hold it, and the ops outside it.
  explicit DeadCode(mlir::RewriterBase &rewriter,
                    mlir::Operation *scope = nullptr)
      : rewriter(rewriter), scope(scope) {}
  virtual ~DeadCode() = default;

  bool mayErase(mlir::Operation *op) const {
    return !scope || scope->isProperAncestor(op);
  }

  void suspect(mlir::Value value) {
    if (mlir::Operation *op = value.getDefiningOp())
      suspects.insert(op);
  }

  /// Erases `op`, which has no users.
  void erase(mlir::Operation *op) {
    release(op);
    rewriter.eraseOp(op);
  }

  void replace(mlir::Operation *op, mlir::ValueRange values) {
    release(op);
    rewriter.replaceOp(op, values);
  }

  void sweep() {
    while (!suspects.empty()) {
      mlir::Operation *op = suspects.pop_back_val();
      if (!mayErase(op))
        continue;
      redirectUsers(op);
      if (isOpTriviallyDead(op))
        erase(op);
    }
  }

protected:
  /// A chance to take the last users from `op`.
  virtual void redirectUsers(mlir::Operation *) {}

  /// Suspects all that `op`, which is about to go, has used.
  void release(mlir::Operation *op) {
    op->walk([&](mlir::Operation *nested) {
      for (mlir::Value operand : nested->getOperands())
        suspect(operand);
    });
    op->walk([&](mlir::Operation *nested) { suspects.remove(nested); });
  }

  mlir::RewriterBase &rewriter;
  mlir::Operation *scope;
  llvm::SmallSetVector<mlir::Operation *, 16> suspects;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEADCODE_H
