// --up-lower-tosa: our rules, and then upstream's conversions.

#include "Upstream/Mlir.h"
#include "upraise/Match/Driver.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

#include "TosaRules.h.inc"

using namespace mlir;

namespace upraise {
#define GEN_PASS_DEF_LOWERTOSAPASS
#include "upraise/Transforms/Passes.h.inc"

namespace {
struct LowerTosaPass : impl::LowerTosaPassBase<LowerTosaPass> {
  using LowerTosaPassBase::LowerTosaPassBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<arith::ArithDialect, cf::ControlFlowDialect,
                index::IndexDialect, linalg::LinalgDialect, math::MathDialect,
                scf::SCFDialect, tensor::TensorDialect>();
  }
  void runOnOperation() override;
};
} // namespace
} // namespace upraise

static bool isTosaOp(Operation *op) {
  return isa_and_present<tosa::TosaDialect>(op->getDialect());
}

static LogicalResult convert(Operation *scope,
                             function_ref<bool(Operation *)> isWanted) {
  TypeConverter types;
  tosa::populateTosaTypeConversion(types);
  RewritePatternSet patterns(scope->getContext());
  tosa::populateTosaToLinalgNamedConversionPatterns(types, &patterns, {});
  tosa::populateTosaToLinalgConversionPatterns(types, &patterns);
  tosa::populateTosaToTensorConversionPatterns(types, &patterns);
  tosa::populateTosaToArithConversionPatterns(&patterns);
  tosa::populateTosaRescaleToArithConversionPatterns(&patterns);
  tosa::populateTosaToSCFConversionPatterns(&patterns);
  return upraise::upstream::convertWithoutFolding(
      scope, [&](Operation *op) { return isTosaOp(op) && isWanted(op); },
      std::move(patterns));
}

static LogicalResult convertExtrema(Operation *scope) {
  return upraise::upstream::startFromInfinities(scope, [&] {
    return convert(scope, llvm::IsaPred<tosa::ReduceMaxOp, tosa::ReduceMinOp,
                                        tosa::ArgMaxOp, tosa::MaxPool2dOp>);
  });
}

/// Without folding anything, since upstream's canonicalizer has faults too.
static void eraseDeadOps(Operation *scope) {
  scope->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != scope && isOpTriviallyDead(op))
      op->erase();
  });
}

void upraise::LowerTosaPass::runOnOperation() {
  Operation *scope = getOperation();
  auto find = [](Operation *op) {
    return isTosaOp(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  if (!scope->walk(find).wasInterrupted())
    return markAllAnalysesPreserved();

  DriverOptions options;
  if (transposeConv != TransposeConvLowering::Decompose)
    options.disabled.emplace_back("DecomposeAny");
  if (transposeConv == TransposeConvLowering::Direct)
    options.disabled.emplace_back("DecomposeUnitStride");
  auto check = [](Operation *op) -> WalkResult {
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<mlir::tosa::TransposeConv2DOp, mlir::tosa::CustomOp>(
            [](auto each) { return tosa::checkOperands(each); })
        .Default([](Operation *) { return success(); });
  };
  // A shape is read by the op that uses it, and then goes.
  auto isNoShape = [](Operation *op) {
    return !isa<mlir::tosa::ConstShapeOp>(op);
  };
  // Ops read their constant operands too, so those come last.
  auto isNoConstant = [](Operation *op) {
    return !isa<mlir::tosa::ConstShapeOp, mlir::tosa::ConstOp>(op);
  };
  if (scope->walk(check).wasInterrupted() ||
      failed(applyRules<TosaRules, SsaView>(scope, options)) ||
      failed(convertExtrema(scope)) || failed(convert(scope, isNoConstant)) ||
      failed(convert(scope, isNoShape)))
    return signalPassFailure();
  eraseDeadOps(scope);
  scope->walk([&](mlir::tosa::ConstShapeOp op) {
    op.emitOpError("has a user that is no TOSA op");
    signalPassFailure();
  });
}
