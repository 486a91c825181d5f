// Constants in the IR, and the literals that rules compare them with.

#ifndef UPRAISE_MATCH_CONSTANT_H
#define UPRAISE_MATCH_CONSTANT_H

#include "upraise/Match/detail/Linkage.h"
#include "upraise/Match/detail/Memo.h"
#include "upraise/Match/detail/Scalars.h"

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

  bool matchesInFull(const Folded &given) const;
  bool isClose(double given, const llvm::fltSemantics &semantics,
               unsigned roundings) const;
  std::optional<Constant> asFloat(const llvm::fltSemantics &semantics) const;
  std::optional<Constant> asInteger(unsigned width) const;

  double value;
  double tolerance;
  std::optional<int64_t> whole;
  /// Whether it is an f32 without a tolerance, which then needs no rounding.
  bool isPlain;
};

enum class Limit { SignedMin, SignedMax, UnsignedMax };

/// A limit of the integer type `of` as a constant of `type`, if that holds it
/// exactly.
std::optional<Constant> limitAs(Limit limit, mlir::Type of, mlir::Type type);

/// `constant`, which is of `type`, as an attribute.
inline mlir::TypedAttr asAttribute(const Constant &constant, mlir::Type type) {
  return detail::toAttribute(constant, type);
}

namespace detail {

/// A view's memory of constants. Attributes live as long as their context.
struct FoldedAttributes {
  struct Entry {
    mlir::Attribute attribute;
    Folded folded;
  };

  Memo<Entry> memo;
  /// The last answer that is not one of those.
  Folded computed;
};

} // namespace detail

/// The value of `term` if it is a constant, a splat of one, or a few casts and
/// arithmetic ops on constants.
template <typename View>
std::optional<Constant> constantOf(View &view, typename View::Term term) {
  return view.constantOf(term);
}

/// The same, but quick where there is nothing to compute.
template <typename View>
Folded foldedOf(View &view, typename View::Term term) {
  return term.op ? view.folded(term) : Folded();
}

template <typename View>
bool isLiteral(View &view, typename View::Term term, const Literal &literal) {
  return view.isLiteral(term, literal);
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

#ifdef UPRAISE_INCLUDES_CORE
#include "upraise/Match/detail/define/Constant.h"
#endif

#endif // UPRAISE_MATCH_CONSTANT_H
