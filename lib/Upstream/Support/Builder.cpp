#include "Upstream/Support/Builder.h"
#include "upraise/Match/Linalg.h"

using namespace mlir;

namespace upraise::tosa {

SmallVector<OpFoldResult> mixed(ArrayRef<Number> numbers) {
  return llvm::map_to_vector(
      numbers, [](const Number &each) { return getAsOpFoldResult(each); });
}

Number Builder::number(int64_t value) {
  return {*this, arith::ConstantOp::create(*this, getIndexAttr(value))};
}

Numbers Builder::sizesOf(Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  return llvm::map_to_vector(llvm::seq(type.getRank()), [&](int64_t i) {
    return type.isDynamicDim(i)
               ? Number(*this, tensor::DimOp::create(*this, tensor, i))
               : number(type.getDimSize(i));
  });
}

Value Builder::zero(Type type) {
  return arith::ConstantOp::create(*this, getZeroAttr(type));
}

Value Builder::isBelow(const Number &index, const Number &size) {
  return createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ult, index, size);
}

Value Builder::both(Value a, Value b) {
  return createOrFold<arith::AndIOp>(a, b);
}

Value Builder::orZero(Value condition, Value value) {
  return createOrFold<arith::SelectOp>(condition, value, zero(value.getType()));
}

Value Builder::add(Value a, Value b) {
  return a.getType().isFloat() ? Value(arith::AddFOp::create(*this, a, b))
                               : arith::AddIOp::create(*this, a, b);
}

Value Builder::multiply(Value a, Value b) {
  return a.getType().isFloat() ? Value(arith::MulFOp::create(*this, a, b))
                               : arith::MulIOp::create(*this, a, b);
}

Value Builder::asResultOf(Operation *op, Value tensor) {
  return castTo(*this, tensor, op->getResult(0).getType());
}

Value Builder::read(Value tensor, ArrayRef<Number> at) {
  return tensor::ExtractOp::create(*this, tensor,
                                   llvm::to_vector_of<Value>(at));
}

Value Builder::empty(ArrayRef<Number> sizes, Type element) {
  return tensor::EmptyOp::create(*this, mixed(sizes), element);
}

Value Builder::filled(ArrayRef<Number> sizes, Value scalar) {
  Value init = empty(sizes, scalar.getType());
  return linalg::FillOp::create(*this, scalar, init).getResult(0);
}

Value Builder::zeros(ArrayRef<Number> sizes, Type element) {
  return filled(sizes, zero(element));
}

Value Builder::transpose(Value tensor, ArrayRef<int64_t> order) {
  Numbers sizes = sizesOf(tensor);
  Value init =
      empty(llvm::map_to_vector(order, [&](int64_t i) { return sizes[i]; }),
            getElementTypeOrSelf(tensor));
  return linalg::TransposeOp::create(*this, tensor, init, order)->getResult(0);
}

Value Builder::collapse(Value tensor, ArrayRef<ReassociationIndices> groups) {
  return tensor::CollapseShapeOp::create(*this, tensor, groups);
}

Value Builder::generic(ValueRange inputs, Value init, ArrayRef<AffineMap> maps,
                       function_ref<Value(const Numbers &, ValueRange)> body) {
  auto loops = llvm::map_to_vector(
      llvm::seq(maps.back().getNumDims()), [&](unsigned loop) {
        return maps.back().isFunctionOfDim(loop)
                   ? utils::IteratorType::parallel
                   : utils::IteratorType::reduction;
      });
  auto op = linalg::GenericOp::create(*this, init.getType(), inputs, init, maps,
                                      loops);
  InsertionGuard guard(*this);
  Block *block = createBlock(&op.getRegion());
  for (Value operand : op->getOperands())
    block->addArgument(getElementTypeOrSelf(operand), getLoc());
  Numbers at = llvm::map_to_vector(llvm::seq(loops.size()), [&](size_t i) {
    return Number(*this, linalg::IndexOp::create(*this, i));
  });
  linalg::YieldOp::create(*this, body(at, block->getArguments()));
  return op.getResult(0);
}

Value Builder::generate(ArrayRef<Number> sizes, Type element, Value source,
                        Element compute) {
  SmallVector maps(source ? 2 : 1, getMultiDimIdentityMap(sizes.size()));
  return generic(source ? ValueRange(source) : ValueRange(),
                 empty(sizes, element), maps,
                 [&](const Numbers &at, ValueRange elements) {
                   return compute(at, elements[0]);
                 });
}

Value Builder::sumOver(ArrayRef<Number> sizes, ArrayRef<Number> window,
                       Type element,
                       function_ref<Value(const Numbers &)> term) {
  AffineMap all = getMultiDimIdentityMap(sizes.size() + window.size());
  // As in a pool, this operand only gives the loops their extents.
  Value extents = empty(window, element);
  return generic(
      extents, zeros(sizes, element),
      {all.getMinorSubMap(window.size()), all.getMajorSubMap(sizes.size())},
      [&](const Numbers &at, ValueRange elements) {
        return add(elements[1], term(at));
      });
}

} // namespace upraise::tosa
