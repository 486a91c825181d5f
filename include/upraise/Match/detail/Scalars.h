// Integers and floats of any width, as the constants of the IR hold them.

#ifndef UPRAISE_MATCH_DETAIL_SCALARS_H
#define UPRAISE_MATCH_DETAIL_SCALARS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

#include <cmath>
#include <optional>
#include <variant>

namespace upraise {

using Constant = std::variant<llvm::APInt, llvm::APFloat>;

namespace detail {

constexpr llvm::RoundingMode toNearest = llvm::APFloat::rmNearestTiesToEven;

/// False for the few small formats in which `value` rounds to nothing.
inline bool canRound(const llvm::APFloat &value,
                     const llvm::fltSemantics &semantics) {
  return llvm::APFloat::semanticsHasZero(semantics) &&
         (value.isFinite() || llvm::APFloat::semanticsHasNaN(semantics));
}

inline llvm::APFloat roundTo(llvm::APFloat value,
                             const llvm::fltSemantics &semantics) {
  bool losesInfo = false;
  value.convert(semantics, toNearest, &losesInfo);
  return value;
}

inline llvm::APFloat roundTo(double value,
                             const llvm::fltSemantics &semantics) {
  return roundTo(llvm::APFloat(value), semantics);
}

inline double toDouble(const llvm::APFloat &value) {
  if (&value.getSemantics() == &llvm::APFloat::IEEEsingle())
    if (float native = value.convertToFloat(); std::isnormal(native))
      return native;
  return roundTo(value, llvm::APFloat::IEEEdouble()).convertToDouble();
}

/// False for most numbers of f80 and f128.
inline bool isDouble(const llvm::APFloat &value) {
  return llvm::APFloat::semanticsSizeInBits(value.getSemantics()) <= 64 ||
         value.isNaN() ||
         roundTo(toDouble(value), value.getSemantics()).bitwiseIsEqual(value);
}

/// `value`, rounded to `semantics`, or NaN. APFloat takes hundreds of
/// instructions.
inline double nearestIn(const llvm::fltSemantics &semantics, double value) {
  if (&semantics == &llvm::APFloat::IEEEsingle() && std::abs(value) > 1e-37 &&
      std::abs(value) < 1e38)
    return float(value);
  return canRound(llvm::APFloat(value), semantics)
             ? toDouble(roundTo(value, semantics))
             : NAN;
}

/// Null if `type` is no float.
inline const llvm::fltSemantics *semanticsOf(mlir::Type type) {
  if (llvm::isa<mlir::Float32Type>(type))
    return &llvm::APFloat::IEEEsingle();
  auto real = llvm::dyn_cast<mlir::FloatType>(type);
  return real ? &real.getFloatSemantics() : nullptr;
}

inline unsigned widthOf(mlir::Type type) {
  return type.isIndex() ? mlir::IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

inline bool haveSameBits(const Constant &a, const Constant &b) {
  const auto *x = std::get_if<llvm::APFloat>(&a);
  const auto *y = std::get_if<llvm::APFloat>(&b);
  if (x || y)
    return x && y && x->bitwiseIsEqual(*y);
  return llvm::APInt::isSameValue(std::get<llvm::APInt>(a),
                                  std::get<llvm::APInt>(b));
}

inline mlir::TypedAttr toAttribute(const Constant &constant, mlir::Type type) {
  if (const auto *real = std::get_if<llvm::APFloat>(&constant))
    return mlir::FloatAttr::get(type, *real);
  return mlir::IntegerAttr::get(type, std::get<llvm::APInt>(constant));
}

inline std::optional<Constant> readConstant(mlir::Attribute attribute) {
  if (!attribute)
    return std::nullopt;
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(attribute))
    return real.getValue();
  if (auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute))
    return integer.getValue();
  auto splat = llvm::dyn_cast<mlir::SplatElementsAttr>(attribute);
  if (splat && splat.getElementType().isFloat())
    return splat.getSplatValue<llvm::APFloat>();
  if (splat && splat.getElementType().isIntOrIndex())
    return splat.getSplatValue<llvm::APInt>();
  return std::nullopt;
}

} // namespace detail

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_SCALARS_H
