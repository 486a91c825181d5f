// The stages that rules drive.

#include "Graph/Rules.h"
#include "Graph/CFunctions.h"
#include "Graph/Complex.h"
#include "Graph/Scalars.h"
#include "Graph/UserRules.h"
#include "Graph/Widen.h"
#include "IR/Flow.h"
#include "IR/Lines.h"
#include "IR/Weights.h"
#include "Kernels/Descriptor.h"
#include "Transforms/Parts.h"
#include "upraise/Match/Driver.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include "AnchorsRules.h.inc"
#include "CpuRules.h.inc"
#include "DecodersRules.h.inc"
#include "EpiloguesRules.h.inc"
#include "FoldRules.h.inc"
#include "GatesRules.h.inc"
#include "KernelsRules.h.inc"
#include "LineKernelsRules.h.inc"
#include "LinesRules.h.inc"
#include "MapsRules.h.inc"
#include "NamedRules.h.inc"
#include "NarrowRules.h.inc"
#include "ProloguesRules.h.inc"
#include "StartRules.h.inc"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static DriverOptions countingInto(Program &program) {
  DriverOptions options;
  options.fidelity = program.options.fidelity;
  if (!program.options.winograd)
    options.disabled = {"Winograd"};
  options.onRewrite = [&program](const RuleInfo &rule) {
    ++program.report.lowered[rule.name];
  };
  return options;
}

/// Applies rules on whole ops to those of the graph.
template <typename Rules>
static LogicalResult applyToGraph(Program &program) {
  DriverOptions options = countingInto(program);
  options.filter = isInGraph;
  return applyRules<Rules, SsaView>(program.main, options);
}

/// A group with a check in it outlives its last user, and keeps its inputs from
/// joining others. So this erases those, and tries again.
template <typename Rules>
static LogicalResult fuse(Program &program) {
  for (bool hasErased = true; std::exchange(hasErased, false);) {
    if (failed(applyToGraph<Rules>(program)))
      return failure();
    auto groups = graphOps<up::GroupOp>(program.main);
    for (up::GroupOp group : llvm::reverse(groups)) {
      if (group->use_empty()) {
        group.erase();
        hasErased = true;
      }
    }
  }
  return success();
}

static void markWeights(Program &program) {
  llvm::for_each(graphOf(program.main), markIfWeight);
}

/// All linalg ops, or only those that do not reduce.
static void generalize(Program &program, bool keepsReductions) {
  IRRewriter rewriter(program.module.getContext());
  for (auto op : graphOps<linalg::LinalgOp>(program.main))
    if (!keepsReductions || op.getNumReductionLoops() == 0)
      sinkScalars(toGeneric(rewriter, op));
}

/// A model may compute one term of an idiom twice, as the mean of a norm. Equal
/// matmuls stay apart, since no rule takes one that has another user.
static LogicalResult mergeEqualTerms(Program &program) {
  constexpr StringLiteral mark = "distinct";
  Builder builder(program.main);
  int64_t count = 0;
  program.main.walk([&](linalg::LinalgOp op) {
    if (linalg::isaContractionOpInterface(op))
      op->setDiscardableAttr(mark, builder.getIndexAttr(count++));
  });
  LogicalResult result = runPasses(program.module, "cse");
  program.main.walk(
      [&](linalg::LinalgOp op) { op->removeDiscardableAttr(mark); });
  return result;
}

LogicalResult compiler::raiseIdioms(Program &program) {
  std::optional<UserRules> user = UserRules::load(program);
  if (!user || failed(mergeEqualTerms(program)) ||
      failed(raiseWith(user->given(), program.main, program.options.fidelity,
                       program.report.raised, program.report.namedOps)))
    return failure();
  inlineGroups(program.main);
  program.main.walk([&](Operation *op) {
    if (isNamedOp(op))
      ++program.report.namedOps[op->getName().getStringRef().str()];
  });
  return success();
}

LogicalResult compiler::lowerNamedOps(Program &program) {
  auto isLoose = [](Operation *op) {
    // A user's op that is left by now has a C function.
    return !op->getParentOfType<up::GroupOp>() && !isa<up::NamedOp>(op);
  };
  auto staysNarrow = [](Operation *op) {
    return isa<up::DequantizeOp>(op) && isInGraph(op) &&
           isa<RankedTensorType>(op->getResult(0).getType());
  };
  auto startGroups = [&] {
    return success(succeeded(resolveSizes(program)) &&
                   succeeded(applyToGraph<NamedRules>(program)));
  };
  // An attention that has no kernel still has a softmax and matmuls that do,
  // and a group norm has a layer norm.
  if (failed(applyRules<CpuRules>(program.main, countingInto(program))) ||
      failed(startGroups()) ||
      failed(expandOnly(program.main,
                        [&](Operation *op) {
                          return isa<up::AttentionOp, up::GroupNormOp>(op) &&
                                 isLoose(op);
                        })) ||
      failed(startGroups()) ||
      failed(expandOnly(
          program.main,
          [&](Operation *op) { return isLoose(op) && !staysNarrow(op); })) ||
      failed(nameReductions(program.main)) ||
      failed(runPasses(program.module, "convert-elementwise-to-linalg")))
    return failure();
  generalize(program, /*keepsReductions=*/true);
  if (failed(splitComplexNumbers(program)))
    return failure();
  // A group has one result, and a row maximum often comes with an unused
  // argmax.
  RewritePatternSet patterns(program.module.getContext());
  linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
  return success(
      succeeded(applyPatternsGreedily(program.main, std::move(patterns))) &&
      succeeded(resolveSizes(program)) &&
      succeeded(runPasses(program.module, "cse")));
}

LogicalResult compiler::narrowProducts(Program &program) {
  if (failed(applyToGraph<NarrowRules>(program)))
    return failure();
  for (WidenOp op : graphOps<WidenOp>(program.main))
    expandWidening(op);
  if (failed(expandOnly(program.main, llvm::IsaPred<up::DequantizeOp>)))
    return failure();
  generalize(program, /*keepsReductions=*/true);
  recordSizes(program);
  return success();
}

LogicalResult compiler::foldIntoWeights(Program &program) {
  markWeights(program);
  // A gate saves loops wherever it is.
  return success(succeeded(applyToGraph<FoldRules>(program)) &&
                 succeeded(applyRules<GatesRules, SsaView>(
                     program.main, countingInto(program))));
}

static LogicalResult giveKernels(Program &program, const UserRules &user) {
  if (failed(user.chooseKernels()) ||
      failed(applyToGraph<KernelsRules>(program)) ||
      failed(applyToGraph<LineKernelsRules>(program)))
    return failure();
  return success(
      llvm::all_of(graphOps<up::GroupOp>(program.main), [](up::GroupOp group) {
        return succeeded(checkKernel(group));
      }));
}

LogicalResult compiler::formGroups(Program &program) {
  std::optional<UserRules> user = UserRules::load(program);
  if (!user)
    return failure();
  generalize(program, /*keepsReductions=*/false);
  recordSizes(program);
  groupCFunctions(program.main);
  markWeights(program);
  // What a group can take in depends on its kernel.
  return success(
      succeeded(user->startAnchors()) &&
      succeeded(applyToGraph<AnchorsRules>(program)) &&
      succeeded(applyToGraph<LinesRules>(program)) &&
      succeeded(giveKernels(program, *user)) &&
      succeeded(applyToGraph<DecodersRules>(program)) &&
      succeeded(user->fuse()) && succeeded(applyToGraph<StartRules>(program)) &&
      succeeded(user->fuse()) && succeeded(fuse<MapsRules>(program)) &&
      succeeded(user->fuse()) && succeeded(fuse<EpiloguesRules>(program)) &&
      succeeded(user->fuse()) && succeeded(fuse<ProloguesRules>(program)) &&
      succeeded(user->fuse()));
}

LogicalResult compiler::groupNewCopies(Program &program) {
  markWeights(program);
  return applyToGraph<StartRules>(program);
}

LogicalResult compiler::fuseMoves(Program &program) {
  return success(succeeded(fuse<MapsRules>(program)) &&
                 succeeded(fuse<ProloguesRules>(program)));
}

LogicalResult compiler::applyKernelRules(Program &program) {
  std::optional<UserRules> user = UserRules::load(program);
  return user ? giveKernels(program, *user) : failure();
}
