// The specification saturates a negation of integers. If both zero points are
// 0, the conversion lets the least integer wrap to itself.
//
// Needed with MLIR 21.1.

#include "Upstream/Mlir.h"
#include "Upstream/Support/Builder.h"

using namespace mlir;

Value upraise::upstream::buildSaturatingNegate(OpBuilder &builder, Location loc,
                                               ValueRange operands,
                                               ArrayRef<Attribute>) {
  Operation *op = &*builder.getInsertionPoint();
  tosa::Builder b(loc, builder);
  Value input = operands[0];
  Type type = getElementTypeOrSelf(input);
  APInt most = APInt::getSignedMaxValue(type.getIntOrFloatBitWidth());
  auto negate = [&](const tosa::Numbers &, Value element) -> Value {
    Value least = arith::ConstantOp::create(b, b.getIntegerAttr(type, -most));
    Value clamped = arith::MaxSIOp::create(b, element, least);
    return arith::SubIOp::create(b, b.zero(type), clamped);
  };
  return b.asResultOf(op, b.generate(b.sizesOf(input), type, input, negate));
}
