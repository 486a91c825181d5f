// The rounding mode of a truncation is converted to that of a constrained
// intrinsic. LLVM takes that for a promise about the CPU's state, and not for
// an order.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

using namespace mlir;
using namespace upraise;

using Mode = arith::RoundingMode;
using Predicate = arith::CmpFPredicate;

static Value constant(ImplicitLocOpBuilder &builder, Type type,
                      TypedAttr number) {
  if (auto vector = dyn_cast<VectorType>(type))
    number = DenseElementsAttr::get(vector, Attribute(number));
  return arith::ConstantOp::create(builder, number);
}

/// The float that is `steps` further from zero.
static Value stepped(ImplicitLocOpBuilder &builder, Value x, int64_t steps) {
  Type integer =
      builder.getIntegerType(getElementTypeOrSelf(x).getIntOrFloatBitWidth());
  auto vector = dyn_cast<VectorType>(x.getType());
  Type type = vector ? vector.clone(integer) : integer;
  Value bits = arith::BitcastOp::create(builder, type, x);
  Value next = arith::AddIOp::create(
      builder, bits,
      constant(builder, type, builder.getIntegerAttr(integer, steps)));
  return arith::BitcastOp::create(builder, x.getType(), next);
}

static Value rounded(ImplicitLocOpBuilder &builder, Value x, Type narrow,
                     Mode mode) {
  Type wide = x.getType();
  auto choose = [&](Value left, Predicate predicate, Value right, Value ifSo,
                    Value other) -> Value {
    return arith::SelectOp::create(
        builder, arith::CmpFOp::create(builder, predicate, left, right), ifSo,
        other);
  };
  auto sizeOf = [&](Value y) -> Value {
    return math::AbsFOp::create(builder,
                                arith::ExtFOp::create(builder, wide, y));
  };
  Value nearest = arith::TruncFOp::create(builder, narrow, x);
  Value size = math::AbsFOp::create(builder, x);
  Value inner = stepped(builder, nearest, -1),
        outer = stepped(builder, nearest, 1);
  // The neighbours of x, toward zero and away from it.
  Value in = choose(sizeOf(nearest), Predicate::OGT, size, inner, nearest);
  Value out = choose(sizeOf(nearest), Predicate::OLT, size, outer, nearest);
  auto bySign = [&](Value ifNegative, Value other) {
    Value zero =
        constant(builder, wide, builder.getZeroAttr(getElementTypeOrSelf(x)));
    return choose(x, Predicate::OLT, zero, ifNegative, other);
  };
  switch (mode) {
  case Mode::to_nearest_even:
    return nearest;
  case Mode::toward_zero:
    return in;
  case Mode::downward:
    return bySign(out, in);
  case Mode::upward:
    return bySign(in, out);
  case Mode::to_nearest_away: {
    Value below = arith::SubFOp::create(builder, size, sizeOf(in));
    Value above = arith::SubFOp::create(builder, sizeOf(out), size);
    return choose(below, Predicate::OEQ, above, out, nearest);
  }
  }
  llvm_unreachable("all modes are handled");
}

void upstream::expandRoundingModes(Operation *scope) {
  scope->walk([](arith::TruncFOp op) {
    if (!op.getRoundingmode())
      return;
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    op.replaceAllUsesWith(
        rounded(builder, op.getIn(), op.getType(), *op.getRoundingmode()));
    op.erase();
  });
}
