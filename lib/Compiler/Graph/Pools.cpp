#include "Graph/Pools.h"
#include "Graph/Widen.h"
#include "IR/Anchor.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::poolsLevelsOf(SsaView &, const Term &pool, const Term &widen) {
  Reduction roles = *Reduction::of(pool.op);
  Widening levels = Widening::of(widen.value);
  APFloat scale(1.0);
  if (levels.bits != 8 || !levels.scale ||
      !matchPattern(levels.scale.value, m_ConstantFloat(&scale)) ||
      !scale.isFiniteNonZero() || scale.isNegative() ||
      (levels.zeroPoint &&
       levels.zeroPoint.value.getType() != getElementTypeOrSelf(levels.input)))
    return false;
  auto pad = roles.lhs().get().getDefiningOp<tensor::PadOp>();
  if (!pad)
    return true;
  // A window that is longer than the padding reaches an image that is there.
  SmallVector<int64_t> reach(pad.getType().getRank(), 1);
  for (const Reduction::Slide &slide : roles.slides())
    if (slide.dilation == 1)
      reach[slide.dimension] = roles.extents[slide.sum].constant().value_or(1);
  return llvm::all_of(llvm::zip(pad.getStaticLow(), pad.getStaticHigh(), reach,
                                sizesOf(widen.value)),
                      [](auto axis) {
                        auto [low, high, window, size] = axis;
                        return (low == 0 && high == 0) ||
                               (low >= 0 && high >= 0 &&
                                std::max(low, high) < window &&
                                size.constant() > 0);
                      });
}

/// The maxima in the windows of `roles`.
static Value poolIntegers(MapBuilder &builder, const Reduction &roles,
                          Value image, Value init, bool isUnsigned) {
  linalg::GenericOp pool = builder.generic(
      {{image, roles.map(roles.lhs())},
       {roles.rhs().get(), roles.map(roles.rhs())}},
      {init, roles.map(roles.init())}, [&](ValueRange x) -> Value {
        if (isUnsigned)
          return arith::MaxUIOp::create(builder, x[2], x[0]);
        return arith::MaxSIOp::create(builder, x[2], x[0]);
      });
  pool->setAttr(rolesAttrName, roles.op->getAttr(rolesAttrName));
  return pool.getResult(0);
}

Value compiler::buildPooledLevels(OpBuilder &outer, Location loc,
                                  ValueRange operands, ArrayRef<Attribute>) {
  MapBuilder builder(outer, loc);
  Reduction roles = *Reduction::of(builder.root);
  Widening levels = Widening::of(operands[0]);
  Type byte = builder.getI8Type();
  Value lowest =
      arith::ConstantIntOp::create(builder, levels.isUnsigned ? 0 : -128, 8);
  Value image = levels.input;
  if (auto pad = roles.lhs().get().getDefiningOp<tensor::PadOp>()) {
    image = tensor::PadOp::create(builder, pad.getType().clone(byte), image,
                                  pad.getMixedLowPad(), pad.getMixedHighPad(),
                                  lowest);
    setSizes(image, sizesOf(pad));
  }
  Value init = builder.map(sizesOf(roles.init().get()), byte, {},
                           [&](ValueRange) { return lowest; });
  levels.input = poolIntegers(builder, roles, image, init, levels.isUnsigned);
  levels.scale.map = levels.zeroPoint.map =
      AffineMap::get(sizesOf(init).size(), 0, builder.getContext());
  return levels.build(builder, getElementTypeOrSelf(operands[0]));
}

Value compiler::buildPooledKeys(OpBuilder &outer, Location loc, ValueRange,
                                ArrayRef<Attribute>) {
  MapBuilder builder(outer, loc);
  Reduction roles = *Reduction::of(builder.root);
  Type real = getElementTypeOrSelf(roles.init().get());
  unsigned width = real.getIntOrFloatBitWidth();
  Type integer = builder.getIntegerType(width);
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, value, width);
  };
  // Negative floats count down. This is its own inverse.
  auto flipped = [&](Value bits) -> Value {
    Value sign = arith::ShRSIOp::create(builder, bits, number(width - 1));
    return arith::XOrIOp::create(
        builder, bits, arith::ShRUIOp::create(builder, sign, number(1)));
  };
  Value reals = roles.lhs().get();
  Value image = builder.map(
      sizesOf(reals), integer, Indexed::whole(reals), [&](ValueRange x) {
        Value isNan = arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO,
                                            x[0], x[0]);
        Value top = number(llvm::maxIntN(width));
        return arith::SelectOp::create(
            builder, isNan, top,
            flipped(arith::BitcastOp::create(builder, integer, x[0])));
      });
  APInt lowest =
      APFloat::getInf(cast<FloatType>(real).getFloatSemantics(), true)
          .bitcastToAPInt();
  Value start = number(lowest.getSExtValue() ^ llvm::maxIntN(width));
  Value init = builder.map(sizesOf(roles.init().get()), integer, {},
                           [&](ValueRange) { return start; });
  Value keys = poolIntegers(builder, roles, image, init, /*isUnsigned=*/false);
  return builder.map(
      sizesOf(keys), real, Indexed::whole(keys), [&](ValueRange x) {
        return arith::BitcastOp::create(builder, real, flipped(x[0]));
      });
}
