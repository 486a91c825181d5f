// Leaves @main alone in the module, with no op that later stages mishandle.

#include "Import/Stages.h"
#include "Upstream/Mlir.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// Rewrites the ops that upstream cannot lower, or lowers wrongly.
static LogicalResult decomposeAggregates(func::FuncOp main) {
  IRRewriter rewriter(main.getContext());
  auto decompose = [&](Operation *op) -> LogicalResult {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op))
      return linalg::lowerPack(rewriter, pack);
    if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
      return linalg::lowerUnPack(rewriter, unpack);
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      return upstream::cropBeforePadding(rewriter, pad);
    if (isa<tensor::BitcastOp>(op))
      return rewriter.replaceOpWithNewOp<arith::BitcastOp>(
                 op, op->getResultTypes(), op->getOperands()),
             success();
    if (auto map = dyn_cast<linalg::MapOp>(op))
      return upstream::generalizeMap(rewriter, map), success();
    auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
    if (!softmax)
      return success();
    if (!softmax.hasPureTensorSemantics())
      return failure();
    Value named = up::SoftmaxOp::create(
        rewriter, op->getLoc(), softmax.getInput().getType(),
        softmax.getInput(), ArrayRef{int64_t(softmax.getDimension())});
    rewriter.replaceOp(op, castTo(rewriter, named, op->getResult(0).getType()));
    return success();
  };
  return failure(main.walk([&](Operation *op) -> WalkResult {
                       if (failed(decompose(op)))
                         return op->emitOpError(
                             "is not supported in this form");
                       return WalkResult::advance();
                     })
                     .wasInterrupted());
}

static WalkResult checkCall(CallOpInterface call) {
  Operation *callee = call.resolveCallable();
  if (!callee || !callee->hasAttr(callbackAttrName))
    return call->emitError("cannot inline this call: its callee is external or "
                           "recursive");
  return WalkResult::advance();
}

LogicalResult compiler::normalize(Program &program) {
  ModuleOp module = program.module;
  func::FuncOp main = program.main;
  for (auto function : module.getOps<func::FuncOp>())
    function.setVisibility(function == main ? SymbolTable::Visibility::Public
                                            : SymbolTable::Visibility::Private);
  PassManager tosa(module.getContext());
  tosa.addPass(createLowerTosaPass({TransposeConvLowering::Fastest}));
  if (failed(tosa.run(module)) ||
      failed(runPasses(module, "inline{default-pipeline=''}, symbol-dce")) ||
      failed(decomposeAggregates(main)) ||
      failed(upstream::giveDynamicOpsLoops(main)) ||
      failed(runPasses(module, "lower-affine, lift-cf-to-scf")))
    return failure();
  if (!main.getBody().hasOneBlock())
    return main.emitError("cannot give @main structured control flow");
  keepExpectations(main);
  return failure(main.walk(checkCall).wasInterrupted());
}
