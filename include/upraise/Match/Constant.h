// Constants in the IR, and the literals that rules compare them with.

#ifndef UPRAISE_MATCH_CONSTANT_H
#define UPRAISE_MATCH_CONSTANT_H

#include "upraise/Match/detail/Fold.h"

#include <cmath>
#include <limits>

namespace upraise {

/// A number in a rule.
class Literal {
public:
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();

  /// Stands for an integer or a float of exactly this value. 0 is +0.
  static Literal integer(int64_t value) { return {double(value), 0, value}; }
  /// Stands for what `value` rounds to in a float type.
  static Literal real(double value, double tolerance = 0) {
    return {value, tolerance, std::nullopt};
  }

  bool matches(const Constant &constant) const {
    if (const auto *real = std::get_if<llvm::APFloat>(&constant))
      return matches(detail::toDouble(*real), real->getSemantics(), 1);
    std::optional<Constant> own =
        asInteger(std::get<llvm::APInt>(constant).getBitWidth());
    return own &&
           std::get<llvm::APInt>(*own) == std::get<llvm::APInt>(constant);
  }

  /// Whether `given`, made of `roundings` constants of `semantics`, fits.
  bool matches(double given, const llvm::fltSemantics &semantics,
               unsigned roundings) const {
    if (std::isnan(value))
      return std::isnan(given);
    double rounded =
        whole ? value : detail::toDouble(detail::roundTo(value, semantics));
    if (given == value || given == rounded)
      return std::signbit(given) == std::signbit(value);
    double rounding =
        std::ldexp(1.0, -int(llvm::APFloat::semanticsPrecision(semantics)));
    return tolerance > 0 && std::isfinite(value) &&
           std::abs(given - value) <=
               (tolerance + roundings * rounding) * std::abs(value);
  }

  long double number() const {
    return whole ? static_cast<long double>(*whole) : value;
  }

  /// This literal, with room for its constants to have been rounded.
  Literal allowingRounding() const {
    return real(value, std::max(tolerance, std::numeric_limits<double>::min()));
  }

  /// The constant of `type`, if the type has one.
  std::optional<Constant> as(mlir::Type type) const {
    if (auto real = llvm::dyn_cast<mlir::FloatType>(type))
      return detail::roundTo(value, real.getFloatSemantics());
    return type.isIntOrIndex() ? asInteger(detail::widthOf(type))
                               : std::nullopt;
  }

private:
  Literal(double value, double tolerance, std::optional<int64_t> whole)
      : value(value), tolerance(tolerance), whole(whole) {}

  std::optional<Constant> asInteger(unsigned width) const {
    if (!whole ||
        !(llvm::isIntN(width, *whole) || llvm::isUIntN(width, *whole)))
      return std::nullopt;
    return llvm::APInt(width, *whole, /*isSigned=*/true,
                       /*implicitTrunc=*/true);
  }

  double value;
  double tolerance;
  std::optional<int64_t> whole;
};

enum class Limit { SignedMin, SignedMax, UnsignedMax };

/// A limit of the integer type `of` as a constant of `type`, if that holds it
/// exactly.
inline std::optional<Constant> limitAs(Limit limit, mlir::Type of,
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
    if (result.convertFromAPInt(value, isSigned,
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

/// The value of `term` if it is a constant, a splat of one, or a few casts and
/// arithmetic ops on constants.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE std::optional<Constant>
constantOf(View &view, const typename View::Term &term) {
  return detail::fold(view, term, detail::maxFoldDepth);
}

template <typename View>
LLVM_ATTRIBUTE_NOINLINE bool
isLiteral(View &view, const typename View::Term &term, Literal literal) {
  std::optional<Constant> constant = constantOf(view, term);
  return constant && literal.matches(*constant);
}

/// Whether `term` is a limit of the integer type of `of`.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE bool
isLimit(View &view, const typename View::Term &term, Limit limit,
        const typename View::Term &of) {
  std::optional<Constant> constant = constantOf(view, term);
  if (!constant)
    return false;
  std::optional<Constant> expected = limitAs(limit, of.type(), term.type());
  return expected && detail::haveSameBits(*constant, *expected);
}

} // namespace upraise

#endif // UPRAISE_MATCH_CONSTANT_H
