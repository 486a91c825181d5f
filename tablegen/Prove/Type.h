// The element types in which rules are proved and measured.

#ifndef UPRAISE_TABLEGEN_PROVE_TYPE_H
#define UPRAISE_TABLEGEN_PROVE_TYPE_H

#include "llvm/ADT/APFloat.h"

#include <cmath>
#include <optional>
#include <string>
#include <tuple>

namespace upraise::tblgen::proof {

struct Type {
  unsigned width = 0;
  /// A float's significant bits, the hidden one included. 0 for the others.
  unsigned precision = 0;
  bool isIndex = false;

  static Type integer(unsigned width) { return {width}; }
  static Type f16() { return {16, 11}; }
  static Type bf16() { return {16, 8}; }
  static Type f32() { return {32, 24}; }
  static Type f64() { return {64, 53}; }
  /// A float too small for any arithmetic, which stands in for the others.
  static Type ranks(unsigned precision) { return {precision + 2, precision}; }
  static Type index() { return {64, 0, true}; }
  static std::optional<Type> parse(llvm::StringRef name);

  bool isFloat() const { return precision > 0; }
  bool isInteger() const { return !isFloat() && !isIndex; }
  /// Whether it is in one of these TypeClasses.
  bool isIn(unsigned classes) const;
  unsigned exponentWidth() const { return width - precision; }
  int maxExponent() const { return (1 << (exponentWidth() - 1)) - 1; }
  const llvm::fltSemantics &semantics() const;
  std::string str() const;

  /// The nearest float of this type.
  llvm::APFloat nearest(double value) const;
  /// Its bits. ranks() has this only for zeros, infinities and NaN.
  llvm::APInt bitsOf(double value) const;
  double toDouble(const llvm::APInt &bits) const;

  auto fields() const { return std::tie(width, precision, isIndex); }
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
