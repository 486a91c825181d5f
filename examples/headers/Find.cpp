// A pass plugin that points out idioms, with Upraise's headers and nothing
// else.

#include "upraise/Match/Structured.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;
namespace m = upraise::m;

namespace {
struct FindPass : PassWrapper<FindPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FindPass)

  StringRef getArgument() const override { return "find"; }

  void runOnOperation() override {
    m::Capture x;
    auto half = m::constant(upraise::Literal::real(0.5));
    auto halfSquare = m::op<arith::MulFOp>(m::op<arith::MulFOp>(x, x), half);
    auto gram =
        m::allOf(m::indexing("ik,jk->ij"), m::input(0, x), m::input(1, x));

    m::Matcher matcher;
    matcher.add(halfSquare, [&](Operation *op) {
      emitRemark(op->getLoc(), "half the square of ")
          << x.source().value.getType();
    });
    matcher.add(gram, [](Operation *op) { emitRemark(op->getLoc(), "x x^T"); });
    getOperation()->walk([&](Operation *op) { matcher(op); });
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "find", "1",
          [] { PassRegistration<FindPass>(); }};
}
