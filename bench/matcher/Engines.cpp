// The engines that need no compiler, and the loading of the others.

#include "Bench.h"
#include "Interpreter.h"
#include "upraise/Match/detail/Elements.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace mlir;

static int lastFound = noRule;

Value found(int rule, Value result) {
  lastFound = rule;
  return result;
}

void promiseNoChange(upraise::ElementView &view) {
  view.inside().isIrFixed = true;
}

namespace {

struct Walk : Engine {
  void sweep(Operation *scope, int *winners) override {
    scope->walk([&](Operation *) { *winners++ = noRule; });
  }
};

class Patterns : public Engine {
public:
  explicit Patterns(RewritePatternSet &&patterns)
      : frozen(std::move(patterns)), applicator(frozen) {
    applicator.applyDefaultCostModel();
  }

  void sweep(Operation *scope, int *winners) override {
    Idle rewriter(scope->getContext());
    scope->walk([&](Operation *op) {
      *winners++ = succeeded(applicator.matchAndRewrite(op, rewriter))
                       ? lastFound
                       : noRule;
    });
  }

private:
  struct Idle : PatternRewriter {
    using PatternRewriter::PatternRewriter;
    using PatternRewriter::replaceOp;
    void replaceOp(Operation *, ValueRange) override {}
  };

  FrozenRewritePatternSet frozen;
  PatternApplicator applicator;
};

struct Interpreter : RuleSetEngine<upraise::ElementView> {
  using Rules = std::shared_ptr<upraise::interpreter::LoadedRules>;
  explicit Interpreter(Rules rules)
      : RuleSetEngine(rules->ruleSet()), rules(std::move(rules)) {}
  Rules rules;
};

} // namespace

Engine *makePatternEngine(RewritePatternSet &&patterns) {
  return new Patterns(std::move(patterns));
}

static Engine *makePdl(StringRef path, MLIRContext *context) {
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(path, context);
  if (!module)
    return nullptr;
  PDLPatternModule pdl(std::move(module));
  pdl.registerRewriteFunction("found", [](PatternRewriter &, Attribute rule) {
    found(int(cast<IntegerAttr>(rule).getInt()), {});
  });
  return makePatternEngine(RewritePatternSet(std::move(pdl)));
}

EngineFactory loadEngine(const std::string &path) {
  StringRef file = path;
  if (file.empty())
    return [](MLIRContext *) { return new Walk; };
  if (file.ends_with(".mlirbc"))
    return [path](MLIRContext *context) { return makePdl(path, context); };
  if (file.ends_with(".td"))
    return [path](MLIRContext *context) -> Engine * {
      auto rules = upraise::interpreter::LoadedRules::load(path, {}, context);
      return rules ? new Interpreter(std::move(rules)) : nullptr;
    };
  std::string error;
  auto library = llvm::sys::DynamicLibrary::getLibrary(path.c_str(), &error);
  if (!library.isValid())
    return [error](MLIRContext *context) -> Engine * {
      emitError(UnknownLoc::get(context), error);
      return nullptr;
    };
  return reinterpret_cast<Engine *(*)(MLIRContext *)>(
      library.getAddressOfSymbol("makeEngine"));
}
