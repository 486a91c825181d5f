// What the bits of each float type mean, and conversions between the types.

#include "Prove/Symbolic.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using z3::expr;
using Specials = Type::Specials;

z3::sort proof::floatSort(z3::context &context, Type type) {
  return context.fpa_sort(type.exponentWidth(), type.precision);
}

expr proof::bitsOfNumber(const expr &number, const expr &nan) {
  z3::context &context = number.ctx();
  expr isNan(context, Z3_mk_fpa_is_nan(context, number));
  return ite(isNan, nan, expr(context, Z3_mk_fpa_to_ieee_bv(context, number)));
}

expr SymbolicFloat::isZero() const {
  return (type.hasMinusZero() ? magnitude() : bits) == 0;
}

expr SymbolicFloat::isFinite() const {
  return type.hasInfinities() ? ~exponent() != 0 : !isNan();
}

expr SymbolicFloat::isInfinite() const {
  return type.hasInfinities() ? !isFinite() && fraction() == 0
                              : bits.ctx().bool_val(false);
}

expr SymbolicFloat::isNan() const {
  switch (type.specials) {
  case Specials::Ieee:
    return !isFinite() && fraction() != 0;
  case Specials::OnlyNan:
    return ~magnitude() == 0;
  case Specials::NanForMinusZero:
    return isNegative() && magnitude() == 0;
  case Specials::None:
    return bits.ctx().bool_val(false);
  }
  llvm_unreachable("unknown specials");
}

expr SymbolicFloat::constant(double value) const {
  return numeral(bits.ctx(), type.bitsOf(value));
}

expr SymbolicFloat::isLess(const SymbolicFloat &other) const {
  expr ifNegative = !other.isNegative() || ult(other.magnitude(), magnitude());
  expr ifPositive = !other.isNegative() && ult(magnitude(), other.magnitude());
  return !isNan() && !other.isNan() && !(isZero() && other.isZero()) &&
         ite(isNegative(), ifNegative, ifPositive);
}

expr SymbolicFloat::isEqual(const SymbolicFloat &other) const {
  return !isNan() && (bits == other.bits || (isZero() && other.isZero()));
}

expr SymbolicFloat::number() const {
  if (type.isSmall())
    return widened(Type::tf32()).number();
  z3::context &context = bits.ctx();
  return {context, Z3_mk_fpa_to_fp_bv(context, bits, floatSort(context, type))};
}

expr SymbolicFloat::withSign(const expr &sign) const {
  expr changed = concat(sign, magnitude());
  return type.hasMinusZero() ? changed : ite(magnitude() == 0, bits, changed);
}

/// Whether subnormals either stay so, or all become normal.
static bool canExtend(Type from, Type to) {
  int rebias = to.bias - from.bias;
  return to.hasInfinities() && to.holds(from) &&
         (rebias == 0 || rebias >= int(from.precision) - 1);
}

/// Nothing is rounded, so the bits only move.
static expr extended(const SymbolicFloat &a, Type to, const expr &nan) {
  z3::context &context = nan.ctx();
  unsigned point = a.type.precision - 1, exponentWidth = to.exponentWidth();
  int rebias = to.bias - a.type.bias;
  expr fraction = a.fraction();
  if (to.precision > a.type.precision)
    fraction =
        concat(fraction, context.bv_val(0, to.precision - a.type.precision));
  expr normal =
      concat(resize(a.exponent(), exponentWidth, false) + rebias, fraction);
  // With more exponents, the highest bit of a subnormal becomes the hidden one.
  expr small = context.bv_val(0, to.width - 1);
  for (int bit = 0; bit < int(point); ++bit) {
    int distance = int(point) - bit;
    small = ite(a.fraction().extract(bit, bit) == 1,
                concat(context.bv_val(rebias + 1 - distance, exponentWidth),
                       shl(fraction, distance)),
                small);
  }
  expr infinity = numeral(context, to.bitsOf(INFINITY).trunc(to.width - 1));
  expr finite = rebias == 0 ? normal : ite(a.exponent() == 0, small, normal);
  return ite(a.isNan(), nan,
             concat(a.signBit(), ite(a.isFinite(), finite, infinity)));
}

/// From f32 or wider to a type of at most 16 bits.
static expr narrowed(const SymbolicFloat &a, Type to, const expr &nan,
                     StringRef mode) {
  z3::context &context = nan.ctx();
  unsigned width = a.type.width, point = a.type.precision - 1;
  auto number = [&](int value) { return context.bv_val(value, width); };
  int rebias = a.type.bias - to.bias, allDigits = int(to.precision) + 1;
  expr exponent = resize(a.exponent(), width, false);
  expr isNormal = exponent > rebias;
  expr fixedPoint =
      ite(isNormal,
          resize(a.magnitude(), width, false) - shl(number(rebias), int(point)),
          resize(concat(bitOf(exponent != 0), a.fraction()), width, false));
  expr lostDigits = ite(isNormal, number(0),
                        ite(exponent <= rebias + 1 - allDigits,
                            number(allDigits), rebias + 1 - exponent));
  expr shift = lostDigits + int(a.type.precision - to.precision);
  expr unit = shl(number(1), shift), half = lshr(unit, 1);
  expr kept = lshr(fixedPoint, shift), rest = fixedPoint & (unit - 1);

  bool isDirected = mode == "upward" || mode == "downward";
  expr truncates = isDirected
                       ? a.isNegative() == context.bool_val(mode == "upward")
                       : context.bool_val(mode == "toward_zero");
  expr goesAway = isDirected ? rest != 0
                  : mode == "to_nearest_away"
                      ? uge(rest, half)
                      : ugt(rest, half) || (rest == half && (kept & 1) != 0);
  expr magnitude = ite(goesAway && !truncates, kept + 1, kept);

  auto withSign = [&](const expr &bits) {
    return SymbolicFloat{resize(bits, to.width, false), to}.withSign(
        a.signBit());
  };
  expr largest = numeral(context, to.bitsOf(to.largest()).zext(width));
  expr beyond = to.hasInfinities() ? withSign(largest + 1)
                : to.hasNan()      ? nan
                                   : withSign(largest);
  expr overflow = ite(truncates && a.isFinite(), withSign(largest), beyond);
  return ite(a.isNan(), nan,
             ite(ugt(magnitude, largest), overflow, withSign(magnitude)));
}

SymbolicFloat SymbolicFloat::widened(Type to) const {
  return {extended(*this, to, numeral(bits.ctx(), to.bitsOf(NAN))), to};
}

expr SymbolicFloat::converted(Type to, const expr &nan, StringRef mode) const {
  if (canExtend(type, to))
    return extended(*this, to, nan);
  if (type.isSmall() || to.isSmall())
    return narrowed(type.width < 32 ? widened(Type::f32()) : *this, to, nan,
                    mode);
  z3::context &context = bits.ctx();
  auto *makeMode = StringSwitch<decltype(&Z3_mk_fpa_rne)>(mode)
                       .Case("downward", Z3_mk_fpa_rtn)
                       .Case("upward", Z3_mk_fpa_rtp)
                       .Case("toward_zero", Z3_mk_fpa_rtz)
                       .Case("to_nearest_away", Z3_mk_fpa_rna)
                       .Default(Z3_mk_fpa_rne);
  expr rounding(context, makeMode(context)), from = number();
  return bitsOfNumber({context, Z3_mk_fpa_to_fp_float(context, rounding, from,
                                                      floatSort(context, to))},
                      nan);
}
