#include "Expand.h"
#include "GivenRules.h"
#include "Parts.h"
#include "Pdl.h"
#include "RaiseRules.h"
#include "Rule/Source.h"
#include "RuleFiles.h"
#include "WhyNot.h"
#include "upraise/Dialect/detail/CSignature.h"
#include "upraise/Match/Linalg.h"
#include "upraise/Match/RulesPass.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace upraise;
using interpreter::LoadedRules;

namespace upraise {
#define GEN_PASS_DEF_RAISEPASS
#include "upraise/Transforms/Passes.h.inc"
} // namespace upraise

/// Of the misses at one op, or of one rule.
constexpr size_t maxShown = 3;

namespace {

/// The files of the option `rules`.
struct GivenFiles {
  GivenFiles(ArrayRef<std::string> paths, ArrayRef<std::string> includeDirs)
      : tableGen(llvm::filter_to_vector(paths, std::not_fn(isPdl)),
                 includeDirs) {
    for (const std::string &path : llvm::make_filter_range(paths, isPdl))
      pdl.emplace_back(path, includeDirs);
  }

  static bool isPdl(StringRef path) {
    return llvm::is_contained({".pdll", ".pdl", ".mlir"},
                              llvm::sys::path::extension(path));
  }

  RuleFiles tableGen;
  std::vector<PdlFile> pdl;
};

class RaisePass : public upraise::impl::RaisePassBase<RaisePass> {
public:
  using RaisePassBase::RaisePassBase;

  void getDependentDialects(DialectRegistry &registry) const override;
  LogicalResult initialize(MLIRContext *context) override;
  void runOnOperation() override;

private:
  const GivenFiles &given() const;
  LogicalResult loadShippedSource();
  bool isAskedAbout(Operation *op) const;
  bool isAskedAboutRule() const;
  void explainRule(const RuleFilter &filter, unsigned timesFired);
  RuleCounts reportMisses(const RuleFilter &filter);

  mutable std::optional<GivenFiles> givenFiles;
  std::vector<RuleSet<>> sets;
  /// Those that `sets` refer to. To explain misses, the shipped ones too.
  std::vector<std::shared_ptr<LoadedRules>> files;
  std::optional<FrozenRewritePatternSet> pdl;
};

} // namespace

static DriverOptions raisingWith(Fidelity fidelity, RuleCounts *fired) {
  DriverOptions options;
  options.fidelity = fidelity;
  options.canLower = canExpand;
  options.filter = std::not_fn(isOnStoredEntries);
  if (fired)
    options.onRewrite = [fired](const RuleInfo &rule) {
      ++(*fired)[rule.name];
    };
  return options;
}

/// Stock MLIR's sparsifier has to get code for stored entries without `up` ops.
static LogicalResult expandOnStoredEntries(Operation *scope) {
  SmallVector<Operation *> holders;
  scope->walk([&](Operation *op) {
    if (isNamedOp(op) && isOnStoredEntries(op) &&
        (holders.empty() || holders.back() != op->getParentOp()))
      holders.push_back(op->getParentOp());
  });
  return success(llvm::all_of(
      holders, [](Operation *holder) { return succeeded(expand(holder)); }));
}

/// PDL patterns take turns with the rules, since each may enable the other.
static LogicalResult
raiseBy(ArrayRef<RuleSet<>> sets, Operation *scope,
        const DriverOptions &options,
        const std::optional<FrozenRewritePatternSet> &pdl = {}) {
  constexpr unsigned maxTurns = 64;
  GreedyRewriteConfig config;
  config.enableFolding(false)
      .enableConstantCSE(false)
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  config.setMaxNumRewrites(1 << 20).setMaxIterations(2);
  for (unsigned turn = 0; turn < maxTurns; ++turn) {
    if (failed(applyRuleSets<ElementView>(sets, scope, options)))
      return failure();
    bool changed = false;
    if (pdl && failed(applyPatternsGreedily(scope, *pdl, config, &changed)))
      break;
    if (!changed)
      return expandOnStoredEntries(scope);
  }
  return emitError(scope->getLoc(), "the PDL patterns keep rewriting");
}

const GivenFiles &RaisePass::given() const {
  if (!givenFiles)
    givenFiles.emplace(ruleFiles, includeDirs);
  return *givenFiles;
}

void RaisePass::getDependentDialects(DialectRegistry &registry) const {
  addShippedDialects(registry);
  addExpansionDialects(registry);
  given().tableGen.getDependentDialects(registry);
  for (const PdlFile &file : given().pdl) {
    registry.insert<pdl::PDLDialect, pdl_interp::PDLInterpDialect>();
    file.getDependentDialects(registry);
  }
}

LogicalResult RaisePass::initialize(MLIRContext *context) {
  if (failed(given().tableGen.checkRunnable(context,
                                            /*allowsDrr=*/!whyNot.empty())))
    return failure();
  files = given().tableGen.all().vec();
  sets = given().tableGen.ruleSets();
  RewritePatternSet patterns(context);
  for (const PdlFile &file : given().pdl)
    if (failed(file.load(patterns)))
      return failure();
  if (patterns.getPDLPatterns().getModule())
    pdl.emplace(std::move(patterns));

  if (shipped)
    sets.push_back(shippedRules());
  return success();
}

/// Misses are found by the interpreter, which needs the shipped rules' source.
LogicalResult RaisePass::loadShippedSource() {
  if (!shipped || files.size() == sets.size())
    return success();
  auto file =
      LoadedRules::read(tblgen::shippedPatternsDir() + "/raise/Raise.td", {});
  if (!file)
    return failure();
  files.push_back(std::move(file));
  return success();
}

bool RaisePass::isAskedAbout(Operation *op) const {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return whyNot == op->getName().getStringRef() ||
         (place && whyNot == std::to_string(place.getLine()));
}

bool RaisePass::isAskedAboutRule() const {
  return interpreter::hasPattern(files, whyNot) ||
         llvm::any_of(sets, [&](const RuleSet<> &set) {
           return llvm::any_of(set.rules, [&](const RuleInfo &rule) {
             return whyNot == rule.name;
           });
         });
}

/// Says how often the rule has fired, and where else it came closest.
void RaisePass::explainRule(const RuleFilter &filter, unsigned timesFired) {
  std::vector<interpreter::Miss> misses;
  getOperation()->walk([&](Operation *op) {
    if (timesFired == 0 || !op->getParentOfType<up::GroupOp>())
      llvm::append_range(
          misses,
          interpreter::findMisses(files, op, filter, getOperation(), whyNot));
  });
  interpreter::sortByCloseness(misses);
  emitRemark(getOperation()->getLoc(), "'")
      << whyNot.getValue()
      << (interpreter::hasPattern(files, whyNot)
              ? "' is a DRR pattern, which is tried here but not applied"
              : "' has fired " + std::to_string(timesFired) + " time(s)")
      << (misses.empty() ? ", and no op is left that can be its root" : "");
  llvm::for_each(ArrayRef(misses).take_front(maxShown), interpreter::explain);
}

RuleCounts RaisePass::reportMisses(const RuleFilter &filter) {
  RuleCounts counts;
  bool isAnswered = whyNot.empty() || whyNot == "all" || isAskedAboutRule();
  getOperation()->walk([&](Operation *op) {
    // What is in a group has been found.
    if (op->getParentOfType<up::GroupOp>() && !isAskedAbout(op))
      return;
    std::vector<interpreter::Miss> misses =
        interpreter::findMisses(files, op, filter, getOperation());
    if (isAskedAbout(op)) {
      isAnswered = true;
      if (misses.empty())
        emitRemark(op->getLoc(), "no rule has '")
            << op->getName() << "' at its root";
      for (const interpreter::Miss &miss :
           ArrayRef(misses).take_front(maxShown))
        explain(miss);
    }
    if (misses.empty() || !misses[0].isNear())
      return;
    const std::string &name = misses[0].origin->name;
    ++counts[name];
    if (whyNot == "all")
      explain(misses[0]);
    // The driver has spoken of the rules that it declined.
    if (!misses[0].isWhole)
      remark::missed(op->getLoc(), remarkOn(name))
          << remark::reason("{0}", misses[0].reason);
  });
  if (!isAnswered)
    emitRemark(getOperation()->getLoc(),
               "why-not: no op is left at, or is called, '")
        << whyNot.getValue() << "', and no rule has that name";
  return counts;
}

void RaisePass::runOnOperation() {
  Location loc = getOperation()->getLoc();
  RuleCounts fired;
  DriverOptions options = raisingWith(fp, &fired);
  options.disabled = *disabled;
  if (failed(checkDisabled<ElementView>(sets, options, loc)) ||
      failed(raiseBy(sets, getOperation(), options, pdl)))
    return signalPassFailure();

  // Opening a remark is the only way to learn whether anyone listens.
  auto total = remark::missed(loc, remarkOn("NearMisses"));
  if (!total && !summary && whyNot.empty())
    return;
  if (failed(loadShippedSource()))
    return signalPassFailure();
  if (isAskedAboutRule())
    explainRule(options, fired.count(whyNot) ? fired.at(whyNot) : 0);
  RuleCounts missed = reportMisses(options);
  total << remark::metric("ops",
                          versions::sumOf(llvm::make_second_range(missed)));
  if (summary) {
    emitSummary(fired, "fired", loc);
    emitSummary(missed, "nearly matched", loc);
  }
}

LogicalResult upraise::nameReductions(Operation *scope) {
  DriverOptions options;
  options.filter = [](Operation *op) {
    auto generic = dyn_cast<linalg::GenericOp>(op);
    return generic && generic.getNumReductionLoops() > 0;
  };
  return applyRuleSets<ElementView>(shippedRules(), scope, options);
}

LogicalResult upraise::raiseWith(const GivenRules &given, Operation *scope,
                                 Fidelity fidelity, RuleCounts &fired,
                                 RuleCounts &defined) {
  DriverOptions options = raisingWith(fidelity, &fired);
  auto sets = given.setsFor(GivenRule::Job::Raise);
  sets.push_back(shippedRules());
  if (failed(raiseBy(sets, scope, options)))
    return failure();
  auto isExpanded = [&](Operation *op) {
    auto named = dyn_cast<up::NamedOp>(op);
    return named && (op->getParentOp() != scope || !up::CSignature::of(named));
  };
  bool expandsAny = false;
  scope->walk([&](up::NamedOp op) {
    ++defined[op.getName().str()];
    expandsAny |= isExpanded(op);
  });
  if (!expandsAny)
    return success();
  // A definition may have idioms in it that have kernels.
  return success(
      succeeded(expandWith(given.definitions(), scope, isExpanded)) &&
      succeeded(raiseBy(sets.back(), scope, options)));
}

LogicalResult upraise::raise(Operation *scope, Fidelity fidelity,
                             RuleCounts *counts) {
  return raiseBy(shippedRules(), scope, raisingWith(fidelity, counts));
}
