// What Constant.h declares.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_CONSTANT_H
#define UPRAISE_MATCH_DETAIL_DEFINE_CONSTANT_H

#include "upraise/Match/Constant.h"

// NOLINTBEGIN(misc-definitions-in-headers): see Linkage.h.
namespace upraise {

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE bool
Literal::matchesInFull(const Folded &given) const {
  if (given.semantics)
    return (!given.isRounded || tolerance > 0) &&
           matches(given.real, *given.semantics, 1);
  if (!whole || given.width == 0)
    return false;
  return given.integer == *whole ||
         (given.width < 64 && llvm::isUIntN(given.width, *whole) &&
          given.integer == llvm::SignExtend64(*whole, given.width));
}

UPRAISE_DEFINITION bool Literal::isClose(double given,
                                         const llvm::fltSemantics &semantics,
                                         unsigned roundings) const {
  if (std::isnan(value))
    return std::isnan(given);
  double rounded = whole ? value : detail::nearestIn(semantics, value);
  if (given == rounded)
    return std::signbit(given) == std::signbit(value);
  double rounding =
      &semantics == &llvm::APFloat::IEEEsingle()
          ? 0x1p-24
          : std::ldexp(1.0, -int(llvm::APFloat::semanticsPrecision(semantics)));
  return tolerance > 0 && std::isfinite(value) &&
         std::abs(given - value) <=
             (tolerance + roundings * rounding) * std::abs(value);
}

UPRAISE_DEFINITION std::optional<Constant>
Literal::asFloat(const llvm::fltSemantics &semantics) const {
  if (!detail::canRound(llvm::APFloat(value), semantics))
    return std::nullopt;
  // Without infinities, an overflow would give a NaN or the largest number.
  if (!llvm::APFloat::semanticsHasInf(semantics) &&
      std::abs(value) > detail::toDouble(llvm::APFloat::getLargest(semantics)))
    return std::nullopt;
  return detail::roundTo(value, semantics);
}

UPRAISE_DEFINITION std::optional<Constant>
Literal::asInteger(unsigned width) const {
  if (!whole || !(llvm::isIntN(width, *whole) || llvm::isUIntN(width, *whole)))
    return std::nullopt;
  return llvm::APInt(width, *whole, /*isSigned=*/true,
                     /*implicitTrunc=*/true);
}

UPRAISE_DEFINITION std::optional<Constant> limitAs(Limit limit, mlir::Type of,
                                                   mlir::Type type) {
  if (!of.isInteger() || of.getIntOrFloatBitWidth() == 0)
    return std::nullopt;
  unsigned width = of.getIntOrFloatBitWidth();
  bool isSigned = limit != Limit::UnsignedMax;
  llvm::APInt value = !isSigned ? llvm::APInt::getMaxValue(width)
                      : limit == Limit::SignedMin
                          ? llvm::APInt::getSignedMinValue(width)
                          : llvm::APInt::getSignedMaxValue(width);
  if (auto real = llvm::dyn_cast<mlir::FloatType>(type)) {
    llvm::APFloat result(real.getFloatSemantics());
    if (!detail::canRound(llvm::APFloat(0.0), result.getSemantics()) ||
        result.convertFromAPInt(value, isSigned,
                                llvm::APFloat::rmNearestTiesToEven) !=
            llvm::APFloat::opOK)
      return std::nullopt;
    return result;
  }
  if (!type.isInteger() || type.getIntOrFloatBitWidth() < width)
    return std::nullopt;
  unsigned wide = type.getIntOrFloatBitWidth();
  return isSigned ? value.sext(wide) : value.zext(wide);
}

} // namespace upraise
// NOLINTEND(misc-definitions-in-headers)

#endif // UPRAISE_MATCH_DETAIL_DEFINE_CONSTANT_H
