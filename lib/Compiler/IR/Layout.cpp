#include "IR/Layout.h"

#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Layout Layout::rowMajor(int64_t rank) {
  return {llvm::to_vector(llvm::seq(rank))};
}

Layout Layout::of(Attribute attribute, Type type) {
  auto fields = dyn_cast_if_present<DictionaryAttr>(attribute);
  if (!fields)
    return rowMajor(cast<ShapedType>(type).getRank());
  Layout layout{
      llvm::to_vector(fields.getAs<DenseI64ArrayAttr>("order").asArrayRef())};
  if (auto panels = fields.getAs<DenseI64ArrayAttr>("panels")) {
    layout.panelled = panels[0];
    layout.panelWidth = panels[1];
  }
  if (auto side = fields.getAs<IntegerAttr>("winograd"))
    layout.winograd = side.getInt();
  return layout;
}

Layout Layout::of(Value value) {
  if (Operation *op = value.getDefiningOp())
    return of(op->getDiscardableAttr(layoutAttrName), value.getType());
  unsigned position = cast<BlockArgument>(value).getArgNumber();
  Operation *owner = value.getParentBlock()->getParentOp();
  if (auto group = dyn_cast<up::GroupOp>(owner))
    return of(group.getInputs()[position]);
  return of(cast<func::FuncOp>(owner).getArgAttr(position, layoutAttrName),
            value.getType());
}

Attribute Layout::toAttribute(MLIRContext *context) const {
  if (isRowMajor())
    return {};
  Builder builder(context);
  NamedAttrList fields;
  fields.append("order", builder.getDenseI64ArrayAttr(order));
  if (hasPanels())
    fields.append("panels",
                  builder.getDenseI64ArrayAttr({panelled, panelWidth}));
  if (winograd)
    fields.append("winograd", builder.getI64IntegerAttr(winograd));
  return fields.getDictionary(context);
}

/// The strides, and then the number of elements.
static Sizes spans(const Layout &layout, ArrayRef<Poly> sizes) {
  Sizes result(sizes.size());
  // A dynamic number of panels is no polynomial, but the room for them is.
  Poly stride = layout.panelWidth, unpanelled = 1;
  for (auto [depth, dimension] : llvm::enumerate(llvm::reverse(layout.order))) {
    result[dimension] = stride;
    Poly size = sizes[dimension];
    if (layout.winograd && (depth == 1 || depth == 2))
      size = depth == 1 ? layout.winogradPoints() + 9 : 1;
    if (!layout.hasPanels() || dimension != layout.panelled)
      stride *= size;
    else if (size.constant())
      stride = unpanelled * size.roundedUp(layout.panelWidth);
    else
      stride = unpanelled * (size + layout.panelWidth);
    unpanelled *= size;
  }
  result.push_back(stride + (layout.winograd != 0));
  return result;
}

Sizes Layout::strides(ArrayRef<Poly> sizes) const {
  Sizes result = spans(*this, sizes);
  result.pop_back();
  return result;
}

Poly Layout::numElements(ArrayRef<Poly> sizes) const {
  return spans(*this, sizes).back();
}

int64_t upraise::compiler::elementBytes(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Type part = complex.getElementType();
    return part.isF32() ? 8 : part.isF64() ? 16 : 0;
  }
  if (type.isIndex())
    return 8;
  if (!isa<IntegerType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
          type))
    return 0;
  unsigned bits = type.getIntOrFloatBitWidth();
  return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, bits) ? (bits + 7) / 8 : 0;
}

bool upraise::compiler::isStorable(Value value) {
  auto tensor = dyn_cast<RankedTensorType>(value.getType());
  return hasSizes(value) && !tensor.getEncoding() &&
         elementBytes(tensor.getElementType()) > 0;
}
