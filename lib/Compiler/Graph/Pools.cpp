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
  linalg::GenericOp pool = builder.generic(
      {{image, roles.map(roles.lhs())},
       {roles.rhs().get(), roles.map(roles.rhs())}},
      {init, roles.map(roles.init())}, [&](ValueRange x) -> Value {
        if (levels.isUnsigned)
          return arith::MaxUIOp::create(builder, x[2], x[0]);
        return arith::MaxSIOp::create(builder, x[2], x[0]);
      });
  pool->setAttr(rolesAttrName, roles.op->getAttr(rolesAttrName));
  levels.input = pool.getResult(0);
  levels.scale.map = levels.zeroPoint.map =
      AffineMap::get(sizesOf(init).size(), 0, builder.getContext());
  return levels.build(builder, getElementTypeOrSelf(operands[0]));
}
