// The stages that rules drive.

#include "Graph/Rules.h"
#include "upraise/Match/Driver.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include "ContractionsRules.h.inc"
#include "CpuRules.h.inc"
#include "EpiloguesRules.h.inc"
#include "KernelsRules.h.inc"
#include "ProducersRules.h.inc"
#include "StartRules.h.inc"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static DriverOptions countingInto(Program &program) {
  DriverOptions options;
  options.fidelity = program.options.fidelity;
  options.onRewrite = [&program](const RuleInfo &rule) {
    ++program.report.lowered[rule.name];
  };
  return options;
}

/// Applies rules on whole ops to those directly in @main.
template <typename Rules>
static LogicalResult applyToGraph(Program &program) {
  DriverOptions options = countingInto(program);
  options.filter = [&](Operation *op) {
    return op->getParentOp() == program.main;
  };
  return applyRules<Rules, SsaView>(program.main, options);
}

LogicalResult compiler::raiseIdioms(Program &program) {
  if (failed(raise(program.main, program.options.fidelity,
                   &program.report.raised)))
    return failure();
  program.main.walk([&](Operation *op) {
    if (upraise::detail::isNamedOp(op))
      ++program.report.namedOps[op->getName().getStringRef().str()];
  });
  return success();
}

LogicalResult compiler::lowerNamedOps(Program &program) {
  if (failed(applyRules<CpuRules>(program.main, countingInto(program))) ||
      failed(expand(program.main)) ||
      // For the matmuls in the definition of attention.
      failed(upraise::detail::nameReductions(program.main)) ||
      failed(runPasses(program.module, "convert-elementwise-to-linalg, cse")))
    return failure();
  // A group has one result, and a row maximum often comes with an unused
  // argmax.
  RewritePatternSet patterns(program.module.getContext());
  linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
  return applyPatternsGreedily(program.main, std::move(patterns));
}

LogicalResult compiler::startAndFuseGroups(Program &program) {
  return success(succeeded(applyToGraph<StartRules>(program)) &&
                 succeeded(applyToGraph<ProducersRules>(program)));
}

LogicalResult compiler::formGroups(Program &program) {
  if (failed(applyToGraph<ContractionsRules>(program)))
    return failure();
  IRRewriter rewriter(program.module.getContext());
  for (auto op : llvm::to_vector(program.main.getOps<linalg::LinalgOp>()))
    upraise::detail::toGeneric(rewriter, op);
  return success(succeeded(startAndFuseGroups(program)) &&
                 succeeded(applyToGraph<EpiloguesRules>(program)));
}

LogicalResult compiler::applyKernelRules(Program &program) {
  return applyToGraph<KernelsRules>(program);
}
