// The element types in which rules are proved and measured.

#ifndef UPRAISE_TABLEGEN_PROVE_TYPE_H
#define UPRAISE_TABLEGEN_PROVE_TYPE_H

#include "llvm/ADT/APFloat.h"

#include <cmath>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace upraise::tblgen::proof {

struct Type {
  /// What a float has besides its finite numbers.
  enum class Specials {
    Ieee,
    /// No infinities. The highest magnitude is NaN.
    OnlyNan,
    /// No infinities. The bits of -0 are NaN.
    NanForMinusZero,
    None,
  };

  unsigned width = 0;
  /// A float's significant bits, the hidden one included. 0 for the others.
  unsigned precision = 0;
  /// What a float adds to an exponent to store it.
  int bias = 0;
  Specials specials = Specials::Ieee;
  bool isIndex = false;

  static Type integer(unsigned width) { return {width}; }
  static Type f16() { return {16, 11, 15}; }
  static Type bf16() { return {16, 8, 127}; }
  static Type tf32() { return {19, 11, 127}; }
  static Type f32() { return {32, 24, 127}; }
  static Type f64() { return {64, 53, 1023}; }
  /// A float too small for any arithmetic, which stands in for the others.
  static Type ranks(unsigned precision) {
    return {precision + 2, precision, 1};
  }
  static Type index(unsigned width = 64) {
    return {width, 0, 0, Specials::Ieee, true};
  }
  /// MLIR's floats, but for f80 and f8E8M0FNU, whose bits are no sign, exponent
  /// and fraction.
  static std::vector<Type> floats();
  static std::optional<Type> parse(llvm::StringRef name);

  bool isFloat() const { return precision > 0; }
  bool isInteger() const { return !isFloat() && !isIndex; }
  /// Whether it is in one of these TypeClasses.
  bool isIn(unsigned classes) const;
  /// Whether it is a float that Z3's theory cannot compute in.
  bool isSmall() const { return isFloat() && width < 16; }
  bool hasInfinities() const { return specials == Specials::Ieee; }
  bool hasNan() const { return specials != Specials::None; }
  bool hasMinusZero() const { return specials != Specials::NanForMinusZero; }
  /// Whether this is a float with each value of `other`, and for an integer,
  /// read as signed or as unsigned.
  bool holds(Type other) const;
  unsigned exponentWidth() const { return width - precision; }
  int minExponent() const { return 1 - bias; }
  int maxExponent() const {
    return (1 << exponentWidth()) - 1 - hasInfinities() - bias;
  }
  double largest() const;
  const llvm::fltSemantics &semantics() const;
  /// As MLIR spells it.
  std::string name() const;
  /// For reports, where an index has its width too.
  std::string str() const;

  /// What `value` rounds to. Where there is no NaN, that becomes zero.
  llvm::APFloat nearest(double value) const;
  /// Its bits. ranks() has this only for zeros, infinities and NaN.
  llvm::APInt bitsOf(double value) const;
  /// The float with these bits as an f128, which holds each of them.
  llvm::APFloat toQuad(const llvm::APInt &bits) const;
  /// This rounds a wide integer or an f128.
  double toDouble(const llvm::APInt &bits) const;

  auto fields() const {
    return std::tie(isIndex, width, precision, bias, specials);
  }
  bool operator==(const Type &other) const {
    return fields() == other.fields();
  }
  bool operator!=(const Type &other) const { return !(*this == other); }
  bool operator<(const Type &other) const { return fields() < other.fields(); }
};

/// Whether the verifier of the arith cast `name` accepts these types.
bool canCast(llvm::StringRef name, Type from, Type to);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_TYPE_H
