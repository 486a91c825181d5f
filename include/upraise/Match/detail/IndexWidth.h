// An index constant is stored in 64 bits, but has as many as the data layout
// around it says.

#ifndef UPRAISE_MATCH_DETAIL_INDEXWIDTH_H
#define UPRAISE_MATCH_DETAIL_INDEXWIDTH_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

#include <optional>

namespace upraise {
namespace detail {

inline unsigned indexWidthAt(mlir::Operation *op) {
  return mlir::DataLayout::closest(op).getTypeSizeInBits(
      mlir::IndexType::get(op->getContext()));
}

/// The index that `attribute` is, or is a splat of, unless it is so small that
/// every layout holds it.
inline std::optional<llvm::APInt> largeIndexIn(mlir::Attribute attribute) {
  if (auto splat =
          llvm::dyn_cast_if_present<mlir::SplatElementsAttr>(attribute);
      splat && splat.getElementType().isIndex())
    attribute = splat.getSplatValue<mlir::Attribute>();
  auto index = llvm::dyn_cast_if_present<mlir::IntegerAttr>(attribute);
  if (!index || !index.getType().isIndex() || index.getValue().isSignedIntN(8))
    return std::nullopt;
  return index.getValue();
}

/// False for an index that has more bits than those around `op`.
inline bool fitsLayoutAt(mlir::Operation *op, mlir::Attribute attribute) {
  std::optional<llvm::APInt> index = largeIndexIn(attribute);
  if (!index)
    return true;
  unsigned width = indexWidthAt(op);
  return index->isSignedIntN(width) || index->isIntN(width);
}

} // namespace detail

/// What an attribute of `op` means there: with 32 bits, the index 2^31 is
/// negative.
inline mlir::Attribute inLayoutOf(mlir::Operation *op,
                                  mlir::Attribute attribute) {
  std::optional<llvm::APInt> index = detail::largeIndexIn(attribute);
  unsigned width = index ? detail::indexWidthAt(op) : 0;
  if (!index || index->isSignedIntN(width))
    return attribute;
  llvm::APInt wrapped = index->trunc(width).sext(index->getBitWidth());
  mlir::Type type = llvm::cast<mlir::TypedAttr>(attribute).getType();
  if (auto shaped = llvm::dyn_cast<mlir::ShapedType>(type))
    return mlir::DenseElementsAttr::get(shaped, wrapped);
  return mlir::IntegerAttr::get(type, wrapped);
}

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_INDEXWIDTH_H
