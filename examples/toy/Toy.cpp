// A dialect of one's own, with a raising and a lowering pass, as a plugin.

#include "Toy.h"

#include "upraise/Match/Patterns.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

#include "LowerRules.h.inc"
#include "RaiseRules.h.inc"

#include "dialect.cpp.inc"
#include "enum.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef.cpp.inc"
#define GET_OP_CLASSES
#include "op.cpp.inc"

using namespace mlir;

void toy::ToyDialect::initialize() {
  addAttributes<DirectionAttr>();
  addTypes<NumType>();
  addOperations<
#define GET_OP_LIST
#include "op.cpp.inc"
      >();
}

namespace {
#include "Drr.inc"

struct Raise : PassWrapper<Raise, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Raise)

  StringRef getArgument() const override { return "toy-raise"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    upraise::RaiseRules::getDependentDialects(registry);
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    upraise::populatePatterns<upraise::RaiseRules>(patterns);
    patterns.add<DropCopy>(&getContext());
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

struct Lower : PassWrapper<Lower, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Lower)

  StringRef getArgument() const override { return "toy-lower"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    upraise::LowerRules::getDependentDialects(registry);
  }

  void runOnOperation() override {
    TypeConverter converter;
    converter.addConversion([](Type type) -> Type {
      return isa<toy::NumType>(type) ? IntegerType::get(type.getContext(), 32)
                                     : type;
    });
    RewritePatternSet patterns(&getContext());
    upraise::populateConversionPatterns<upraise::LowerRules>(converter,
                                                             patterns);
    populateAnyFunctionOpInterfaceTypeConversionPattern(patterns, converter);
    populateReturnOpTypeConversionPattern(patterns, converter);

    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal([&](Operation *op) {
      auto function = dyn_cast<func::FuncOp>(op);
      return function ? converter.isSignatureLegal(function.getFunctionType())
                      : converter.isLegal(op);
    });
    if (failed(
            applyFullConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "toy", "1", [](DialectRegistry *registry) {
            registry->insert<toy::ToyDialect>();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "toy", "1", [] {
            PassRegistration<Raise>();
            PassRegistration<Lower>();
          }};
}
