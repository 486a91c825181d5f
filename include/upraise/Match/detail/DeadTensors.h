// Removes unused tensors, also where their sizes are still asked for.

#ifndef UPRAISE_MATCH_DETAIL_DEADTENSORS_H
#define UPRAISE_MATCH_DETAIL_DEADTENSORS_H

#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/Extent.h"

namespace upraise::detail {

class DeadTensors : public DeadCode {
public:
  using DeadCode::DeadCode;

private:
  void redirectUsers(mlir::Operation *op) override {
    if (llvm::all_of(op->getUsers(), llvm::IsaPred<mlir::tensor::DimOp>))
      for (mlir::Operation *user : llvm::to_vector(op->getUsers()))
        askOriginInstead(llvm::cast<mlir::tensor::DimOp>(user));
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
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEADTENSORS_H
