// The guards on numbers. Integers are signed, and a NaN makes them false.

#include "Prove/Symbolic.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using z3::expr;

/// The matcher reads no number above the doubles.
constexpr int maxSummedExponent = 1023;

namespace {

struct Number {
  const Term *term;
  expr bits;
  Type type;
};

} // namespace

/// Gives a constant the float type of the other side, if that holds it exactly.
static void adaptConstant(Number &number, Type type) {
  const Term &term = *number.term;
  if (!term.is(Term::Kind::Constant) || !type.isFloat() ||
      number.type == type ||
      (!term.type.isFloat() && !term.bits.isSignedIntN(53)))
    return;
  double value = term.type.toDouble(term.bits);
  if (type.toDouble(type.bitsOf(value)) == value &&
      (!term.type.isFloat() || term.type.bitsOf(value) == term.bits))
    number = {&term, SymbolicFloat{number.bits, type}.constant(value), type};
}

/// As a float that holds each value of each type.
static expr widened(const Number &number, unsigned digits) {
  z3::context &context = number.bits.ctx();
  z3::sort wide = context.fpa_sort(15, digits);
  expr mode(context, Z3_mk_fpa_rne(context));
  if (number.type.isFloat())
    return {context,
            Z3_mk_fpa_to_fp_float(
                context, mode, SymbolicFloat{number.bits, number.type}.number(),
                wide)};
  return {context, Z3_mk_fpa_to_fp_signed(
                       context, mode, resize(number.bits, digits, true), wide)};
}

/// Whether `a` is less than `b`, and whether they are equal.
static std::pair<expr, expr> compare(Number a, Number b) {
  adaptConstant(a, b.type);
  adaptConstant(b, a.type);
  if (!a.type.isFloat() && !b.type.isFloat()) {
    unsigned width = std::max(a.type.width, b.type.width);
    expr x = resize(a.bits, width, true), y = resize(b.bits, width, true);
    return {x < y, x == y};
  }
  if (a.type == b.type) {
    SymbolicFloat x{a.bits, a.type}, y{b.bits, b.type};
    return {x.isLess(y), x.isEqual(y)};
  }
  unsigned digits = std::max({a.type.width, b.type.width, 128U});
  expr x = widened(a, digits), y = widened(b, digits);
  z3::context &context = x.ctx();
  expr isLess(context, Z3_mk_fpa_lt(context, x, y));
  return {isLess, expr(context, Z3_mk_fpa_eq(context, x, y))};
}

static expr hasOneBit(const expr &bits) {
  return bits != 0 && (bits & (bits - 1)) == 0;
}

/// number * 2^scale as an integer of `width` bits. Clears `areWhole` unless it
/// is one.
static expr asInteger(const Number &number, int scale, unsigned width,
                      expr &areWhole) {
  if (!number.type.isFloat())
    return shl(resize(number.bits, width, true), scale);
  SymbolicFloat real{number.bits, number.type};
  z3::context &context = real.bits.ctx();
  int point = int(real.type.precision) - 1;
  expr isNormal = real.exponent() != 0, one = context.bv_val(1, 1);
  expr exponent = ite(isNormal, resize(real.exponent(), width, false),
                      context.bv_val(1, width)) +
                  (scale - real.type.bias);
  expr digits = concat(ite(isNormal, one, ~one), real.fraction());
  expr fixedPoint = shl(resize(digits, width, false), exponent);
  areWhole = areWhole && real.isFinite() && (real.isZero() || exponent >= 0) &&
             fixedPoint.extract(point - 1, 0) == 0;
  if (real.type.maxExponent() > maxSummedExponent)
    areWhole = areWhole && exponent <= maxSummedExponent + scale;
  expr whole = lshr(fixedPoint, point);
  return ite(real.isNegative(), -whole, whole);
}

/// total * 2^exponent = the sum of `addends`
static expr isSum(const Number &total, unsigned exponent,
                  ArrayRef<Number> addends) {
  auto widthOf = [](Type type) {
    return type.isFloat()
               ? std::min(type.maxExponent(), maxSummedExponent) + type.width
               : type.width;
  };
  unsigned width = widthOf(total.type) + exponent;
  for (const Number &addend : addends)
    width = std::max(width, widthOf(addend.type));
  width += addends.size();
  expr areWhole = total.bits.ctx().bool_val(true);
  expr rest = asInteger(total, int(exponent), width, areWhole);
  for (const Number &addend : addends)
    rest = rest - asInteger(addend, 0, width, areWhole);
  return areWhole && rest == 0;
}

/// Whether `value` is on the right side of one limit of a narrow type.
static expr isWithinLimit(const Term &guard, const Number &value) {
  z3::context &context = value.bits.ctx();
  if (!value.type.isInteger() || guard.number == 0)
    return context.bool_val(false);
  unsigned width = std::max(value.type.width, guard.number) + 1;
  bool isSigned = guard.predicate == "signed";
  APInt highest = APInt::getLowBitsSet(width, guard.number - isSigned);
  expr wide = resize(value.bits, width, true);
  return guard.name == "neverOverflows" ? wide <= numeral(context, highest)
         : isSigned                     ? wide >= numeral(context, ~highest)
                                        : wide >= 0;
}

static expr roundsTo(const Number &wide, const Number &narrow) {
  z3::context &context = wide.bits.ctx();
  if (!wide.type.isFloat() || !narrow.type.isFloat())
    return context.bool_val(false);
  SymbolicFloat from{wide.bits, wide.type}, to{narrow.bits, narrow.type};
  SymbolicFloat rounded{from.converted(to.type, to.constant(NAN)), to.type};
  return ite(from.isNan() || rounded.isNan(), to.isNan(),
             rounded.bits == to.bits);
}

expr proof::encodeGuard(const Term &guard, const std::vector<expr> &operands) {
  auto number = [&](unsigned index) {
    const Term *term = guard.operands[index];
    return Number{term, operands[index], term->type};
  };
  SymbolicFloat first{operands[0], guard.operands[0]->type};
  z3::context &context = first.bits.ctx();
  if (guard.name == "isConstant")
    return context.bool_val(true);
  if (guard.name == "isNonzeroNumber")
    return first.type.isFloat() ? !first.isZero() && !first.isNan()
                                : context.bool_val(false);
  if (guard.name == "isPowerOfTwo")
    return !first.type.isFloat()
               ? first.bits > 0 && hasOneBit(first.bits)
               : !first.isNegative() && first.isFinite() &&
                     ite(first.exponent() == 0, hasOneBit(first.fraction()),
                         first.fraction() == 0);
  if (StringRef(guard.name).starts_with("never"))
    return isWithinLimit(guard, number(0));
  if (guard.name == "roundsTo")
    return roundsTo(number(0), number(1));
  if (guard.name == "isSum")
    return isSum(number(0), 0, {number(1), number(2), number(3)});
  if (guard.name == "isScaledSum")
    return isSum(number(0), guard.operands[1]->bits.getZExtValue(),
                 {number(2), number(3), number(4)});
  auto [isLess, isEqual] = compare(number(0), number(1));
  return guard.name == "equal"  ? isEqual
         : guard.name == "less" ? isLess
                                : isLess || isEqual;
}
