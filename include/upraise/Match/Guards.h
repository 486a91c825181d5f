// The guards that are part of the language.

#ifndef UPRAISE_MATCH_GUARDS_H
#define UPRAISE_MATCH_GUARDS_H

#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/Numbers.h"
#include "upraise/Match/detail/Range.h"

namespace upraise {

/// NaN where there is no number, which makes each comparison false.
using Number = long double;

namespace detail {

inline Number toNumber(const std::optional<Constant> &constant) {
  if (!constant)
    return Literal::nan;
  if (const auto *real = std::get_if<llvm::APFloat>(&*constant))
    return isDouble(*real) ? toDouble(*real) : Literal::nan;
  const auto &integer = std::get<llvm::APInt>(*constant);
  if (integer.isSignedIntN(64))
    return Number(integer.getSExtValue());
  // A rounded number would equal its neighbours.
  llvm::APInt magnitude = integer.abs();
  unsigned exponent = magnitude.countr_zero();
  std::optional<uint64_t> digits = magnitude.lshr(exponent).tryZExtValue();
  if (!digits)
    return Literal::nan;
  return std::ldexp(integer.isNegative() ? -Number(*digits) : Number(*digits),
                    int(exponent));
}

/// For an argument of a linalg body, that is the shape of the op's operand.
inline std::optional<llvm::ArrayRef<int64_t>>
shapeAround(const Element &element) {
  mlir::Value value = element.value;
  if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
      argument && element.access.isKnown() && !element.isTensor())
    value =
        argument.getOwner()->getParentOp()->getOperand(argument.getArgNumber());
  auto shaped = llvm::dyn_cast<mlir::ShapedType>(value.getType());
  if (!shaped)
    return llvm::ArrayRef<int64_t>();
  return shaped.hasRank() ? std::optional(shaped.getShape()) : std::nullopt;
}

} // namespace detail

template <typename View>
Number numberOf(View &view, const typename View::Term &term) {
  return foldedOf(view, term) ? detail::toNumber(constantOf(view, term))
                              : Literal::nan;
}

template <typename View>
Number numberOf(View &, mlir::Attribute attribute) {
  return detail::toNumber(detail::readConstant(attribute));
}

inline Number rankOf(const Element &element) {
  auto shape = detail::shapeAround(element);
  return shape ? Number(shape->size()) : Literal::nan;
}

inline Number dimOf(const Element &element, int64_t dimension) {
  llvm::ArrayRef<int64_t> shape =
      detail::shapeAround(element).value_or(llvm::ArrayRef<int64_t>());
  size_t index = dimension < 0 ? shape.size() + dimension : dimension;
  return index < shape.size() && mlir::ShapedType::isStatic(shape[index])
             ? Number(shape[index])
             : Literal::nan;
}

inline Number bitWidthOf(const Element &element) {
  mlir::Type type = element.type();
  return type.isIntOrFloat() ? Number(type.getIntOrFloatBitWidth())
                             : Literal::nan;
}

namespace guards {

template <typename View, typename Term>
bool isConstant(View &view, const Term &term) {
  return foldedOf(view, term).isConstant;
}

template <typename View, typename Term>
bool isNonzeroNumber(View &view, const Term &term) {
  Number value = numberOf(view, term);
  return term.type().isFloat() && (value < 0 || value > 0);
}

template <typename View>
bool equal(View &, Number a, Number b) {
  return a == b;
}

template <typename View>
bool less(View &, Number a, Number b) {
  return a < b;
}

template <typename View>
bool lessOrEqual(View &, Number a, Number b) {
  return a <= b;
}

template <typename View>
bool isPowerOfTwo(View &, Number value) {
  int exponent = 0;
  return std::frexp(value, &exponent) == 0.5;
}

template <typename View>
bool isSum(View &, Number total, Number a, Number b, Number c) {
  for (Number each : {total, a, b, c})
    if (!std::isfinite(each) || std::trunc(each) != each)
      return false;
  // A sum that has been rounded cannot be undone in both ways.
  auto isExact = [](Number x, Number y) {
    return x + y - x == y && x + y - y == x;
  };
  return a + b + c == total && isExact(a, b) && isExact(a + b, c);
}

template <typename View>
bool isScaledSum(View &view, Number factor, Number exponent, Number a, Number b,
                 Number c) {
  return isSum(view, factor * std::exp2(exponent), a, b, c);
}

template <typename View, typename Term>
bool roundsTo(View &view, const Term &wide, const Term &narrow) {
  std::optional<Constant> from = constantOf(view, wide);
  std::optional<Constant> to = constantOf(view, narrow);
  if (!from || !to || !wide.type().isFloat() || !narrow.type().isFloat())
    return false;
  std::optional<Constant> rounded = detail::convertTo(*from, narrow.type());
  return rounded && detail::haveSameBits(*rounded, *to);
}

template <typename View, typename Term>
bool neverUnderflows(View &view, llvm::StringRef signedness, const Term &term,
                     const Term &narrow) {
  if (!term.type().isInteger() || !narrow.type().isInteger())
    return false;
  llvm::APInt least = detail::rangeOf(view, term).smin();
  return least.isNonNegative() ||
         (signedness == "signed" &&
          least.isSignedIntN(narrow.type().getIntOrFloatBitWidth()));
}

template <typename View, typename Term>
bool neverOverflows(View &view, llvm::StringRef signedness, const Term &term,
                    const Term &narrow) {
  if (!term.type().isInteger() || !narrow.type().isInteger())
    return false;
  llvm::APInt greatest = detail::rangeOf(view, term).smax();
  unsigned width = narrow.type().getIntOrFloatBitWidth();
  return greatest.isNegative() ||
         (signedness == "signed" ? greatest.isSignedIntN(width)
                                 : greatest.isIntN(width));
}

template <typename View, typename Term>
bool hasFastMath(View &, const Term &term, llvm::StringRef name) {
  namespace arith = mlir::arith;
  auto op = llvm::dyn_cast_if_present<arith::ArithFastMathInterface>(term.op);
  arith::FastMathFlagsAttr given = op ? op.getFastMathFlagsAttr() : nullptr;
  std::optional<arith::FastMathFlags> flag =
      arith::symbolizeFastMathFlags(name);
  return given && flag && arith::bitEnumContainsAll(given.getValue(), *flag);
}

template <typename View, typename Term>
bool hasType(View &, const Term &term, llvm::StringRef name) {
  mlir::Type type = term.type();
  if (type.isIntOrIndexOrFloat() &&
      detail::elementOfFormat(name, type.getContext()) == type)
    return true;
  if (llvm::isa<mlir::IntegerType, mlir::IndexType, mlir::Float32Type>(type))
    return false;
  llvm::SmallString<32> text;
  llvm::raw_svector_ostream(text) << type;
  return text == name;
}

template <typename View, typename Term>
bool isFloat(View &, const Term &term) {
  return term.type().isFloat();
}

template <typename View, typename Term>
bool isInteger(View &, const Term &term) {
  return term.type().isInteger();
}

template <typename View, typename Term>
bool sameType(View &, const Term &a, const Term &b) {
  return a.type() == b.type();
}

template <typename View, typename Term>
bool isWiderBy(View &, int64_t bits, const Term &wide, const Term &narrow) {
  return bitWidthOf(wide.element()) >= bitWidthOf(narrow.element()) + bits;
}

template <typename View, typename Term>
bool holdsIntegersOf(View &, const Term &real, const Term &integer) {
  using llvm::APFloat;
  const llvm::fltSemantics *format = detail::semanticsOf(real.type());
  if (!format || !integer.type().isInteger())
    return false;
  unsigned width = integer.type().getIntOrFloatBitWidth();
  return APFloat::semanticsHasSignedRepr(*format) &&
         APFloat::semanticsPrecision(*format) >= width &&
         APFloat::semanticsMaxExponent(*format) + 1 >= int(width);
}

template <typename View, typename Term>
bool holdsFloatsOf(View &, const Term &wide, const Term &narrow) {
  using llvm::APFloat;
  const llvm::fltSemantics *to = detail::semanticsOf(wide.type()),
                           *from = detail::semanticsOf(narrow.type());
  if (!to || !from || !APFloat::semanticsHasSignedRepr(*to))
    return to && to == from;
  auto holds = [&](const APFloat &value) {
    const llvm::fltSemantics &widest = APFloat::IEEEquad();
    return detail::roundTo(detail::roundTo(value, *to), widest)
        .bitwiseIsEqual(detail::roundTo(value, widest));
  };
  return APFloat::semanticsPrecision(*to) >=
             APFloat::semanticsPrecision(*from) &&
         (APFloat::semanticsHasInf(*to) || !APFloat::semanticsHasInf(*from)) &&
         (APFloat::semanticsHasNaN(*to) || !APFloat::semanticsHasNaN(*from)) &&
         holds(APFloat::getLargest(*from)) &&
         holds(APFloat::getSmallest(*from)) &&
         (!APFloat::semanticsHasZero(*from) ||
          holds(APFloat::getZero(*from, /*Negative=*/true)));
}

template <typename View, typename Term>
bool hasStaticShape(View &, const Term &term) {
  auto shape = detail::shapeAround(term.element());
  return shape && mlir::ShapedType::isStaticShape(*shape);
}

template <typename View, typename Term>
bool sameShape(View &view, const Term &a, const Term &b) {
  return hasStaticShape(view, a) &&
         detail::shapeAround(a.element()) == detail::shapeAround(b.element());
}

template <typename View, typename Term>
bool variesOnlyAlong(View &view, const Term &term, AxisSet axes) {
  return (view.axesOf(term) - axes).empty();
}

template <typename View, typename Term>
bool isUniformAlong(View &view, const Term &term, AxisSet axes) {
  return (view.axesOf(term) & axes).empty();
}

template <typename View, typename Term>
bool isUsedOnce(View &view, const Term &term) {
  view.noteUsersRead();
  return view.isUsedOnce(term);
}

template <typename View, typename Term>
bool isResultUnused(View &view, const Term &term, int64_t number) {
  view.noteUsersRead();
  mlir::Value value = term.source().value;
  mlir::Operation *op = value ? value.getDefiningOp() : nullptr;
  return op && uint64_t(number) < op->getNumResults() &&
         op->getResult(number).use_empty();
}

template <typename View, typename Term>
bool isOnlyUsedBy(View &view, const Term &producer, const Term &consumer) {
  view.noteUsersRead();
  mlir::Value value = producer.element().value;
  return llvm::all_of(value.getUsers(), [&](mlir::Operation *user) {
    return user == consumer.op;
  });
}

} // namespace guards
} // namespace upraise

#endif // UPRAISE_MATCH_GUARDS_H
