// What an op of any dialect can tell the matcher about itself.
// upraise/Traits.td says what each trait promises.

#ifndef UPRAISE_MATCH_TRAITS_H
#define UPRAISE_MATCH_TRAITS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpDefinition.h"

namespace upraise {

namespace traits {

template <typename Op>
struct Named : mlir::OpTrait::TraitBase<Op, Named> {};
template <typename Op>
struct Costly : mlir::OpTrait::TraitBase<Op, Costly> {};
template <typename Op>
struct OptionalMaps : mlir::OpTrait::TraitBase<Op, OptionalMaps> {};
template <typename Op>
struct Grouping : mlir::OpTrait::TraitBase<Op, Grouping> {};

} // namespace traits

constexpr llvm::StringLiteral axesName = "axes",
                              operandMapsName = "operand_maps";

inline bool isNamedOp(mlir::Operation *op) {
  return op->getNumRegions() == 0 && op->hasTrait<traits::Named>();
}

inline bool isGroup(mlir::Operation *op) {
  return op->hasTrait<traits::Grouping>();
}

/// Null unless `op` is a named op with operand maps.
inline mlir::ArrayAttr operandMapsOf(mlir::Operation *op) {
  return isNamedOp(op) ? op->getAttrOfType<mlir::ArrayAttr>(operandMapsName)
                       : nullptr;
}

inline mlir::AffineMap mapAt(mlir::ArrayAttr maps, unsigned index) {
  return llvm::cast<mlir::AffineMapAttr>(maps[index]).getValue();
}

/// An operand of an op with operand maps, and its dimension along `loop`.
inline std::optional<std::pair<mlir::Value, unsigned>>
dimensionAlong(mlir::Operation *op, unsigned loop) {
  mlir::ArrayAttr maps = operandMapsOf(op);
  for (auto [index, operand] : llvm::enumerate(op->getOperands()))
    if (std::optional<unsigned> dimension =
            mapAt(maps, index)
                .getResultPosition(getAffineDimExpr(loop, op->getContext())))
      return std::pair(operand, *dimension);
  return std::nullopt;
}

inline bool isElementwise(mlir::Operation *op) {
  return op->hasTrait<mlir::OpTrait::Elementwise>() ||
         (op->getNumRegions() == 0 && op->hasTrait<traits::OptionalMaps>() &&
          !operandMapsOf(op));
}

} // namespace upraise

#endif // UPRAISE_MATCH_TRAITS_H
