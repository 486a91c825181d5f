// The pass `drr`, which applies one set of patterns with one of MLIR's drivers.
// Sets.inc has what both generators have made of each file.

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "dialect-decls.inc"
#include "enum-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

#include "dialect-defs.inc"
#include "enum-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"
#pragma GCC diagnostic pop

using namespace mlir;

void t::TDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
      >();
}

/// The output shows which C++ has run, and in what order.
static bool said(const char *what, bool answer) {
  llvm::outs() << "// " << what << ": " << answer << '\n';
  return answer;
}

[[maybe_unused]] static LogicalResult matchNum(Operation *op,
                                               Attribute &value) {
  value = op->getAttr("value");
  return success(value != nullptr);
}

[[maybe_unused]] static LogicalResult matchFirst(Operation *op, Value &first) {
  if (op->getNumOperands() == 0)
    return failure();
  first = op->getOperand(0);
  return success();
}

[[maybe_unused]] static Value wrap(OpBuilder &builder, Location loc,
                                   Value value) {
  return t::Cast::create(builder, loc, builder.getF32Type(), value);
}

namespace {

#include "Sets.inc"

/// Changes an op in place, between the turns of two generated patterns.
struct Swap : OpRewritePattern<t::Add> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(t::Add op,
                                PatternRewriter &rewriter) const override {
    if (op->hasAttr("swapped"))
      return failure();
    rewriter.modifyOpInPlace(op, [&] {
      op->setOperands({op.getB(), op.getA()});
      op->setAttr("swapped", rewriter.getUnitAttr());
    });
    return success();
  }
};

struct Apply : PassWrapper<Apply, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Apply)

  Apply() = default;
  Apply(const Apply &other) : PassWrapper(other) {}
  StringRef getArgument() const override { return "drr"; }

  Option<unsigned> set{*this, "set"};
  Option<std::string> driver{*this, "driver"};
  ListOption<std::string> disable{*this, "disable"}, enable{*this, "enable"};

  FrozenRewritePatternSet freeze() {
    RewritePatternSet patterns(&getContext());
    sets[set](patterns);
    std::vector<std::string> disabled, enabled;
    for (const auto &pattern : patterns.getNativePatterns()) {
      StringRef name = pattern->getDebugName().rsplit("::").second;
      llvm::outs() << "// " << name << " has the benefit "
                   << pattern->getBenefit().getBenefit() << ", and makes";
      for (OperationName op : pattern->getGeneratedOps())
        llvm::outs() << ' ' << op;
      llvm::outs() << '\n';
      if (llvm::is_contained(disable, name))
        disabled.push_back(pattern->getDebugName().str());
      if (llvm::is_contained(enable, name))
        enabled.push_back(pattern->getDebugName().str());
    }
    patterns.add<Swap>(&getContext(), /*benefit=*/2);
    return {std::move(patterns), disabled, enabled};
  }

  /// A new t.num is illegal, so that the driver has to undo patterns. Only
  /// t.add is converted, because the order for several ops depends on
  /// addresses.
  void convert(const FrozenRewritePatternSet &patterns) {
    DenseSet<Operation *> old;
    ConversionTarget target(getContext());
    target.addLegalDialect<t::TDialect>();
    target.addDynamicallyLegalOp<t::Add, t::Num>(
        [&](Operation *op) { return old.contains(op) == isa<t::Num>(op); });
    // An op that stays is no failure here.
    ScopedDiagnosticHandler quiet(&getContext(), [](Diagnostic &) {});
    for (Operation &function : getOperation()->getRegion(0).front()) {
      old.clear();
      function.walk([&](Operation *op) { old.insert(op); });
      (void)applyPartialConversion(&function, target, patterns);
    }
  }

  void runOnOperation() override {
    FrozenRewritePatternSet patterns = freeze();
    if (driver == "walk")
      return walkAndApplyPatterns(getOperation(), patterns);
    if (driver == "convert")
      return convert(patterns);
    // Random patterns need not come to an end.
    GreedyRewriteConfig config;
    config.setMaxIterations(2).setMaxNumRewrites(12);
    for (Operation &function : getOperation()->getRegion(0).front())
      (void)applyPatternsGreedily(&function, patterns, config);
  }
};

} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "t", "1",
          [](DialectRegistry *registry) { registry->insert<t::TDialect>(); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "t", "1", [] { PassRegistration<Apply>(); }};
}
