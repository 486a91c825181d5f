// Leaves @main alone in the module, with no op that later stages mishandle.

#include "Import/Stages.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// Upstream folds away a pad whose amounts add up to nothing.
static LogicalResult cropBeforePadding(RewriterBase &rewriter,
                                       tensor::PadOp pad) {
  auto crops = [](int64_t amount) {
    return amount < 0 && ShapedType::isStatic(amount);
  };
  SmallVector<int64_t> low(pad.getStaticLow()), high(pad.getStaticHigh());
  if (llvm::none_of(llvm::concat<int64_t>(low, high), crops))
    return success();
  if (!pad.getSourceType().hasStaticShape() || !pad.getConstantPaddingValue())
    return failure();
  SmallVector<OpFoldResult> offsets, sizes,
      strides(low.size(), rewriter.getIndexAttr(1));
  for (auto [before, after, size] :
       llvm::zip(low, high, pad.getSourceType().getShape())) {
    int64_t start = crops(before) ? -std::exchange(before, 0) : 0;
    int64_t end = size + (crops(after) ? std::exchange(after, 0) : 0);
    if (end < start)
      return failure();
    offsets.push_back(rewriter.getIndexAttr(start));
    sizes.push_back(rewriter.getIndexAttr(end - start));
  }
  pad.getSourceMutable().assign(tensor::ExtractSliceOp::create(
      rewriter, pad.getLoc(), pad.getSource(), offsets, sizes, strides));
  pad.setStaticLow(low);
  pad.setStaticHigh(high);
  return success();
}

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
      return cropBeforePadding(rewriter, pad);
    if (isa<tensor::BitcastOp>(op))
      return rewriter.replaceOpWithNewOp<arith::BitcastOp>(
                 op, op->getResultTypes(), op->getOperands()),
             success();
    // Bufferization overlooks that a map can read its init.
    if (auto map = dyn_cast<linalg::MapOp>(op))
      return toGeneric(rewriter, map), success();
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

/// Upstream folds ops such as x ^ x to a constant, which has no dynamic size.
static LogicalResult giveDynamicOpsLoops(func::FuncOp main) {
  auto isDynamic = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && !tensor.hasStaticShape();
  };
  SmallVector<Operation *> ops;
  main.walk([&](Operation *op) {
    if (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
        llvm::any_of(op->getResultTypes(), isDynamic))
      ops.push_back(op);
  });
  RewritePatternSet patterns(main.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingOps)
          .enableFolding(false));
}

static WalkResult checkCall(CallOpInterface call, func::FuncOp main) {
  Operation *callee = call.resolveCallable();
  if (!callee || !callee->hasAttr(callbackAttrName))
    return call->emitError("cannot inline this call: its callee is external or "
                           "recursive");
  if (call->getParentOp() != main)
    return call->emitError("a callback cannot be inside a loop or a branch");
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
      failed(decomposeAggregates(main)) || failed(giveDynamicOpsLoops(main)) ||
      failed(runPasses(module, "lower-affine, lift-cf-to-scf")))
    return failure();
  if (!main.getBody().hasOneBlock())
    return main.emitError("cannot give @main structured control flow");
  keepExpectations(main);
  auto check = [&](CallOpInterface call) { return checkCall(call, main); };
  return failure(main.walk(check).wasInterrupted());
}
