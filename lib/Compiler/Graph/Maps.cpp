#include "Graph/Maps.h"
#include "IR/Weights.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using utils::IteratorType;

Indexed Indexed::whole(Value tensor) {
  return {tensor, AffineMap::getMultiDimIdentityMap(
                      cast<ShapedType>(tensor.getType()).getRank(),
                      tensor.getContext())};
}

linalg::GenericOp MapBuilder::generic(ArrayRef<Indexed> inputs,
                                      const Indexed &output, Body body) {
  auto isTensor = [](const Indexed &x) {
    return isa<ShapedType>(x.value.getType());
  };
  SmallVector<Value> tensors;
  SmallVector<AffineMap> maps;
  for (const Indexed &input : llvm::make_filter_range(inputs, isTensor)) {
    tensors.push_back(input.value);
    maps.push_back(input.map);
  }
  maps.push_back(output.map);
  auto iterators = llvm::map_to_vector(
      llvm::seq(output.map.getNumDims()), [&](unsigned loop) {
        return output.map.isFunctionOfDim(loop) ? IteratorType::parallel
                                                : IteratorType::reduction;
      });
  auto op = linalg::GenericOp::create(
      *this, output.value.getType(), tensors, output.value, maps, iterators,
      [&](OpBuilder &, Location, ValueRange arguments) {
        OpBuilder::InsertionGuard guard(*this);
        setInsertionPointToEnd(arguments.front().getParentBlock());
        SmallVector<Value> elements;
        unsigned next = 0;
        for (const Indexed &input : inputs)
          elements.push_back(isTensor(input) ? arguments[next++] : input.value);
        elements.push_back(arguments.back());
        linalg::YieldOp::create(*this, body(elements));
      });
  setSizes(op.getResult(0), sizesOf(output.value));
  markIfWeight(op);
  return op;
}

Value MapBuilder::map(const Sizes &sizes, Type element,
                      ArrayRef<Indexed> inputs, Body body) {
  Value empty = buildEmpty(*this, getLoc(), sizes, element);
  markIfWeight(empty.getDefiningOp());
  return generic(inputs, Indexed::whole(empty),
                 [&](ValueRange all) { return body(all.drop_back()); })
      .getResult(0);
}

Indexed MapBuilder::compactMap(const Sizes &extents, Type element,
                               ArrayRef<Indexed> inputs, Body body) {
  Sizes sizes;
  SmallVector<AffineExpr> kept, loops;
  for (auto [loop, extent] : llvm::enumerate(extents)) {
    bool varies = llvm::any_of(inputs, [i = loop](const Indexed &input) {
      return input.map.isFunctionOfDim(i);
    });
    loops.push_back(varies ? getAffineDimExpr(sizes.size())
                           : getAffineConstantExpr(0));
    if (varies) {
      kept.push_back(getAffineDimExpr(loop));
      sizes.push_back(extent);
    }
  }
  AffineMap toLoops = AffineMap::get(sizes.size(), 0, loops, context);
  auto own = llvm::map_to_vector(
      inputs, [&](const Indexed &input) { return input.after(toLoops); });
  return {map(sizes, element, own, body),
          AffineMap::get(extents.size(), 0, kept, context)};
}

Value MapBuilder::zeros(const Sizes &sizes, Type element) {
  Value zero = arith::ConstantOp::create(*this, getZeroAttr(element));
  return map(sizes, element, {}, [&](ValueRange) { return zero; });
}

linalg::GenericOp MapBuilder::sum(ArrayRef<Indexed> inputs, const Indexed &init,
                                  Body term) {
  return generic(inputs, init, [&](ValueRange all) -> Value {
    Value next = term(all.drop_back());
    if (next.getType().isFloat())
      return arith::AddFOp::create(*this, all.back(), next);
    return arith::AddIOp::create(*this, all.back(), next);
  });
}

Value compiler::convert(MapBuilder &builder, Value x, bool isUnsigned,
                        Type type) {
  if (x.getType() == type)
    return x;
  if (x.getType().isFloat())
    return arith::ExtFOp::create(builder, type, x);
  if (type.isFloat())
    return isUnsigned ? Value(arith::UIToFPOp::create(builder, type, x))
                      : arith::SIToFPOp::create(builder, type, x);
  return isUnsigned ? Value(arith::ExtUIOp::create(builder, type, x))
                    : arith::ExtSIOp::create(builder, type, x);
}
