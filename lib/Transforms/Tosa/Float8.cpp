#include "Tosa/Float8.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace upraise::tosa {

/// The bits make an f16 with the same digits.
Value eightBitsToF32(Builder &b, Value x) {
  Type i16 = b.getI16Type(), f32 = b.getF32Type();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(b, b.getIntegerAttr(i16, value));
  };
  auto real = [&](float value) -> Value {
    return arith::ConstantOp::create(b, b.getF32FloatAttr(value));
  };
  auto asF32 = [&](Value bits) -> Value {
    Value half = arith::BitcastOp::create(b, b.getF16Type(), bits);
    return arith::ExtFOp::create(b, f32, half);
  };
  Value bits = arith::ExtSIOp::create(
      b, i16, arith::BitcastOp::create(b, b.getI8Type(), x));
  if (isa<Float8E5M2Type>(x.getType()))
    return asF32(arith::ShLIOp::create(b, bits, constant(8)));
  // One exponent bit fewer, no infinity, and NaN for all ones.
  Value half = arith::AndIOp::create(
      b, arith::ShLIOp::create(b, bits, constant(7)), constant(~0x4000));
  Value isNan = arith::CmpIOp::create(
      b, arith::CmpIPredicate::eq,
      arith::AndIOp::create(b, bits, constant(0x7f)), constant(0x7f));
  return arith::SelectOp::create(
      b, isNan, real(NAN), arith::MulFOp::create(b, asF32(half), real(256)));
}

/// Rounds to nearest, and ties to even. An overflow gives an infinity, or NaN
/// if `type` has none.
static Value f32ToEightBits(Builder &b, Value x, FloatType type) {
  using namespace arith;
  const llvm::fltSemantics &format = type.getFloatSemantics();
  int digits = int(type.getFPMantissaWidth()) - 1, dropped = 23 - digits;
  int leastExponent = APFloat::semanticsMinExponent(format);
  auto constant = [&](int64_t value) -> Value {
    return ConstantOp::create(b, b.getIntegerAttr(b.getI32Type(), value));
  };
  auto bitsOf = [&](const APFloat &value) {
    return constant(int64_t(value.bitcastToAPInt().getZExtValue()));
  };
  auto asBits = [&](Value real) -> Value {
    return BitcastOp::create(b, b.getI32Type(), real);
  };
  Value bits = asBits(x);
  Value magnitude = AndIOp::create(b, bits, constant(0x7fffffff));
  auto isBelow = [&](const APFloat &bound) -> Value {
    return CmpIOp::create(b, CmpIPredicate::ult, magnitude, bitsOf(bound));
  };

  Value isOdd = AndIOp::create(
      b, ShRUIOp::create(b, magnitude, constant(dropped)), constant(1));
  int64_t belowHalf = (1 << (dropped - 1)) - 1;
  int64_t extraBias = int64_t(126 + leastExponent) << 23;
  Value normal = ShRUIOp::create(
      b, b.add(b.add(magnitude, isOdd), constant(belowHalf - extraBias)),
      constant(dropped));
  normal = MinUIOp::create(b, normal, bitsOf(APFloat::getInf(format)));

  // The last place of this number is the least subnormal, so a sum rounds to
  // it.
  APFloat pivot(std::ldexp(1.0F, leastExponent + dropped));
  Value sum =
      b.add(BitcastOp::create(b, b.getF32Type(), magnitude),
            ConstantOp::create(b, b.getFloatAttr(b.getF32Type(), pivot)));
  Value subnormal = SubIOp::create(b, asBits(sum), bitsOf(pivot));

  Value isNan = CmpFOp::create(b, CmpFPredicate::UNO, x, x);
  Value rounded = SelectOp::create(
      b, isBelow(APFloat(std::ldexp(1.0F, leastExponent))), subnormal,
      SelectOp::create(b, isNan, bitsOf(APFloat::getNaN(format)), normal));
  Value sign =
      AndIOp::create(b, ShRUIOp::create(b, bits, constant(24)), constant(0x80));
  return BitcastOp::create(
      b, type,
      TruncIOp::create(b, b.getI8Type(), OrIOp::create(b, rounded, sign)));
}

static Value castElements(Builder &b, Value tensor, Type element) {
  auto type = cast<ShapedType>(tensor.getType());
  if (type.getElementType() == element)
    return tensor;
  return mlir::tosa::CastOp::create(b, type.clone(element), tensor);
}

static bool isFloat8(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type>(getElementTypeOrSelf(type));
}

Value buildFloat8Cast(OpBuilder &builder, Location, ValueRange,
                      ArrayRef<Attribute>) {
  auto op = opAt<mlir::tosa::CastOp>(builder);
  Builder b(op.getLoc(), builder);
  Type f32 = b.getF32Type(), wanted = getElementTypeOrSelf(op.getType());
  Value wide = op.getInput();
  Numbers sizes = b.sizesOf(wide);
  wide = isFloat8(wide.getType()) ? b.generate(sizes, f32, wide,
                                               [&](const Numbers &, Value x) {
                                                 return eightBitsToF32(b, x);
                                               })
                                  : castElements(b, wide, f32);
  Value result =
      isFloat8(wanted)
          ? b.generate(sizes, wanted, wide,
                       [&](const Numbers &, Value x) {
                         return f32ToEightBits(b, x, cast<FloatType>(wanted));
                       })
          : castElements(b, wide, wanted);
  return b.asResultOf(op, result);
}

Value buildInF32(OpBuilder &builder, Location, ValueRange,
                 ArrayRef<Attribute>) {
  Operation *op = &*builder.getInsertionPoint();
  Builder b(op->getLoc(), builder);
  Type f32 = b.getF32Type();
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value operand) -> Value {
        auto type = cast<ShapedType>(operand.getType());
        // A zero point has to stay a constant.
        if (!type.hasStaticShape() || !matchPattern(operand, m_AnyZeroFloat()))
          return castElements(b, operand, f32);
        return mlir::tosa::ConstOp::create(
            b, type.clone(f32), DenseElementsAttr::get(type.clone(f32), 0.0F));
      });
  NamedAttrList attributes(op->getAttrs());
  if (attributes.get("acc_type"))
    attributes.set("acc_type", TypeAttr::get(f32));
  auto type = cast<ShapedType>(op->getResult(0).getType());
  Type element = type.getElementType();
  OperationState state(b.getLoc(), op->getName(), operands,
                       element.isFloat() ? type.clone(f32) : type, attributes);
  return castElements(b, builder.create(state)->getResult(0), element);
}

} // namespace upraise::tosa
