// What there is to time of a user's DRR, whose patterns do rewrite.

#include "Bench.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace mlir;
using Populate = void (*)(RewritePatternSet &);
using Owned = OwningOpRef<ModuleOp>;

namespace {
struct Tally : RewriterBase::Listener {
  void notifyPatternEnd(const Pattern &pattern, LogicalResult status) override {
    fired[pattern.getDebugName()] += succeeded(status);
    total += succeeded(status);
  }

  llvm::StringMap<unsigned> fired;
  unsigned total = 0;
};
} // namespace

static Populate load(const std::string &path, MLIRContext *context) {
  std::string error;
  auto library = llvm::sys::DynamicLibrary::getLibrary(path.c_str(), &error);
  if (library.isValid())
    return reinterpret_cast<Populate>(library.getAddressOfSymbol("populate"));
  emitError(UnknownLoc::get(context), error);
  return nullptr;
}

static RewritePatternSet patternsOf(Populate populate, MLIRContext *context) {
  RewritePatternSet patterns(context);
  populate(patterns);
  return patterns;
}

/// Each pattern alone, on IR in which none matches.
static void addEachPattern(Populate populate,
                           const std::shared_ptr<Owned> &atRest,
                           const Tally &tally, Cases &cases) {
  MLIRContext *context = (*atRest)->getContext();
  auto set = std::make_shared<RewritePatternSet>(patternsOf(populate, context));
  for (const auto &owned : set->getNativePatterns()) {
    const RewritePattern *pattern = owned.get();
    StringRef name = pattern->getDebugName();
    std::vector<Operation *> roots;
    (*atRest)->walk([&](Operation *op) {
      if (pattern->getRootKind() == op->getName())
        roots.push_back(op);
    });
    unsigned fired = tally.fired.lookup(name);
    // The file's rules are instances of a template, with one for each root.
    if (name.contains('<') || (roots.empty() && fired == 0))
      continue;
    cases.push_back({"rule/" + name.rsplit("::").second.str(),
                     [set, atRest, pattern, roots, context] {
                       PatternRewriter rewriter(context);
                       for (Operation *op : roots)
                         (void)pattern->matchAndRewrite(op, rewriter);
                     },
                     nullptr,
                     {{"ops", roots.size()}, {"matches", fired}}});
  }
}

LogicalResult addDrrCases(ModuleOp module, ArrayRef<std::string> libraries,
                          Cases &cases) {
  MLIRContext *context = module.getContext();
  // Patterns may create ops of any dialect.
  if (!libraries.empty())
    context->loadAllAvailableDialects();
  std::string expected;
  for (StringRef spec : libraries) {
    auto [name, path] = spec.split('=');
    Populate populate = load(path.str(), context);
    if (!populate)
      return failure();
    FrozenRewritePatternSet frozen(patternsOf(populate, context));
    auto atRest = std::make_shared<Owned>(module.clone());
    Tally tally;
    GreedyRewriteConfig config;
    config.setListener(&tally).setMaxNumRewrites(1 << 20);
    if (failed(applyPatternsGreedily(**atRest, frozen, config)))
      return emitError(module.getLoc(), "the patterns keep rewriting");
    std::string printed;
    llvm::raw_string_ostream(printed) << **atRest;
    if (expected.empty()) {
      expected = printed;
      addEachPattern(populate, atRest, tally, cases);
    }
    if (printed != expected)
      return emitError(module.getLoc(), name)
             << " gives other IR than the first engine";

    auto copy = std::make_shared<Owned>();
    cases.push_back({"greedy/" + name.str(),
                     [=] { (void)applyPatternsGreedily(**copy, frozen); },
                     [=]() mutable { *copy = module.clone(); },
                     {{"matches", tally.total}}});
    std::vector<int> winners;
    (*atRest)->walk([&](Operation *) { winners.push_back(noRule); });
    std::shared_ptr<Engine> engine(
        makePatternEngine(patternsOf(populate, context)));
    cases.push_back({"sweep/" + name.str(),
                     [=]() mutable { engine->sweep(**atRest, winners.data()); },
                     nullptr,
                     {{"ops", winners.size()}}});
  }
  return success();
}
