// mlir-opt, with the up dialect and our passes.

#include "Transforms/Input.h"
#include "Upstream/Mlir.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"

static mlir::LogicalResult run(llvm::StringRef from, llvm::StringRef to,
                               mlir::DialectRegistry &registry,
                               const mlir::MlirOptMainConfig &given) {
  auto input = upraise::openInput(from);
  if (!input)
    return mlir::failure();
  std::string error;
  auto output = mlir::openOutputFile(to, &error);
  if (!output)
    return llvm::errs() << error << '\n', mlir::failure();
  mlir::MlirOptMainConfig config = given;
  if (given.shouldVerifyOnParsing() &&
      input->getBuffer().contains("transpose_conv2d"))
    config.verifyOnParsing(false).setPassPipelineSetupFn(
        [&](mlir::PassManager &passes) {
          passes.addPass(upraise::upstream::createMendAndVerifyPass());
          return given.setupPassPipeline(passes);
        });
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)))
    return mlir::failure();
  output->keep();
  return mlir::success();
}

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  upraise::registerUpraisePasses();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  upraise::registerDialectAndExtensions(registry);
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "Upraise pass driver\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::asMainReturnCode(
        MlirOptMain(argc, argv, input, output, registry));
  llvm::InitLLVM init(argc, argv);
  return mlir::asMainReturnCode(run(input, output, registry, config));
}
