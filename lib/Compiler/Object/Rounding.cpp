#include "Object/Rounding.h"
#include "Kernels/Math.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise::compiler;
using Mode = arith::RoundingMode;
using Predicate = arith::CmpFPredicate;

static Real rounded(const Real &x, Type element, Mode mode) {
  Type wide = getElementTypeOrSelf(Value(x));
  Real nearest = x.as(element), size = x.apply<math::AbsFOp>();
  auto sizeOf = [&](const Real &narrow) {
    return narrow.as(wide).apply<math::AbsFOp>();
  };
  Real inner = nearest.stepped(-1), outer = nearest.stepped(1);
  // The neighbours of x, toward zero and away from it.
  Real in = sizeOf(nearest).select(Predicate::OGT, size, inner, nearest);
  Real out = sizeOf(nearest).select(Predicate::OLT, size, outer, nearest);
  switch (mode) {
  case Mode::to_nearest_even:
    return nearest;
  case Mode::toward_zero:
    return in;
  case Mode::downward:
    return x.select(Predicate::OLT, x.like(0), out, in);
  case Mode::upward:
    return x.select(Predicate::OLT, x.like(0), in, out);
  case Mode::to_nearest_away:
    return (size - sizeOf(in))
        .select(Predicate::OEQ, sizeOf(out) - size, out, nearest);
  }
  llvm_unreachable("all modes are handled");
}

void upraise::compiler::expandRoundingModes(ModuleOp module) {
  module.walk([](arith::TruncFOp op) {
    if (!op.getRoundingmode())
      return;
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    op.replaceAllUsesWith(
        Value(rounded({builder, op.getIn()}, getElementTypeOrSelf(op.getType()),
                      *op.getRoundingmode())));
    op.erase();
  });
}
