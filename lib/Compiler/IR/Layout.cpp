#include "IR/Layout.h"
#include "IR/Cpu.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Layout Layout::rowMajor(int64_t rank) {
  return {llvm::to_vector(llvm::seq(rank))};
}

LogicalResult LayoutAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 DenseI64ArrayAttr order, int64_t panelled,
                                 int64_t panelWidth, int64_t grouped,
                                 int64_t groupSize, int64_t ownBytes) {
  auto isDimension = [&](int64_t i) {
    return llvm::is_contained(order.asArrayRef(), i);
  };
  if (!llvm::all_of(llvm::seq<int64_t>(order.size()), isDimension))
    return emitError() << "the order must name each dimension once";
  if (panelWidth < 1 || ownBytes < 0 ||
      !llvm::is_contained({1, 2, 4, 8}, groupSize) ||
      (panelWidth > 1 && !isDimension(panelled)) ||
      (groupSize > 1 && !isDimension(grouped)))
    return emitError() << "panels must have a width, and a word 2, 4 or 8 "
                          "elements, along one of the dimensions";
  return success();
}

LogicalResult compiler::verifyLayout(Operation *op, Attribute attribute,
                                     Type type) {
  auto layout = dyn_cast<LayoutAttr>(attribute);
  auto tensor = dyn_cast_if_present<RankedTensorType>(type);
  if (layout && tensor && layout.getOrder().size() == tensor.getRank())
    return success();
  return op->emitError("'")
         << layoutAttrName << "' is a #cpu.layout with the rank of its tensor";
}

Layout Layout::of(Attribute attribute, Type type) {
  auto own = dyn_cast_if_present<LayoutAttr>(attribute);
  if (!own)
    return rowMajor(cast<ShapedType>(type).getRank());
  return {llvm::to_vector(own.getOrder().asArrayRef()),
          own.getPanelled(),
          own.getPanelWidth(),
          own.getGrouped(),
          own.getGroupSize(),
          own.getOwnBytes()};
}

Layout Layout::of(Value value) {
  if (Operation *op = value.getDefiningOp())
    return of(op->getDiscardableAttr(layoutAttrName), value.getType());
  unsigned position = cast<BlockArgument>(value).getArgNumber();
  Operation *owner = value.getParentBlock()->getParentOp();
  if (auto group = dyn_cast<up::GroupOp>(owner))
    return of(group.getInputs()[position]);
  auto function = dyn_cast<func::FuncOp>(owner);
  return of(function ? function.getArgAttr(position, layoutAttrName) : nullptr,
            value.getType());
}

Attribute Layout::toAttribute(MLIRContext *context) const {
  if (isRowMajor())
    return {};
  return LayoutAttr::get(context, DenseI64ArrayAttr::get(context, order),
                         panelled, panelWidth, grouped, groupSize, ownBytes);
}

Sizes Layout::inWords(ArrayRef<Poly> sizes) const {
  Sizes words(sizes);
  if (hasWords() && sizes[grouped].constant())
    words[grouped] =
        llvm::divideCeilSigned(*sizes[grouped].constant(), groupSize);
  return words;
}

/// The strides, and then the number of elements.
static Sizes spans(const Layout &layout, ArrayRef<Poly> sizes) {
  Sizes result(sizes.size());
  // A dynamic number of panels is no polynomial, but the room for them is.
  Poly stride = layout.panelWidth, unpanelled = 1;
  for (int64_t dimension : llvm::reverse(layout.order)) {
    result[dimension] = stride;
    const Poly &size = sizes[dimension];
    if (!layout.hasPanels() || dimension != layout.panelled)
      stride *= size;
    else if (size.constant())
      stride = unpanelled * size.roundedUp(layout.panelWidth);
    else
      stride = unpanelled * (size + layout.panelWidth);
    unpanelled *= size;
  }
  result.push_back(stride);
  return result;
}

Sizes Layout::strides(ArrayRef<Poly> sizes) const {
  Sizes result = spans(*this, inWords(sizes));
  result.pop_back();
  return result;
}

Poly Layout::numElements(ArrayRef<Poly> sizes) const {
  return spans(*this, inWords(sizes)).back();
}

Poly Layout::bytes(ArrayRef<Poly> sizes, Type element) const {
  if (ownBytes)
    return ownBytes;
  return numElements(sizes) * (hasWords() ? 4 : elementBytes(element));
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
