// Removes what a rewrite has left unused.

#ifndef UPRAISE_MATCH_DETAIL_DEADCODE_H
#define UPRAISE_MATCH_DETAIL_DEADCODE_H

#include "upraise/Match/detail/Extent.h"

#include "llvm/ADT/SetVector.h"

namespace upraise::detail {

/// Collects ops that may have lost their last user, and erases those that have.
class DeadCode {
public:
  /// Whoever gave a `scope` may still hold it, and the ops outside it.
  explicit DeadCode(mlir::RewriterBase &rewriter,
                    mlir::Operation *scope = nullptr)
      : rewriter(rewriter), scope(scope) {}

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
      if (llvm::all_of(op->getUsers(), llvm::IsaPred<mlir::tensor::DimOp>))
        for (mlir::Operation *user : llvm::to_vector(op->getUsers()))
          askOriginInstead(llvm::cast<mlir::tensor::DimOp>(user));
      if (isOpTriviallyDead(op))
        erase(op);
    }
  }

private:
  /// Suspects all that `op`, which is about to go, has used.
  void release(mlir::Operation *op) {
    op->walk([&](mlir::Operation *nested) {
      for (mlir::Value operand : nested->getOperands())
        suspect(operand);
    });
    op->walk([&](mlir::Operation *nested) { suspects.remove(nested); });
  }

  /// A question about a tensor's size is no reason to compute the tensor.
  void askOriginInstead(mlir::tensor::DimOp dim) {
    Extent origin = traceExtent(extentOf(dim.getResult()));
    if (origin.source == dim.getResult() || origin.source == dim.getSource())
      return;
    mlir::OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(dim);
    rewriter.replaceAllOpUsesWith(dim, origin.build(rewriter, dim.getLoc()));
    suspect(dim.getIndex());
    suspects.remove(dim);
    rewriter.eraseOp(dim);
  }

  mlir::RewriterBase &rewriter;
  mlir::Operation *scope;
  llvm::SmallSetVector<mlir::Operation *, 16> suspects;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEADCODE_H
