// Lowers the kernels to the LLVM dialect.

#include "Kernels/Elementary.h"
#include "Object/Stages.h"
#include "Object/Transcendental.h"
#include "Upstream/Mlir.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static void approximate(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Real x(builder, op->getOperand(0));
  op->getResult(0).replaceAllUsesWith(isa<math::ExpOp>(op)    ? x.exp()
                                      : isa<math::Exp2Op>(op) ? x.exp2()
                                      : isa<math::TanhOp>(op) ? tanhOf(x)
                                      : isa<math::ErfOp>(op)  ? erfOf(x)
                                                              : logOf(x));
  op->erase();
}

/// exp, exp2, tanh and erf on f32 and f64, and log on f64, become polynomials,
/// good to 5 ulp.
static LogicalResult approximateMath(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (!isa<math::ExpOp, math::Exp2Op, math::TanhOp, math::ErfOp, math::LogOp>(
            op))
      return;
    Type type = getElementTypeOrSelf(op->getResult(0));
    if (type.isF64())
      return approximate(op);
    if (!type.isF32() || isa<math::LogOp>(op))
      return;
    if (auto erf = dyn_cast<math::ErfOp>(op))
      upstream::keepSignOfZero(erf);
    if (isa<math::Exp2Op>(op) || upstream::polynomialFlushesSubnormals(op))
      approximate(op);
    else
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateMathPolynomialApproximationPatterns(patterns,
                                              [](StringRef) { return true; });
  return applyOpPatternsGreedily(ops, std::move(patterns),
                                 GreedyRewriteConfig().setStrictness(
                                     GreedyRewriteStrictness::ExistingOps));
}

/// For the ops that LLVM has no intrinsic for.
static LogicalResult callLibm(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
                math::ErfOp, math::ErfcOp>(op) &&
           !upstream::losesDigitsNearZero(op);
  });
  return applyPartialConversion(module, target, std::move(patterns));
}

/// Makes `kernel` return zero, or the number of the check that failed. A
/// cf.assert would abort the caller's process.
static void returnStatus(func::FuncOp kernel, size_t &numChecks) {
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel.getContext());
  auto status = [&](size_t number) -> Value {
    return arith::ConstantIntOp::create(builder, int64_t(number), 32);
  };
  kernel->setAttr("llvm.bareptr", builder.getUnitAttr());
  kernel.setType(
      builder.getFunctionType(kernel.getArgumentTypes(), builder.getI32Type()));
  kernel.walk([&](func::ReturnOp exit) {
    builder.setInsertionPoint(exit);
    exit->setOperands(status(0));
  });
  for (auto check : llvm::to_vector(kernel.getOps<cf::AssertOp>())) {
    OpBuilder messages = atEndOfProgram(kernel->getParentOfType<ModuleOp>());
    CheckOp::create(messages, check.getLoc(),
                    placeOf(check.getLoc()) +
                        "check failed: " + check.getMsg().str());
    Block *before = check->getBlock(), *after = before->splitBlock(check);
    Block *failed = builder.createBlock(&kernel.getBody(), kernel.end());
    func::ReturnOp::create(builder, status(++numChecks));
    builder.setInsertionPointToEnd(before);
    cf::CondBranchOp::create(builder, check.getArg(), after, failed);
    check.erase();
  }
}

/// Any byte but zero is true, where LLVM would count on a zero or a one.
static void loadWholeByte(LLVM::LoadOp load) {
  if (!load.getType().isInteger(1))
    return;
  ImplicitLocOpBuilder builder(load.getLoc(), load);
  Type byte = builder.getI8Type();
  Value stored = LLVM::LoadOp::create(builder, byte, load.getAddr());
  load.replaceAllUsesWith(
      Value(LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, stored,
                                 LLVM::ZeroOp::create(builder, byte))));
  load.erase();
}

static WalkResult checkLowered(Operation *op) {
  if (isa<ProgramOp>(op) || op->getParentOfType<ProgramOp>())
    return WalkResult::advance();
  if (isa<ModuleOp, UnrealizedConversionCastOp>(op) ||
      isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
    return WalkResult::advance();
  return op->emitError("cannot compile '") << op->getName() << "' for the CPU";
}

LogicalResult compiler::lowerToLlvm(Program &program) {
  ModuleOp module = program.module;
  upstream::expandRoundingModes(module);
  if (failed(runPasses(module, "convert-complex-to-standard")))
    return failure();
  bool mayRound = program.options.fidelity == Fidelity::Rounding;
  if (mayRound)
    expandThroughF64(module);
  if ((mayRound && failed(approximateMath(module))) ||
      failed(callLibm(module)) ||
      failed(runPasses(module,
                       "convert-math-to-funcs{min-width-of-fpowi-exponent=1}, "
                       "convert-vector-to-scf, expand-strided-metadata, "
                       "lower-affine, convert-scf-to-cf")))
    return failure();
  size_t numChecks = 0;
  module.walk([&](CheckOp) { ++numChecks; });
  // Helpers that the passes have added are private.
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      returnStatus(function, numChecks);

  if (failed(runPasses(module,
                       "convert-vector-to-llvm, convert-math-to-llvm, "
                       "convert-complex-to-llvm, finalize-memref-to-llvm, "
                       "convert-func-to-llvm, convert-to-llvm, "
                       "reconcile-unrealized-casts")))
    return failure();
  module.walk(loadWholeByte);
  return failure(module.walk(checkLowered).wasInterrupted());
}
