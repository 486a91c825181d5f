// One parsed function for a test to match in.

#ifndef UPRAISE_TEST_MATCH_FUNCTION_H
#define UPRAISE_TEST_MATCH_FUNCTION_H

#include "upraise/Match/Driver.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <doctest/doctest.h>

namespace upraise::test {

class Function {
public:
  explicit Function(const std::string &text)
      : context(mlir::MLIRContext::Threading::DISABLED) {
    context.loadDialect<mlir::arith::ArithDialect, mlir::func::FuncDialect,
                        mlir::linalg::LinalgDialect, mlir::math::MathDialect,
                        mlir::tensor::TensorDialect,
                        mlir::vector::VectorDialect, mlir::pdl::PDLDialect,
                        mlir::pdl_interp::PDLInterpDialect>();
    module = mlir::parseSourceString<mlir::ModuleOp>(text, &context);
    REQUIRE(bool(module));
  }

  /// A function of %a, %b and %c, all of `type`, whose `body` defines %r.
  Function(const std::string &type, const std::string &body)
      : Function("!t = " + type +
                 "\nfunc.func @f(%a: !t, %b: !t, %c: !t) -> !t {\n" + body +
                 "\nreturn %r : !t }") {}

  mlir::func::FuncOp op() {
    return *module->getOps<mlir::func::FuncOp>().begin();
  }
  mlir::Value result() { return op().front().back().getOperand(0); }

  /// The names of the rules that fire.
  template <typename Rules, typename View = ElementView>
  std::string apply(Fidelity fidelity = Fidelity::Rounding) {
    std::string fired;
    DriverOptions options;
    options.fidelity = fidelity;
    options.onRewrite = [&](const RuleInfo &rule) { fired += rule.name; };
    REQUIRE(succeeded(applyRules<Rules, View>(op(), options)));
    REQUIRE(succeeded(verify(op())));
    return fired;
  }

  /// Such as "arith.maxsi(a, b)".
  std::string expression(mlir::Value value = {}) {
    if (!value)
      value = result();
    if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(value))
      return {char('a' + argument.getArgNumber())};
    mlir::Operation *def = value.getDefiningOp();
    auto operands = llvm::map_to_vector(
        def->getOperands(), [&](mlir::Value each) { return expression(each); });
    return def->getName().getStringRef().str() + "(" +
           llvm::join(operands, ", ") + ")";
  }

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace upraise::test

#endif // UPRAISE_TEST_MATCH_FUNCTION_H
