// The ops that take or give floats.

#include "Prove/Symbolic.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using z3::expr;

static z3::sort sortOf(z3::context &context, Type type) {
  return context.fpa_sort(type.exponentWidth(), type.precision);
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
  z3::context &context = bits.ctx();
  return {context, Z3_mk_fpa_to_fp_bv(context, bits, sortOf(context, type))};
}

namespace {

class FloatEncoder {
public:
  explicit FloatEncoder(SymbolicOp &op)
      : op(op), context(op.context()), name(op.term.name), type(op.term.type),
        nearest(context, Z3_mk_fpa_rne(context)) {}

  std::optional<expr> encode();

private:
  SymbolicFloat operand(unsigned index) const {
    return {op.operands[index], op.term.operands[index]->type};
  }
  expr bitsOf(Z3_ast made) const;
  expr roundingMode(StringRef keyword) const;
  expr withEitherZero(const SymbolicFloat &value) const;
  expr compare() const;
  expr extremum() const;
  expr extend() const;
  expr toInteger();
  expr toWhole() const;
  expr remainder() const;
  expr unknownFunction() const;
  expr power() const;
  std::optional<expr> withUnit() const;
  std::optional<expr> arithmetic() const;
  std::optional<expr> value();

  SymbolicOp &op;
  z3::context &context;
  StringRef name;
  Type type;
  expr nearest;
};

} // namespace

expr FloatEncoder::bitsOf(Z3_ast made) const {
  expr number(context, made);
  expr isNan(context, Z3_mk_fpa_is_nan(context, number));
  return ite(isNan, op.nan,
             expr(context, Z3_mk_fpa_to_ieee_bv(context, number)));
}

/// For a rounding mode of arith.truncf.
expr FloatEncoder::roundingMode(StringRef keyword) const {
  auto *make = StringSwitch<decltype(&Z3_mk_fpa_rne)>(keyword)
                   .Case("downward", Z3_mk_fpa_rtn)
                   .Case("upward", Z3_mk_fpa_rtp)
                   .Case("toward_zero", Z3_mk_fpa_rtz)
                   .Case("to_nearest_away", Z3_mk_fpa_rna)
                   .Default(Z3_mk_fpa_rne);
  return {context, make(context)};
}

/// Under nsz, the sign of a zero is the op's choice.
expr FloatEncoder::withEitherZero(const SymbolicFloat &value) const {
  const Term *flags = op.term.flags;
  if (!flags || !((flags->bits.getZExtValue() | flags->number) & Nsz))
    return value.bits;
  return ite(op.has(Nsz) && value.isZero(),
             concat(bitOf(op.choose()), value.magnitude()), value.bits);
}

expr FloatEncoder::compare() const {
  SymbolicFloat a = operand(0), b = operand(1);
  StringRef predicate = op.term.predicate, relation = predicate.drop_front();
  expr isUnordered = a.isNan() || b.isNan();
  if (predicate == "true" || predicate == "false")
    return context.bool_val(predicate == "true");
  if (predicate == "ord" || predicate == "uno")
    return predicate == "uno" ? isUnordered : !isUnordered;
  // Terms have only the predicates that say "less".
  expr holds = relation == "eq"   ? a.isEqual(b)
               : relation == "ne" ? !a.isEqual(b)
               : relation == "lt" ? a.isLess(b)
                                  : !b.isLess(a);
  return predicate[0] == 'u' ? isUnordered || holds : !isUnordered && holds;
}

static expr propagatingExtremum(bool isMax, const SymbolicFloat &a,
                                const SymbolicFloat &b, const expr &nan) {
  expr isBelow = a.isLess(b) || (a.isNegative() && !b.isNegative());
  return ite(a.isNan() || b.isNan(), nan,
             isMax ? ite(isBelow, b.bits, a.bits)
                   : ite(isBelow, a.bits, b.bits));
}

expr FloatEncoder::extremum() const {
  SymbolicFloat a = operand(0), b = operand(1);
  if (name == "clampf")
    return propagatingExtremum(
        true, {propagatingExtremum(false, a, operand(2), op.nan), type}, b,
        op.nan);
  bool isMax = name.starts_with("max");
  if (!name.ends_with("numf"))
    return propagatingExtremum(isMax, a, b, op.nan);
  expr takesB = a.isNan() || (isMax ? a.isLess(b) : b.isLess(a));
  expr areZeros = a.isZero() && b.isZero();
  if (!areZeros.simplify().is_false())
    takesB = takesB || (areZeros && op.choose());
  return ite(takesB, b.bits, a.bits);
}

/// Nothing is rounded, so the bits only move.
expr FloatEncoder::extend() const {
  SymbolicFloat a = operand(0);
  unsigned point = a.type.precision - 1, exponentWidth = type.exponentWidth();
  int rebias = type.maxExponent() - a.type.maxExponent();
  expr fraction = concat(a.fraction(),
                         context.bv_val(0, type.precision - a.type.precision));
  expr normal =
      concat(resize(a.exponent(), exponentWidth, false) + rebias, fraction);
  // With more exponents, the highest bit of a subnormal becomes the hidden one.
  expr small = context.bv_val(0, type.width - 1);
  for (int bit = 0; bit < int(point); ++bit) {
    int distance = int(point) - bit;
    small = ite(a.fraction().extract(bit, bit) == 1,
                concat(context.bv_val(rebias + 1 - distance, exponentWidth),
                       shl(fraction, distance)),
                small);
  }
  expr infinity = numeral(context, type.bitsOf(INFINITY).trunc(type.width - 1));
  expr finite = rebias == 0 ? normal : ite(a.exponent() == 0, small, normal);
  return ite(a.isNan(), op.nan,
             concat(a.signBit(), ite(a.isFinite(), finite, infinity)));
}

/// The significand, shifted by the exponent.
static expr wholePart(const SymbolicFloat &a, unsigned width, unsigned depth) {
  // Two clamps of one value then share the circuit for that value.
  if (a.bits.is_ite() && depth > 0)
    return ite(a.bits.arg(0),
               wholePart({a.bits.arg(1), a.type}, width, depth - 1),
               wholePart({a.bits.arg(2), a.type}, width, depth - 1));
  unsigned point = a.type.precision - 1, wide = std::max(point + width, 16U);
  expr exponent = resize(a.exponent(), wide, false) - a.type.maxExponent();
  expr significand =
      resize(concat(a.bits.ctx().bv_val(1, 1), a.fraction()), wide, false);
  expr whole =
      ite(exponent < 0 || a.isZero(), a.bits.ctx().bv_val(0, width),
          shl(significand, exponent).extract(point + width - 1, point));
  return ite(a.isNegative(), -whole, whole);
}

expr FloatEncoder::toInteger() {
  constexpr unsigned maxDepth = 6;
  SymbolicFloat a = operand(0);
  // The first float outside the range, in each direction.
  auto outside = [&](const APInt &magnitude, bool isNegative) {
    APFloat number(a.type.semantics());
    number.convertFromAPInt(magnitude, /*IsSigned=*/false,
                            APFloat::rmTowardPositive);
    if (isNegative)
      number.changeSign();
    return SymbolicFloat{numeral(context, number.bitcastToAPInt()), a.type};
  };
  bool isSigned = name == "fptosi";
  APInt beyond = APInt::getOneBitSet(type.width + 1, type.width - isSigned);
  APInt below = isSigned ? beyond + 1 : APInt(1, 1);
  op.poisonIf(!outside(below, true).isLess(a) ||
              !a.isLess(outside(beyond, false)));
  return wholePart(a, type.width, maxDepth);
}

/// Clears the bits behind the point, and perhaps adds one before it.
expr FloatEncoder::toWhole() const {
  SymbolicFloat a = operand(0);
  unsigned width = type.width - 1, point = type.precision - 1;
  auto magnitudeOf = [&](double value) {
    return numeral(context, type.bitsOf(value).trunc(width));
  };
  expr zero = magnitudeOf(0), magnitude = a.magnitude(), behind = zero;
  for (unsigned i = 0; i < point; ++i)
    behind =
        ite(a.exponent() == int(type.maxExponent() + i),
            numeral(context, APInt::getLowBitsSet(width, point - i)), behind);
  expr isSmall = ult(magnitude, magnitudeOf(1));
  expr unit = (shl(behind, 1) | 1) & ~behind;
  expr rest = ite(isSmall, magnitude, magnitude & behind);
  expr half = ite(isSmall, magnitudeOf(0.5), lshr(unit, 1));
  // From 1 to 2 this reads the last bit of the exponent's bias, which is odd.
  expr isOdd = !isSmall && (magnitude & unit) != 0;
  expr goesAway = name == "floor"   ? a.isNegative()
                  : name == "ceil"  ? !a.isNegative()
                  : name == "trunc" ? context.bool_val(false)
                  : name == "round"
                      ? uge(rest, half)
                      : ugt(rest, half) || (rest == half && isOdd);
  expr whole = ite(goesAway && rest != 0,
                   ite(isSmall, magnitudeOf(1), (magnitude | behind) + 1),
                   ite(isSmall, zero, magnitude & ~behind));
  return ite(a.isNan(), op.nan, concat(a.signBit(), whole));
}

/// Its digits are left open, because a circuit for them is too large.
expr FloatEncoder::remainder() const {
  SymbolicFloat a = operand(0), b = operand(1);
  SymbolicFloat digits{op.uninterpreted({a.magnitude(), b.magnitude()}), type};
  return ite(!a.isFinite() || b.isNan() || b.isZero(), op.nan,
             ite(ult(a.magnitude(), b.magnitude()), a.bits,
                 concat(a.signBit(), digits.magnitude())));
}

expr FloatEncoder::unknownFunction() const {
  std::vector<expr> arguments;
  for (unsigned i = 0; i < op.operands.size(); ++i) {
    SymbolicFloat a = operand(i);
    arguments.push_back(
        a.type.isFloat() ? ite(a.isNan(), a.constant(NAN), a.bits) : a.bits);
  }
  return op.uninterpreted(arguments);
}

/// LLVM folds these exponents without any flag.
expr FloatEncoder::power() const {
  const Term &exponent = *op.term.operands[1];
  SymbolicFloat base = operand(0);
  if (!exponent.is(Term::Kind::Constant))
    return unknownFunction();
  if (exponent.real == 0 || exponent.real == 1)
    return exponent.real == 0 ? base.constant(1) : base.bits;
  return unknownFunction();
}

/// Adding a zero or multiplying by 1 or -1 needs no circuit that rounds.
std::optional<expr> FloatEncoder::withUnit() const {
  if (!is_contained({"addf", "subf", "mulf"}, name))
    return std::nullopt;
  auto isUnit = [&](unsigned index) {
    const Term &term = *op.term.operands[index];
    return term.is(Term::Kind::Constant) &&
           std::abs(term.real) == (name == "mulf" ? 1 : 0);
  };
  if (!isUnit(0) && !isUnit(1))
    return std::nullopt;
  SymbolicFloat a = operand(0), b = operand(1);
  if (name == "subf")
    b.bits = concat(~b.signBit(), b.magnitude());
  const SymbolicFloat &other = isUnit(0) ? b : a;
  expr sign = name == "mulf" ? a.signBit() ^ b.signBit()
                             : ite(other.isZero(), a.signBit() & b.signBit(),
                                   other.signBit());
  return ite(other.isNan(), op.nan, concat(sign, other.magnitude()));
}

/// The ops that round, which are left to Z3's theory.
std::optional<expr> FloatEncoder::arithmetic() const {
  if (name == "sitofp" || name == "uitofp") {
    // Z3 mishandles very narrow integers.
    expr wide = resize(op.operands[0], op.term.operands[0]->type.width + 2,
                       name == "sitofp");
    return bitsOf(
        Z3_mk_fpa_to_fp_signed(context, nearest, wide, sortOf(context, type)));
  }
  expr a = operand(0).number();
  if (name == "truncf")
    return bitsOf(Z3_mk_fpa_to_fp_float(
        context, roundingMode(op.term.predicate), a, sortOf(context, type)));
  if (name == "sqrt")
    return bitsOf(Z3_mk_fpa_sqrt(context, nearest, a));
  if (name == "fma")
    return bitsOf(Z3_mk_fpa_fma(context, nearest, a, operand(1).number(),
                                operand(2).number()));
  if (name == "divf")
    return bitsOf(Z3_mk_fpa_div(
        context, nearest, a,
        SymbolicFloat{withEitherZero(operand(1)), type}.number()));
  auto *make = StringSwitch<decltype(&Z3_mk_fpa_add)>(name)
                   .Case("addf", Z3_mk_fpa_add)
                   .Case("subf", Z3_mk_fpa_sub)
                   .Case("mulf", Z3_mk_fpa_mul)
                   .Default(nullptr);
  if (!make)
    return std::nullopt;
  return bitsOf(make(context, nearest, a, operand(1).number()));
}

std::optional<expr> FloatEncoder::value() {
  SymbolicFloat a = operand(0);
  if (name == "negf")
    return concat(~a.signBit(), a.magnitude());
  if (name == "absf")
    return concat(context.bv_val(0, 1), a.magnitude());
  if (name == "copysign")
    return concat(SymbolicFloat{withEitherZero(operand(1)), type}.signBit(),
                  a.magnitude());
  if (name == "cmpf")
    return bitOf(compare());
  if (name == "isnan" || name == "isinf")
    return bitOf(name == "isnan" ? a.isNan() : a.isInfinite());
  if (name == "isfinite" || name == "isnormal")
    return bitOf(name == "isfinite" ? a.isFinite()
                                    : a.isFinite() && a.exponent() != 0);
  if (is_contained({"maximumf", "minimumf", "maxnumf", "minnumf", "clampf"},
                   name))
    return extremum();
  if (name == "extf")
    return extend();
  if (name == "fptosi" || name == "fptoui")
    return toInteger();
  if (is_contained({"floor", "ceil", "trunc", "round", "roundeven"}, name))
    return toWhole();
  if (name == "remf")
    return remainder();
  if (name == "powf" || name == "fpowi")
    return power();
  if (is_contained({"acos",  "acosh",  "asin",  "asinh", "atan",
                    "atan2", "atanh",  "cbrt",  "cos",   "cosh",
                    "erf",   "erfc",   "exp",   "exp2",  "expm1",
                    "log",   "log10",  "log1p", "log2",  "rsqrt",
                    "sin",   "sincos", "sinh",  "tan",   "tanh"},
                   name))
    return unknownFunction();
  if (std::optional<expr> simple = withUnit())
    return simple;
  return arithmetic();
}

std::optional<expr> FloatEncoder::encode() {
  std::optional<expr> result = value();
  if (!result || !op.flags)
    return result;
  std::vector<SymbolicFloat> values = {{*result, type}};
  for (unsigned i = 0; i < op.operands.size(); ++i)
    values.push_back(operand(i));
  for (const SymbolicFloat &each : values)
    if (each.type.isFloat())
      op.poisonIf((op.has(Nnan) && each.isNan()) ||
                  (op.has(Ninf) && each.isInfinite()));
  return type.isFloat() ? withEitherZero(values[0]) : *result;
}

std::optional<expr> proof::encodeFloatOp(SymbolicOp &op) {
  return FloatEncoder(op).encode();
}
