#include "Prove/Type.h"

#include "Rule/Ops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

namespace {

struct Format {
  StringRef name;
  const fltSemantics &semantics;
  Type type;
};

} // namespace

static Format formatOf(StringRef name, const fltSemantics &semantics) {
  using Specials = Type::Specials;
  bool hasMinusZero =
      APFloat::getZero(semantics, /*Negative=*/true).isNegative();
  return {name,
          semantics,
          {APFloat::semanticsSizeInBits(semantics),
           APFloat::semanticsPrecision(semantics),
           1 - APFloat::semanticsMinExponent(semantics),
           APFloat::semanticsHasInf(semantics)    ? Specials::Ieee
           : !APFloat::semanticsHasNaN(semantics) ? Specials::None
           : hasMinusZero                         ? Specials::OnlyNan
                                                  : Specials::NanForMinusZero}};
}

static ArrayRef<Format> formats() {
  static const Format all[] = {
      formatOf("f32", APFloat::IEEEsingle()),
      formatOf("f64", APFloat::IEEEdouble()),
      formatOf("f16", APFloat::IEEEhalf()),
      formatOf("bf16", APFloat::BFloat()),
      formatOf("tf32", APFloat::FloatTF32()),
      formatOf("f128", APFloat::IEEEquad()),
      formatOf("f8E5M2", APFloat::Float8E5M2()),
      formatOf("f8E4M3", APFloat::Float8E4M3()),
      formatOf("f8E3M4", APFloat::Float8E3M4()),
      formatOf("f8E4M3FN", APFloat::Float8E4M3FN()),
      formatOf("f8E5M2FNUZ", APFloat::Float8E5M2FNUZ()),
      formatOf("f8E4M3FNUZ", APFloat::Float8E4M3FNUZ()),
      formatOf("f8E4M3B11FNUZ", APFloat::Float8E4M3B11FNUZ()),
      formatOf("f6E3M2FN", APFloat::Float6E3M2FN()),
      formatOf("f6E2M3FN", APFloat::Float6E2M3FN()),
      formatOf("f4E2M1FN", APFloat::Float4E2M1FN())};
  return all;
}

/// Null for an integer, and for Type::ranks.
static const Format *findFormat(Type type) {
  const Format *found =
      find_if(formats(), [&](const Format &each) { return each.type == type; });
  return found == formats().end() ? nullptr : found;
}

std::vector<Type> Type::floats() {
  std::vector<Type> types;
  for (const Format &format : formats())
    types.push_back(format.type);
  return types;
}

std::optional<Type> Type::parse(StringRef name) {
  if (name == "index")
    return index();
  for (const Format &format : formats())
    if (name == format.name)
      return format.type;
  unsigned width = 0;
  if (!name.consume_front("i") || name.getAsInteger(10, width) || width == 0)
    return std::nullopt;
  return integer(width);
}

bool Type::isIn(unsigned classes) const {
  return classes & (isFloat() ? Floats : Integers);
}

bool Type::holds(Type other) const {
  if (!isFloat() || other.isIndex)
    return false;
  if (other.isInteger())
    return precision >= other.width && maxExponent() + 1 >= int(other.width);
  auto leastBit = [](Type type) {
    return type.minExponent() - int(type.precision);
  };
  return precision >= other.precision && leastBit(*this) <= leastBit(other) &&
         largest() >= other.largest() && hasNan() >= other.hasNan() &&
         hasInfinities() >= other.hasInfinities() &&
         hasMinusZero() >= other.hasMinusZero();
}

double Type::largest() const {
  int lastUnits = specials == Specials::OnlyNan ? 2 : 1;
  return std::ldexp(2 - std::ldexp(lastUnits, 1 - int(precision)),
                    maxExponent());
}

const fltSemantics &Type::semantics() const {
  return findFormat(*this)->semantics;
}

std::string Type::name() const {
  if (!isFloat())
    return isIndex ? "index" : "i" + std::to_string(width);
  const Format *format = findFormat(*this);
  return format ? format->name.str() : "ranks" + std::to_string(width);
}

std::string Type::str() const {
  return isIndex ? name() + std::to_string(width) : name();
}

static APFloat roundTo(APFloat value, const fltSemantics &semantics) {
  bool losesInfo = false;
  value.convert(semantics, APFloat::rmNearestTiesToEven, &losesInfo);
  return value;
}

APFloat Type::nearest(double value) const {
  if (!hasNan())
    value = std::isnan(value) ? 0 : std::clamp(value, -largest(), largest());
  return roundTo(APFloat(value), semantics());
}

APInt Type::bitsOf(double value) const {
  if (*this != ranks(precision))
    return nearest(value).bitcastToAPInt();
  unsigned lowest = precision - (std::isnan(value) ? 2 : 1);
  APInt bits = value == 0 ? APInt(width, 0)
                          : APInt::getBitsSet(width, lowest, width - 1);
  bits.setBitVal(width - 1, std::signbit(value));
  return bits;
}

APFloat Type::toQuad(const APInt &bits) const {
  return roundTo(APFloat(semantics(), bits), APFloat::IEEEquad());
}

double Type::toDouble(const APInt &bits) const {
  if (isFloat())
    return roundTo(APFloat(semantics(), bits), APFloat::IEEEdouble())
        .convertToDouble();
  // APInt's own conversion is wrong for small numbers of more than 64 bits.
  APFloat number(APFloat::IEEEdouble());
  number.convertFromAPInt(bits, /*IsSigned=*/true,
                          APFloat::rmNearestTiesToEven);
  return number.convertToDouble();
}

bool proof::canCast(StringRef name, Type from, Type to) {
  bool integers = from.isInteger() && to.isInteger();
  bool floats = from.isFloat() && to.isFloat();
  name.consume_front("arith.");
  return StringSwitch<bool>(name)
      .Case("extf", floats && from.width < to.width)
      .Case("truncf", floats && from.width > to.width)
      .StartsWith("ext", integers && from.width < to.width)
      .Case("trunci", integers && from.width > to.width)
      .EndsWith("itofp", from.isInteger() && to.isFloat())
      .StartsWith("fpto", from.isFloat() && to.isInteger())
      .StartsWith("index_cast", from.isIndex ? to.isInteger()
                                             : from.isInteger() && to.isIndex)
      .Case("bitcast", from.width == to.width && !from.isIndex && !to.isIndex)
      .Default(true);
}
