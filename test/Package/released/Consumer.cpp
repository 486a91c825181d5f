// consumer WAY FILE: rewrites the file in one of the public ways, and prints
// it.

#include "upraise/Dialect/Up.h"
#include "upraise/Match/Patterns.h"
#include "upraise/Match/RulesPass.h"
#include "upraise/Match/Structured.h"
#include "upraise/Transforms/Passes.h"

#include "RulesV1Rules.h.inc"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using Rules = upraise::RulesV1Rules;
namespace m = upraise::m;

constexpr char passName[] = "mine";

static LogicalResult withDriver(ModuleOp module) {
  upraise::DriverOptions options;
  options.fidelity = upraise::Fidelity::Exact;
  options.disabled = {"Mask"};
  options.filter = [](Operation *op) { return op->getNumResults() == 1; };
  options.onRewrite = [](const upraise::RuleInfo &rule) {
    llvm::outs() << "// " << rule.name << " at " << rule.location << "\n";
  };
  return upraise::applyRules<Rules, upraise::SsaView>(module, options);
}

static LogicalResult withPatterns(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  upraise::populatePatterns<Rules>(patterns, upraise::RuleFilter(), 2);
  upraise::populateRaisePatterns(patterns, upraise::Fidelity::Exact);
  return applyPatternsGreedily(module, std::move(patterns));
}

static LogicalResult withPasses(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(std::make_unique<upraise::RulesPass<Rules, passName>>());
  passes.addPass(upraise::createLowerTosaPass());
  passes.addPass(upraise::createRaisePass());
  passes.addPass(upraise::createExpandPass());
  return passes.run(module);
}

static LogicalResult withFunctions(ModuleOp module) {
  upraise::RuleCounts counts;
  if (failed(upraise::raise(module, upraise::Fidelity::Rounding, &counts)))
    return failure();
  module.walk([](upraise::up::SiluOp) { llvm::outs() << "// a silu\n"; });
  return failure(counts.empty() || failed(upraise::expand(module)));
}

static LogicalResult withMatchers(ModuleOp module) {
  m::Capture x;
  auto half = m::constant(upraise::Literal::real(0.5));
  module.walk([&](Operation *op) {
    if (auto found = Rules::Half::at(op))
      if (m::match(found->op, m::op<arith::MulFOp>(x, half)) &&
          x.source().value == found->x.value)
        llvm::outs() << "// a half\n";
  });
  return success();
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<func::FuncDialect>();
  Rules::getDependentDialects(registry);
  upraise::registerDialectAndExtensions(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();

  llvm::StringMap<LogicalResult (*)(ModuleOp)> ways = {
      {"driver", withDriver},
      {"patterns", withPatterns},
      {"passes", withPasses},
      {"functions", withFunctions},
      {"matchers", withMatchers}};
  if (argc != 3 || !ways.contains(argv[1]))
    return 1;
  auto module = parseSourceFile<ModuleOp>(argv[2], &context);
  if (!module || failed(ways[argv[1]](*module)))
    return 1;
  module->print(llvm::outs());
}
