#include "Graph/Widen.h"
#include "IR/Anchor.h"
#include "IR/Weights.h"
#include "upraise/Match/Traits.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Widening Widening::of(Value result) {
  auto op = result.getDefiningOp<WidenOp>();
  return {op.getInput(),
          {op.getZeroPoint(), mapAt(op.getMaps(), 0)},
          {op.getScale(), mapAt(op.getMaps(), 1)},
          op.getIsUnsigned(),
          int64_t(op.getBits())};
}

static Widening plain(Value input, bool isUnsigned) {
  return {input,
          {},
          {},
          isUnsigned,
          getElementTypeOrSelf(input).getIntOrFloatBitWidth()};
}

static AffineMap toScalar(Value tensor) {
  return AffineMap::get(sizesOf(tensor).size(), 0, tensor.getContext());
}

Value Widening::build(MapBuilder &builder, Type element) const {
  auto mapOf = [&](const Indexed &x) { return x ? x.map : toScalar(input); };
  Value result = WidenOp::create(
      builder, cast<ShapedType>(input.getType()).clone(element), input,
      zeroPoint.value, scale.value, isUnsigned, bits,
      builder.getAffineMapArrayAttr({mapOf(zeroPoint), mapOf(scale)}));
  setSizes(result, sizesOf(input));
  return result;
}

Widening Widening::simplified(MapBuilder &builder) const {
  if (!zeroPoint || !getElementTypeOrSelf(input).isInteger(8))
    return *this;
  APFloat real(0.0);
  APInt whole;
  double number = 0;
  if (matchPattern(zeroPoint.value, m_ConstantFloat(&real)))
    number = real.convertToDouble();
  else if (matchPattern(zeroPoint.value, m_ConstantInt(&whole)))
    number = whole.roundToDouble(!isUnsigned || whole.getBitWidth() > 8);
  else
    return *this;
  double lowest = isUnsigned ? 0 : -128;
  if (!(number >= lowest && number < lowest + 256) ||
      number != std::floor(number))
    return *this;
  Widening result = *this;
  result.zeroPoint = {number == 0 ? Value()
                                  : arith::ConstantIntOp::create(
                                        builder, int8_t(int64_t(number)), 8),
                      toScalar(input)};
  return result;
}

/// Whether each dimension is a loop, or a part of one that neighbours share.
static bool isPlain(AffineMap map) {
  llvm::SmallDenseSet<AffineExpr> loops;
  return llvm::all_of(map.getResults(), [&](AffineExpr index) {
    if (index.getKind() == AffineExprKind::FloorDiv)
      index = cast<AffineBinaryOpExpr>(index).getLHS();
    return isa<AffineConstantExpr>(index) ||
           (isa<AffineDimExpr>(index) && loops.insert(index).second);
  });
}

void compiler::expandWidening(WidenOp op) {
  OpBuilder outer(op);
  MapBuilder builder(outer, op.getLoc());
  Widening widening = Widening::of(op);
  Sizes sizes = sizesOf(op);
  Type element = getElementTypeOrSelf(op.getType());
  SmallVector<Indexed> inputs{Indexed::whole(widening.input)};
  // A kernel can put only plain ones into panels.
  for (const Indexed &x : {widening.zeroPoint, widening.scale})
    if (x)
      inputs.push_back(
          isPlain(x.map)
              ? x
              : builder.compactMap(sizes, getElementTypeOrSelf(x.value), x,
                                   [](ValueRange own) { return own[0]; }));
  auto body = [&](ValueRange elements) -> Value {
    Value x = elements[0], zero = widening.zeroPoint ? elements[1] : Value();
    bool isUnsigned = widening.isUnsigned;
    if (widening.bits == 4) {
      Value four = arith::ConstantIntOp::create(builder, 4, 8);
      x = arith::ShLIOp::create(builder, x, four);
      x = isUnsigned ? Value(arith::ShRUIOp::create(builder, x, four))
                     : arith::ShRSIOp::create(builder, x, four);
    }
    if (widening.scale)
      return up::DequantizeOp::create(
          builder, element,
          isUnsigned ? up::Signedness::Unsigned : up::Signedness::Signed, x,
          elements.back(), zero, up::Packing::None, nullptr, nullptr);
    Value wide = convert(builder, x, isUnsigned, element);
    return zero
               ? arith::SubIOp::create(
                     builder, wide, convert(builder, zero, isUnsigned, element))
               : wide;
  };
  Value result = builder.map(sizes, element, inputs, body);
  result.getDefiningOp()->setAttr(
      encodingAttrName,
      EncodingAttr::get(op.getContext(), widening.bits, widening.isUnsigned,
                        bool(widening.zeroPoint), bool(widening.scale)));
  op.replaceAllUsesWith(result);
  op.erase();
}

Value compiler::buildExtension(OpBuilder &outer, Location loc,
                               ValueRange operands,
                               ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  Operation &cast = builder.root->getRegion(0).front().front();
  return plain(operands[0], isa<arith::ExtUIOp, arith::UIToFPOp>(cast))
      .build(builder, getElementTypeOrSelf(builder.root->getResult(0)));
}

/// A byte for each element of the result of `op`, with its number in the low
/// half.
static Value unpack(MapBuilder &builder, up::DequantizeOp op,
                    const Indexed &bytes) {
  using up::Packing;
  int64_t axis = op.getAxes()->front(),
          half = sizesOf(op)[axis].constantTerm() / 2;
  Packing packing = op.getPacking();
  auto number = [&](int64_t x) {
    return arith::ConstantIndexOp::create(builder, x);
  };
  return builder.map(
      sizesOf(op), builder.getI8Type(), bytes, [&](ValueRange x) {
        Value index = linalg::IndexOp::create(builder, axis);
        Value which =
            packing == Packing::LowPairs || packing == Packing::HighPairs
                ? Value(arith::RemUIOp::create(builder, index, number(2)))
                : arith::DivUIOp::create(builder, index, number(half));
        bool isLowFirst =
            packing == Packing::LowPairs || packing == Packing::LowHalves;
        Value isLow = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                            which, number(isLowFirst ? 0 : 1));
        Value high = arith::ShRUIOp::create(
            builder, x[0], arith::ConstantIntOp::create(builder, 4, 8));
        return arith::SelectOp::create(builder, isLow, x[0], high);
      });
}

Value compiler::buildDequantization(OpBuilder &outer, Location loc,
                                    ValueRange operands,
                                    ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  auto op = cast<up::DequantizeOp>(builder.root);
  auto operand = [&](unsigned number) -> Indexed {
    if (number >= op->getNumOperands())
      return {};
    Value value = op->getOperand(number);
    if (ArrayAttr maps = operandMapsOf(op))
      return {value, mapAt(maps, number)};
    return hasSizes(value) ? Indexed::whole(value)
                           : Indexed{value, toScalar(op)};
  };
  Indexed input = operand(0);
  Widening widening =
      plain(input.value, op.getFrom() == up::Signedness::Unsigned);
  widening.scale = operand(1);
  widening.zeroPoint = operand(2);
  if (op.getPacking() != up::Packing::None) {
    widening.input = unpack(builder, op, input);
    widening.bits = 4;
  } else if (!input.map.isIdentity() || !hasSizes(input.value)) {
    widening.input = builder.map(sizesOf(op), getElementTypeOrSelf(input.value),
                                 input, [](ValueRange x) { return x[0]; });
  }
  return widening.simplified(builder).build(builder,
                                            getElementTypeOrSelf(op.getType()));
}

Value compiler::buildFromNibbles(OpBuilder &outer, Location loc,
                                 ValueRange operands,
                                 ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  Value root = builder.root->getResult(0);
  Widening widening = Widening::of(root);
  widening.input = operands[0];
  widening.bits = 4;
  return widening.build(builder, getElementTypeOrSelf(root));
}

/// From an element of the result of `move` to that of its source. Null if that
/// takes a dynamic size.
static AffineMap sourceIndexing(Operation *move) {
  MLIRContext *context = move->getContext();
  Sizes from = sizesOf(move->getOperand(0)), to = sizesOf(move->getResult(0));
  if (auto generic = dyn_cast<linalg::GenericOp>(move))
    return generic.getIndexingMapsArray().front().compose(
        inverseAndBroadcastProjectedPermutation(
            generic.getIndexingMapsArray().back()));
  if (isa<tensor::CastOp>(move))
    return AffineMap::getMultiDimIdentityMap(to.size(), context);
  SmallVector<AffineExpr> indices(from.size(),
                                  getAffineConstantExpr(0, context));
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(move)) {
    unsigned next = 0;
    for (auto [i, index] : llvm::enumerate(indices)) {
      if (slice.isDynamicOffset(i) || slice.isDynamicStride(i))
        return {};
      if (!slice.getDroppedDims()[i])
        index = getAffineDimExpr(next++, context) * slice.getStaticStride(i);
      index = index + slice.getStaticOffset(i);
    }
    return AffineMap::get(to.size(), 0, indices, context);
  }
  auto expand = dyn_cast<tensor::ExpandShapeOp>(move);
  auto groups =
      expand ? expand.getReassociationIndices()
             : cast<tensor::CollapseShapeOp>(move).getReassociationIndices();
  for (auto [whole, parts] : llvm::enumerate(groups)) {
    ArrayRef<Poly> sizes =
        ArrayRef(expand ? to : from).slice(parts[0], parts.size());
    for (auto [i, part] : llvm::enumerate(parts)) {
      if (sizes[i] == 1)
        continue;
      std::optional<int64_t> stride =
          product(sizes.drop_front(i + 1)).constant();
      if (!stride || *stride == 0)
        return {};
      if (expand) {
        indices[whole] =
            indices[whole] + getAffineDimExpr(part, context) * *stride;
        continue;
      }
      indices[part] = getAffineDimExpr(whole, context).floorDiv(*stride);
      if (product(sizes.take_front(i)) != 1)
        indices[part] = indices[part] % *sizes[i].constant();
    }
  }
  return AffineMap::get(to.size(), 0, indices, context);
}

static bool isUniform(const Widening &widening) {
  return widening.zeroPoint.map.isConstant() && widening.scale.map.isConstant();
}

bool compiler::canFollow(SsaView &, const Term &widen, const Term &move) {
  return move.op->getOperand(0) == widen.value && hasSizes(move.value) &&
         (isUniform(Widening::of(widen.value)) || sourceIndexing(move.op));
}

bool compiler::widensToZero(SsaView &, const Term &widen) {
  auto [input, zeroPoint, scale, isUnsigned, bits] = Widening::of(widen.value);
  APFloat factor(1.0);
  return bits != 4 &&
         (!zeroPoint ||
          (zeroPoint.value.getType() == getElementTypeOrSelf(input) &&
           matchPattern(zeroPoint.value, m_Constant()))) &&
         (!scale || (matchPattern(scale.value, m_ConstantFloat(&factor)) &&
                     factor.isFinite() && !factor.isNegative()));
}

Value compiler::buildWidenedLast(OpBuilder &outer, Location loc,
                                 ValueRange operands,
                                 ArrayRef<Attribute> attributes) {
  MapBuilder builder(outer, loc);
  Operation *move = builder.root;
  Value root = move->getResult(0);
  Widening widening = Widening::of(operands[0]);
  Type narrow = getElementTypeOrSelf(widening.input);
  Type type = cast<ShapedType>(root.getType()).clone(narrow);
  AffineMap toSource =
      isUniform(widening)
          ? AffineMap::get(sizesOf(root).size(), 0,
                           SmallVector(sizesOf(widening.input).size(),
                                       builder.getAffineConstantExpr(0)),
                           builder.getContext())
          : sourceIndexing(move);
  if (auto pad = dyn_cast<tensor::PadOp>(move)) {
    Value fill =
        widening.zeroPoint
            ? widening.zeroPoint.value
            : arith::ConstantOp::create(builder, builder.getZeroAttr(narrow));
    widening.input = tensor::PadOp::create(builder, type, widening.input,
                                           pad.getMixedLowPad(),
                                           pad.getMixedHighPad(), fill);
  } else if (isa<linalg::GenericOp>(move)) {
    widening.input = builder.map(sizesOf(root), narrow,
                                 Indexed{widening.input, sourceIndexing(move)},
                                 [](ValueRange x) { return x[0]; });
  } else {
    SmallVector<Value> inputs = move->getOperands();
    inputs[0] = widening.input;
    widening.input = clone(builder, move, type, inputs)->getResult(0);
  }
  setSizes(widening.input, sizesOf(root));
  widening.zeroPoint = widening.zeroPoint.after(toSource);
  widening.scale = widening.scale.after(toSource);
  builder.setLoc(operands[0].getLoc());
  return widening.build(builder, getElementTypeOrSelf(root));
}
