#include "Pipeline.h"
#include "IR/Sizes.h"
#include "Inputs.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// A rule hands an op's attributes on to its replacement, which may have
/// another rank.
static void dropStaleShapes(Operation *op) {
  for (Value result : llvm::make_filter_range(op->getResults(), hasSizes))
    if (int64_t(sizesOf(result).size()) !=
        cast<ShapedType>(result.getType()).getRank())
      op->removeAttr(shapeAttrName);
}

namespace {

class StagePass : public PassWrapper<StagePass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StagePass)

  StagePass(const Stage &stage, const CompileOptions &options,
            CompileReport &report)
      : stage(stage), options(options), report(report) {}

  StringRef getName() const override { return stage.name; }
  StringRef getArgument() const override { return stage.name; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<up::UpDialect, CpuDialect, arith::ArithDialect,
                    bufferization::BufferizationDialect, cf::ControlFlowDialect,
                    func::FuncDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
                    math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
                    tensor::TensorDialect, vector::VectorDialect>();
  }

  void runOnOperation() override {
    Program program(getOperation(), options, report);
    if (failed(stage.checkInput(program)) || failed(stage.run(program)))
      return signalPassFailure();
    program.storeSymbols();
    if (!program.symbols.all().empty())
      program.module.walk(dropStaleShapes);
  }

private:
  Stage stage;
  const CompileOptions &options;
  CompileReport &report;
};

struct PrintAfter : PassInstrumentation {
  explicit PrintAfter(ArrayRef<std::string> names) : names(names) {}

  void runAfterPass(Pass *pass, Operation *module) override {
    if (llvm::is_contained(names, pass->getArgument()) ||
        llvm::is_contained(names, "all"))
      llvm::errs() << "// After the stage '" << pass->getArgument() << "'\n"
                   << *module << '\n';
  }

  ArrayRef<std::string> names;
};

} // namespace

/// A module that names its CPU may have layouts and kernels that suit no other.
static LogicalResult setTarget(ModuleOp module, StringRef cpu) {
  MLIRContext *context = module.getContext();
  if (llvm::Error error = Target::get(cpu).takeError())
    return emitError(UnknownLoc::get(context), toString(std::move(error)));
  context->loadDialect<CpuDialect>();
  auto own = module->getAttrOfType<TargetAttr>(targetAttrName);
  if (!own)
    module->setAttr(targetAttrName, TargetAttr::get(context, cpu));
  else if (!cpu.empty() && cpu != own.getCpu())
    return module.emitError("this module is for ")
           << own << ", and not for '" << cpu << "'";
  return success();
}

LogicalResult compiler::runPipeline(ArrayRef<Stage> stages, ModuleOp module,
                                    const CompileOptions &options,
                                    CompileReport &report) {
  if (failed(setTarget(module, options.cpu)))
    return failure();
  Program input(module, options, report);
  if (failed(checkRecordedSizes(input)))
    return failure();
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.addInstrumentation(std::make_unique<PrintAfter>(options.printAfter));
  for (const Stage &stage : stages)
    passes.addPass(std::make_unique<StagePass>(stage, options, report));
  return passes.run(module);
}
