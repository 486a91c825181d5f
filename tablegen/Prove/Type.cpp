#include "Prove/Type.h"

#include "Rule/Ops.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

std::optional<Type> Type::parse(StringRef name) {
  for (Type type : {f16(), bf16(), f32(), f64(), index()})
    if (name == type.str())
      return type;
  unsigned width = 0;
  if (!name.consume_front("i") || name.getAsInteger(10, width) || width == 0)
    return std::nullopt;
  return integer(width);
}

bool Type::isIn(unsigned classes) const {
  return classes & (isFloat() ? Floats : Integers);
}

const fltSemantics &Type::semantics() const {
  return *this == f16()    ? APFloat::IEEEhalf()
         : *this == bf16() ? APFloat::BFloat()
         : *this == f32()  ? APFloat::IEEEsingle()
                           : APFloat::IEEEdouble();
}

std::string Type::str() const {
  if (isIndex)
    return "index";
  return (*this == bf16() ? "bf"
          : isFloat()     ? "f"
                          : "i") +
         std::to_string(width);
}

APFloat Type::nearest(double value) const {
  APFloat result(value);
  bool losesInfo = false;
  result.convert(semantics(), APFloat::rmNearestTiesToEven, &losesInfo);
  return result;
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

double Type::toDouble(const APInt &bits) const {
  return isFloat() ? APFloat(semantics(), bits).convertToDouble()
                   : bits.signedRoundToDouble();
}

bool proof::canCast(StringRef name, Type from, Type to) {
  bool integers = from.isInteger() && to.isInteger();
  bool floats = from.isFloat() && to.isFloat();
  name.consume_front("arith.");
  return StringSwitch<bool>(name)
      .Cases({"extsi", "extui"}, integers && from.width < to.width)
      .Case("trunci", integers && from.width > to.width)
      .Case("extf", floats && from.width < to.width)
      .Case("truncf", floats && from.width > to.width)
      .Cases({"sitofp", "uitofp"}, from.isInteger() && to.isFloat())
      .Cases({"fptosi", "fptoui"}, from.isFloat() && to.isInteger())
      .Cases({"index_cast", "index_castui"},
             from.isIndex ? to.isInteger() : from.isInteger() && to.isIndex)
      .Case("bitcast", from.width == to.width && !from.isIndex && !to.isIndex)
      .Default(true);
}
