// Constants in the IR, and the literals that rules compare them with.

#ifndef UPRAISE_MATCH_CONSTANT_H
#define UPRAISE_MATCH_CONSTANT_H

#include "upraise/Match/detail/Fold.h"
#include "upraise/Match/detail/Memo.h"

#include <cmath>
#include <limits>

namespace upraise {

/// What a term folds to, in a form that is quick to compare.
struct Folded {
  /// A float's value and format, or an integer's sign-extended value and width.
  /// An integer that 64 bits cannot hold has neither.
  double real = 0;
  const llvm::fltSemantics *semantics = nullptr;
  int64_t integer = 0;
  unsigned width = 0;
  bool isConstant = false;
  /// Whether it is an f32 or an f64.
  bool isWideFloat = false;
  /// Whether it has more digits than `real`.
  bool isRounded = false;

  static Folded of(const std::optional<Constant> &constant) {
    if (!constant)
      return {};
    if (const auto *real = std::get_if<llvm::APFloat>(&*constant))
      return {
          detail::toDouble(*real),        &real->getSemantics(),   0, 0, true,
          holdsF32(real->getSemantics()), !detail::isDouble(*real)};
    const auto &integer = std::get<llvm::APInt>(*constant);
    std::optional<int64_t> value = integer.trySExtValue();
    return {0, nullptr, value.value_or(0), value ? integer.getBitWidth() : 0,
            true};
  }

  static bool holdsF32(const llvm::fltSemantics &semantics) {
    return &semantics == &llvm::APFloat::IEEEsingle() ||
           &semantics == &llvm::APFloat::IEEEdouble();
  }

  explicit operator bool() const { return isConstant; }
};

/// A number in a rule.
class Literal {
public:
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();

  /// Stands for an integer or a float of exactly this value. 0 is +0.
  static constexpr Literal integer(int64_t value) {
    return {double(value), 0, value};
  }
  /// Stands for what `value` rounds to in a float type.
  static constexpr Literal real(double value, double tolerance = 0) {
    return {value, tolerance, std::nullopt};
  }

  bool matches(const Constant &constant) const {
    return matches(Folded::of(constant));
  }

  /// For most literals, a C++ compiler makes one compare of a miss.
  bool matches(const Folded &given) const {
    if (isPlain && given.isWideFloat && given.real != value)
      return false;
    return matchesInFull(given);
  }

  /// Whether `given`, made of `roundings` constants of `semantics`, fits.
  bool matches(double given, const llvm::fltSemantics &semantics,
               unsigned roundings) const {
    if (given == value)
      return std::signbit(given) == std::signbit(value);
    if (isPlain && Folded::holdsF32(semantics))
      return false;
    return isClose(given, semantics, roundings);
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
      return asFloat(real.getFloatSemantics());
    return type.isIntOrIndex() ? asInteger(detail::widthOf(type))
                               : std::nullopt;
  }

private:
  constexpr Literal(double value, double tolerance,
                    std::optional<int64_t> whole)
      : value(value), tolerance(tolerance), whole(whole),
        isPlain(tolerance == 0 && value > -1e38 && value < 1e38 &&
                double(float(value)) == value) {}

  LLVM_ATTRIBUTE_NOINLINE bool matchesInFull(const Folded &given) const {
    if (given.semantics)
      return (!given.isRounded || tolerance > 0) &&
             matches(given.real, *given.semantics, 1);
    if (!whole || given.width == 0)
      return false;
    return given.integer == *whole ||
           (given.width < 64 && llvm::isUIntN(given.width, *whole) &&
            given.integer == llvm::SignExtend64(*whole, given.width));
  }

  LLVM_ATTRIBUTE_NOINLINE bool isClose(double given,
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
            : std::ldexp(1.0,
                         -int(llvm::APFloat::semanticsPrecision(semantics)));
    return tolerance > 0 && std::isfinite(value) &&
           std::abs(given - value) <=
               (tolerance + roundings * rounding) * std::abs(value);
  }

  std::optional<Constant> asFloat(const llvm::fltSemantics &semantics) const {
    if (!detail::canRound(llvm::APFloat(value), semantics))
      return std::nullopt;
    // Without infinities, an overflow would give a NaN or the largest number.
    if (!llvm::APFloat::semanticsHasInf(semantics) &&
        std::abs(value) >
            detail::toDouble(llvm::APFloat::getLargest(semantics)))
      return std::nullopt;
    return detail::roundTo(value, semantics);
  }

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
  /// Whether it is an f32 without a tolerance, which then needs no rounding.
  bool isPlain;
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

/// The value of `term` if it is a constant, a splat of one, or a few casts and
/// arithmetic ops on constants.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE std::optional<Constant>
constantOf(View &view, const typename View::Term &term) {
  return detail::fold(view, term, detail::maxFoldDepth);
}

/// `constant`, which is of `type`, as an attribute.
inline mlir::TypedAttr asAttribute(const Constant &constant, mlir::Type type) {
  return detail::toAttribute(constant, type);
}

/// A view's memory of constants. Attributes live as long as their context.
class FoldedAttributes {
public:
  /// Each of these is valid until the next call.
  const Folded &of(mlir::arith::ConstantOp op) {
    mlir::Attribute attribute = op.getProperties().value;
    const Entry *known = memo.find(attribute.getAsOpaquePointer());
    return known && known->attribute == attribute ? known->folded : add(op);
  }
  template <typename View>
  LLVM_ATTRIBUTE_NOINLINE const Folded &compute(View &view,
                                                detail::Passed<View> term) {
    return computed = Folded::of(constantOf(view, term));
  }

private:
  struct Entry {
    mlir::Attribute attribute;
    Folded folded;
  };

  LLVM_ATTRIBUTE_NOINLINE const Folded &add(mlir::arith::ConstantOp op) {
    mlir::Attribute attribute = op.getValue();
    // Another layout may read this one otherwise.
    if (detail::largeIndexIn(attribute))
      return computed = Folded::of(detail::readConstant(op.getOperation()));
    return memo
        .put(attribute.getAsOpaquePointer(),
             {attribute, Folded::of(detail::readConstant(attribute))})
        .folded;
  }

  detail::Memo<Entry> memo;
  Folded computed;
};

namespace detail {

inline constexpr Folded notConstant;

/// For an op that can fold.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE const Folded &foldTree(View &view, Passed<View> term) {
  return mayFold(view, term) ? view.attributes.compute(view, term)
                             : notConstant;
}

/// What `term`, which has an op, folds to. Valid until the next call.
template <typename View>
LLVM_ATTRIBUTE_ALWAYS_INLINE const Folded &foldAnew(View &view,
                                                    Passed<View> term) {
  if (isOp<mlir::arith::ConstantOp>(term.op))
    return view.attributes.of(llvm::cast<mlir::arith::ConstantOp>(term.op));
  if (canFold(term.op->getName()))
    return foldTree(view, term);
  return term.op->getNumOperands() == 0 ? view.attributes.compute(view, term)
                                        : notConstant;
}

template <typename View>
LLVM_ATTRIBUTE_NOINLINE const Folded &foldOutOfLine(View &view,
                                                    Passed<View> term) {
  return view.folded(term);
}

} // namespace detail

/// The same as constantOf, but quick where there is nothing to compute.
template <typename View>
Folded foldedOf(View &view, const typename View::Term &term) {
  return term.op ? detail::foldOutOfLine(view, term) : Folded();
}

template <typename View>
LLVM_ATTRIBUTE_NOINLINE bool isLiteral(View &view, detail::Passed<View> term,
                                       const Literal &literal) {
  if (!term.op)
    return false;
  const Folded &folded = view.folded(term);
  return folded && literal.matches(folded);
}

/// Whether `term` is a constant, whose number is then `number`.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE bool foldsToNumber(View &view,
                                           const typename View::Term &term,
                                           mlir::Attribute &number) {
  std::optional<Constant> constant = constantOf(view, term);
  if (constant)
    number = asAttribute(*constant, term.type());
  return constant.has_value();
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
