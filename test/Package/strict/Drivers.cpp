// drivers NUMBER: rewrites the standard input with one of the drivers and
// views, and prints it.

#include "upraise/Match/Patterns.h"
#include "upraise/Match/RulesPass.h"

#include "SimplifyRules.h.inc"
#include "TestRules.h.inc"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using upraise::ElementView;
using upraise::SsaView;
using Rules = upraise::SimplifyRules;

namespace {
#include "Drr.inc"
} // namespace

constexpr char passName[] = "test";

template <typename View>
static LogicalResult withOurDriver(Operation *module) {
  return upraise::applyRules<Rules, View>(module);
}

template <typename View>
static LogicalResult withPatterns(Operation *module) {
  RewritePatternSet patterns(module->getContext());
  upraise::populatePatterns<Rules, View>(patterns);
  return applyPatternsGreedily(module, std::move(patterns));
}

static LogicalResult withDrr(Operation *module) {
  RewritePatternSet patterns(module->getContext());
  populateWithGenerated(patterns);
  return applyPatternsGreedily(module, std::move(patterns));
}

static LogicalResult withConversion(Operation *module) {
  TypeConverter converter;
  converter.addConversion([](Type type) { return type; });
  ConversionTarget target(*module->getContext());
  target.addLegalDialect<arith::ArithDialect>();
  target.addIllegalOp<arith::RemUIOp>();
  RewritePatternSet patterns(module->getContext());
  upraise::populateConversionPatterns<Rules>(converter, patterns);
  return applyPartialConversion(module, target, std::move(patterns));
}

int main(int argc, char **argv) {
  PassRegistration<upraise::RulesPass<upraise::TestRules, passName>>();
  std::array drivers = {withOurDriver<SsaView>,
                        withOurDriver<ElementView>,
                        withPatterns<SsaView>,
                        withPatterns<ElementView>,
                        withDrr,
                        withConversion};
  DialectRegistry registry;
  registry.insert<func::FuncDialect>();
  Rules::getDependentDialects(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();
  auto module = parseSourceFile<ModuleOp>("-", &context);
  if (argc != 2 || !module || failed(drivers[argv[1][0] - '0'](*module)))
    return 1;
  module->print(llvm::outs());
}
