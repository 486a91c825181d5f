#include "IR/Sizes.h"
#include "IR/Flow.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Value compiler::buildSize(OpBuilder &builder, Location loc, const Poly &size) {
  if (std::optional<int64_t> constant = size.constant())
    return arith::ConstantIndexOp::create(builder, loc, *constant);
  return SizeOp::create(builder, loc, builder.getIndexType(), size);
}

std::optional<Poly> compiler::asSize(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return *constant;
  if (auto op = cast<Value>(index).getDefiningOp<SizeOp>())
    return op.size();
  return std::nullopt;
}

std::optional<Sizes> compiler::asSizes(ArrayRef<OpFoldResult> indices) {
  Sizes sizes;
  for (OpFoldResult index : indices) {
    std::optional<Poly> size = asSize(index);
    if (!size)
      return std::nullopt;
    sizes.push_back(*size);
  }
  return sizes;
}

static ShapeAttr recordOf(Value tensor) {
  if (auto result = dyn_cast<OpResult>(tensor)) {
    if (auto group = dyn_cast<up::GroupOp>(result.getOwner()))
      return recordOf(group.getBody()->getTerminator()->getOperand(0));
    if (isFlow(result.getOwner()))
      return recordOf(firstValueOf(tensor));
    auto all = result.getOwner()->getAttrOfType<ArrayAttr>(shapeAttrName);
    unsigned number = result.getResultNumber();
    return all && number < all.size() ? dyn_cast<ShapeAttr>(all[number])
                                      : nullptr;
  }
  auto argument = cast<BlockArgument>(tensor);
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto group = dyn_cast<up::GroupOp>(owner))
    return recordOf(group.getInputs()[argument.getArgNumber()]);
  if (isFlow(owner))
    return recordOf(firstValueOf(tensor));
  auto function = dyn_cast<func::FuncOp>(owner);
  return function ? function.getArgAttrOfType<ShapeAttr>(
                        argument.getArgNumber(), shapeAttrName)
                  : nullptr;
}

bool compiler::hasSizes(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && (type.hasStaticShape() || recordOf(value));
}

Sizes compiler::sizesOf(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  if (!type.hasStaticShape())
    return recordOf(tensor).getSizes();
  return Sizes(type.getShape().begin(), type.getShape().end());
}

void compiler::setSizes(Value tensor, ArrayRef<Poly> sizes) {
  if (cast<RankedTensorType>(tensor.getType()).hasStaticShape() ||
      (isa<BlockArgument>(tensor) &&
       isFlow(tensor.getParentBlock()->getParentOp())))
    return;
  MLIRContext *context = tensor.getContext();
  Attribute record = ShapeAttr::get(context, Sizes(sizes));
  if (auto argument = dyn_cast<BlockArgument>(tensor))
    return cast<func::FuncOp>(argument.getOwner()->getParentOp())
        .setArgAttr(argument.getArgNumber(), shapeAttrName, record);
  Operation *op = tensor.getDefiningOp();
  SmallVector<Attribute> all(op->getNumResults(), UnitAttr::get(context));
  if (auto old = op->getAttrOfType<ArrayAttr>(shapeAttrName))
    llvm::copy(old.getValue().take_front(all.size()), all.begin());
  all[cast<OpResult>(tensor).getResultNumber()] = record;
  op->setAttr(shapeAttrName, ArrayAttr::get(context, all));
}

Sizes compiler::sizesOfResult(FunctionOpInterface function, unsigned number) {
  auto type = cast<RankedTensorType>(function.getResultTypes()[number]);
  if (type.hasStaticShape())
    return Sizes(type.getShape().begin(), type.getShape().end());
  return function.getResultAttrOfType<ShapeAttr>(number, shapeAttrName)
      .getSizes();
}

void compiler::setSizesOfResult(FunctionOpInterface function, unsigned number,
                                ArrayRef<Poly> sizes) {
  if (!cast<ShapedType>(function.getResultTypes()[number]).hasStaticShape())
    function.setResultAttr(number, shapeAttrName,
                           ShapeAttr::get(function.getContext(), Sizes(sizes)));
}

RankedTensorType compiler::tensorType(ArrayRef<Poly> sizes, Type element) {
  auto toDimension = [](const Poly &size) {
    return size.constant().value_or(ShapedType::kDynamic);
  };
  return RankedTensorType::get(llvm::map_to_vector(sizes, toDimension),
                               element);
}

Value compiler::buildEmpty(OpBuilder &builder, Location loc,
                           ArrayRef<Poly> sizes, Type element) {
  SmallVector<Value> dynamic;
  for (const Poly &size : sizes)
    if (!size.constant())
      dynamic.push_back(buildSize(builder, loc, size));
  Value empty = tensor::EmptyOp::create(builder, loc,
                                        tensorType(sizes, element), dynamic);
  setSizes(empty, sizes);
  return empty;
}

Sizes compiler::loopSizes(ValueRange operands, ArrayRef<AffineMap> maps) {
  Sizes extents(maps[0].getNumDims(), 1);
  llvm::SmallBitVector isStatic(extents.size());
  for (auto [operand, map] : llvm::zip(operands, maps)) {
    if (!hasSizes(operand))
      continue;
    for (auto [expr, size] : llvm::zip(map.getResults(), sizesOf(operand))) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      if (!loop || isStatic[loop.getPosition()])
        continue;
      extents[loop.getPosition()] = size;
      isStatic[loop.getPosition()] = size.constant().has_value();
    }
  }
  return extents;
}

Sizes compiler::loopSizes(linalg::LinalgOp op) {
  return loopSizes(op->getOperands(), op.getIndexingMapsArray());
}
