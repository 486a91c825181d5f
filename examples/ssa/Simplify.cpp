// An opt tool whose pass matches whole ops. It links MLIR's components by name,
// and has nothing of Linalg.

#include "upraise/Match/Driver.h"

#include "SimplifyRules.h.inc"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;
using upraise::SimplifyRules;
using upraise::SsaView;

namespace {
struct SimplifyPass : PassWrapper<SimplifyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SimplifyPass)

  StringRef getArgument() const override { return "simplify"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    SimplifyRules::getDependentDialects<SsaView>(registry);
  }

  void runOnOperation() override {
    if (failed(upraise::applyRules<SimplifyRules, SsaView>(getOperation())))
      signalPassFailure();
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect>();
  PassRegistration<SimplifyPass>();
  return asMainReturnCode(MlirOptMain(argc, argv, "simplify-opt", registry));
}
