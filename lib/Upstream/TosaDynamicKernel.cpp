// The verifier refuses a transposed convolution whose kernel is dynamic along
// an axis on which its input and result are static.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

static void mend(tosa::TransposeConv2DOp op) {
  if (op->getNumOperands() < 2)
    return;
  auto input = dyn_cast<RankedTensorType>(op->getOperand(0).getType()),
       weight = dyn_cast<RankedTensorType>(op->getOperand(1).getType());
  if (!input || !weight || input.getRank() != 4 || weight.getRank() != 4)
    return;
  SmallVector<int64_t> shape(input.getShape());
  for (unsigned axis : {1, 2})
    if (weight.isDynamicDim(axis))
      shape[axis] = ShapedType::kDynamic;
  op.getContext()->loadDialect<tensor::TensorDialect>();
  OpBuilder builder(op);
  op->setOperand(
      0, upraise::castTo(builder, op->getOperand(0), input.clone(shape)));
}

LogicalResult upraise::upstream::mendAndVerify(Operation *scope) {
  scope->walk(mend);
  return verify(scope);
}

namespace {
struct MendAndVerifyPass : PassWrapper<MendAndVerifyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MendAndVerifyPass)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<tensor::TensorDialect>();
  }
  void runOnOperation() override {
    if (failed(upraise::upstream::mendAndVerify(getOperation())))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> upraise::upstream::createMendAndVerifyPass() {
  return std::make_unique<MendAndVerifyPass>();
}
