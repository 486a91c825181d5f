// The ops that take or give floats.

#include "Prove/Symbolic.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using z3::expr;

namespace {

class FloatEncoder {
public:
  explicit FloatEncoder(SymbolicOp &op)
      : op(op), context(op.context()), name(op.term.name), type(op.term.type),
        nan(op.nan), nearest(context, Z3_mk_fpa_rne(context)) {}

  std::optional<expr> encode();

private:
  SymbolicFloat operand(unsigned index) const {
    SymbolicFloat given{op.operands[index], op.term.operands[index]->type};
    return type == op.term.type ? given : given.widened(type);
  }
  expr bitsOf(Z3_ast made) const { return bitsOfNumber({context, made}, nan); }
  expr withEitherZero(const SymbolicFloat &value) const;
  expr compare() const;
  expr extremum() const;
  expr convert(const SymbolicFloat &a);
  expr toInteger();
  expr toWhole() const;
  expr remainder();
  expr unknownFunction() const;
  expr power() const;
  std::optional<expr> withUnit() const;
  std::optional<expr> arithmetic() const;
  std::optional<expr> rounding();
  std::optional<expr> value();

  SymbolicOp &op;
  z3::context &context;
  StringRef name;
  /// That of the result, or a wider one in which it is computed.
  Type type;
  expr nan, nearest;
};

} // namespace

/// Under nsz, the sign of a zero is the op's choice.
expr FloatEncoder::withEitherZero(const SymbolicFloat &value) const {
  const Term *flags = op.term.flags;
  if (!flags || !((flags->bits.getZExtValue() | flags->number) & Nsz))
    return value.bits;
  return ite(op.has(Nsz) && value.isZero(), value.withSign(bitOf(op.choose())),
             value.bits);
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
        true, {propagatingExtremum(false, a, operand(2), nan), type}, b, nan);
  bool isMax = name.starts_with("max");
  if (!name.ends_with("numf"))
    return propagatingExtremum(isMax, a, b, nan);
  expr takesB = a.isNan() || (isMax ? a.isLess(b) : b.isLess(a));
  expr areZeros = a.isZero() && b.isZero();
  if (!areZeros.simplify().is_false())
    takesB = takesB || (areZeros && op.choose());
  return ite(takesB, b.bits, a.bits);
}

/// A NaN that the type does not have is poison.
expr FloatEncoder::convert(const SymbolicFloat &a) {
  if (!type.hasNan())
    op.poisonIf(a.isNan());
  return a.converted(type, nan, op.term.predicate);
}

/// The significand, shifted by the exponent.
static expr wholePart(const SymbolicFloat &a, unsigned width, unsigned depth) {
  // Two clamps of one value then share the circuit for that value.
  if (a.bits.is_ite() && depth > 0)
    return ite(a.bits.arg(0),
               wholePart({a.bits.arg(1), a.type}, width, depth - 1),
               wholePart({a.bits.arg(2), a.type}, width, depth - 1));
  unsigned point = a.type.precision - 1, wide = std::max(point + width, 16U);
  expr exponent = resize(a.exponent(), wide, false) - a.type.bias;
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
  // Compares with the first float outside the range, in one direction.
  auto isInside = [&](const APInt &magnitude, bool isNegative) {
    if (magnitude.roundToDouble() > a.type.largest())
      return a.isFinite();
    APFloat number(a.type.semantics());
    number.convertFromAPInt(magnitude, /*IsSigned=*/false,
                            APFloat::rmTowardPositive);
    if (isNegative)
      number.changeSign();
    SymbolicFloat outside{numeral(context, number.bitcastToAPInt()), a.type};
    return isNegative ? outside.isLess(a) : a.isLess(outside);
  };
  bool isSigned = name == "fptosi";
  APInt beyond = APInt::getOneBitSet(type.width + 1, type.width - isSigned);
  APInt below = isSigned ? beyond + 1 : APInt(1, 1);
  op.poisonIf(!isInside(below, true) || !isInside(beyond, false));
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
        ite(a.exponent() == int(type.bias + i),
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
  return ite(a.isNan(), nan, concat(a.signBit(), whole));
}

/// Its digits are left open, because a circuit for them is too large.
expr FloatEncoder::remainder() {
  SymbolicFloat a = operand(0), b = operand(1);
  SymbolicFloat digits{op.uninterpreted({a.magnitude(), b.magnitude()}), type};
  SymbolicFloat size{concat(context.bv_val(0, 1), digits.magnitude()), type};
  if (!type.hasNan())
    op.poisonIf(b.isZero());
  return ite(!a.isFinite() || b.isNan() || b.isZero(), nan,
             ite(ult(a.magnitude(), b.magnitude()), a.bits,
                 size.withSign(a.signBit())));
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
    b.bits = b.withSign(~b.signBit());
  const SymbolicFloat &other = isUnit(0) ? b : a;
  expr sign = name == "mulf" ? a.signBit() ^ b.signBit()
                             : ite(other.isZero(), a.signBit() & b.signBit(),
                                   other.signBit());
  return ite(other.isNan(), nan, other.withSign(sign));
}

/// The ops that round, which are left to Z3's theory.
std::optional<expr> FloatEncoder::arithmetic() const {
  if (name == "sitofp" || name == "uitofp") {
    // Z3 mishandles very narrow integers.
    expr wide = resize(op.operands[0], op.term.operands[0]->type.width + 2,
                       name == "sitofp");
    return bitsOf(Z3_mk_fpa_to_fp_signed(context, nearest, wide,
                                         floatSort(context, type)));
  }
  expr a = operand(0).number();
  if (name == "sqrt")
    return bitsOf(Z3_mk_fpa_sqrt(context, nearest, a));
  if (name == "fma")
    return bitsOf(Z3_mk_fpa_fma(context, nearest, a, operand(1).number(),
                                operand(2).number()));
  if (name == "divf")
    return bitsOf(Z3_mk_fpa_div(context, nearest, a,
                                SymbolicFloat{op.term.type.hasMinusZero()
                                                  ? withEitherZero(operand(1))
                                                  : operand(1).bits,
                                              type}
                                    .number()));
  auto *make = StringSwitch<decltype(&Z3_mk_fpa_add)>(name)
                   .Case("addf", Z3_mk_fpa_add)
                   .Case("subf", Z3_mk_fpa_sub)
                   .Case("mulf", Z3_mk_fpa_mul)
                   .Default(nullptr);
  if (!make)
    return std::nullopt;
  return bitsOf(make(context, nearest, a, operand(1).number()));
}

/// A small float, with at most 5 digits, computes in a type so wide that
/// rounding twice is like rounding once.
std::optional<expr> FloatEncoder::rounding() {
  if (!type.isSmall())
    return is_contained({"floor", "ceil", "trunc", "round", "roundeven"}, name)
               ? toWhole()
               : arithmetic();
  FloatEncoder wide(op);
  wide.type = name == "fma"                               ? Type::f64()
              : name.ends_with("itofp") || name == "sqrt" ? Type::f32()
                                                          : Type::tf32();
  wide.nan = numeral(context, wide.type.bitsOf(NAN));
  std::optional<expr> result = wide.rounding();
  return result ? std::optional(convert({*result, wide.type})) : std::nullopt;
}

std::optional<expr> FloatEncoder::value() {
  SymbolicFloat a = operand(0);
  if (name == "negf")
    return a.withSign(~a.signBit());
  if (name == "absf")
    return a.withSign(context.bv_val(0, 1));
  if (name == "copysign")
    return a.withSign(
        SymbolicFloat{withEitherZero(operand(1)), type}.signBit());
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
  if (name == "extf" || name == "truncf")
    return convert(a);
  if (name == "fptosi" || name == "fptoui")
    return toInteger();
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
  return rounding();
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
