#include "Graph/Layout.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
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
  return layout;
}

Layout Layout::of(Value value) {
  Operation *op = value.getDefiningOp();
  return of(op ? op->getDiscardableAttr(layoutAttrName) : Attribute(),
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
  return fields.getDictionary(context);
}

static int64_t storedSize(const Layout &layout, ArrayRef<int64_t> shape,
                          int64_t dimension) {
  return dimension == layout.panelled
             ? llvm::divideCeilSigned(shape[dimension], layout.panelWidth)
             : shape[dimension];
}

SmallVector<int64_t> Layout::strides(ArrayRef<int64_t> shape) const {
  SmallVector<int64_t> result(shape.size());
  int64_t stride = panelWidth;
  for (int64_t dimension : llvm::reverse(order)) {
    result[dimension] = stride;
    stride *= storedSize(*this, shape, dimension);
  }
  return result;
}

int64_t Layout::numElements(ArrayRef<int64_t> shape) const {
  int64_t count = panelWidth;
  for (int64_t dimension : order)
    count *= storedSize(*this, shape, dimension);
  return count;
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

bool upraise::compiler::isStorable(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !tensor.getEncoding() &&
         elementBytes(tensor.getElementType()) > 0;
}
