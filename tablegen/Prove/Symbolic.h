// What arith and math ops mean, as formulas for Z3. Each value is a bit vector.

#ifndef UPRAISE_TABLEGEN_PROVE_SYMBOLIC_H
#define UPRAISE_TABLEGEN_PROVE_SYMBOLIC_H

#include "Prove/Term.h"

#include <z3++.h>

#include <functional>

namespace upraise::tblgen::proof {

z3::expr numeral(z3::context &context, const llvm::APInt &value);
inline z3::expr bitOf(const z3::expr &condition) {
  z3::context &context = condition.ctx();
  return ite(condition, context.bv_val(1, 1), context.bv_val(0, 1));
}
inline z3::expr resize(const z3::expr &bits, unsigned width, bool isSigned) {
  unsigned from = bits.get_sort().bv_size();
  return width <= from ? bits.extract(width - 1, 0)
         : isSigned    ? z3::sext(bits, width - from)
                       : z3::zext(bits, width - from);
}

/// Compares work on the bits, which is far quicker than Z3's theory of floats.
struct SymbolicFloat {
  z3::expr bits;
  Type type;

  z3::expr constant(double value) const;
  z3::expr signBit() const {
    return bits.extract(type.width - 1, type.width - 1);
  }
  z3::expr magnitude() const { return bits.extract(type.width - 2, 0); }
  z3::expr exponent() const {
    return bits.extract(type.width - 2, type.precision - 1);
  }
  z3::expr fraction() const { return bits.extract(type.precision - 2, 0); }
  z3::expr isNegative() const { return signBit() == 1; }
  z3::expr isZero() const;
  z3::expr isFinite() const;
  z3::expr isInfinite() const;
  z3::expr isNan() const;
  /// These two are false for a NaN.
  z3::expr isLess(const SymbolicFloat &other) const;
  z3::expr isEqual(const SymbolicFloat &other) const;
  /// In Z3's theory of floats, and widened if it is small.
  z3::expr number() const;

  /// The bits with another sign bit, where the type has them.
  z3::expr withSign(const z3::expr &sign) const;
  /// The bits in `to`, in a rounding mode of arith.truncf. A NaN is `nan`.
  z3::expr converted(Type to, const z3::expr &nan,
                     llvm::StringRef mode = "") const;
  /// In a type that holds each value of this one.
  SymbolicFloat widened(Type to) const;
};

z3::sort floatSort(z3::context &context, Type type);
/// The bits of a float of Z3's theory. A NaN is `nan`.
z3::expr bitsOfNumber(const z3::expr &number, const z3::expr &nan);

/// One op: what it is given, and what it does besides giving a value.
struct SymbolicOp {
  const Term &term;
  std::vector<z3::expr> operands;
  std::optional<z3::expr> flags;
  /// The bits of a NaN that the op makes.
  z3::expr nan;
  /// Gives a new condition that the op may decide either way.
  std::function<z3::expr()> choose;

  z3::expr isPoison, isUndefined;

  z3::context &context() const { return nan.ctx(); }
  z3::expr has(Flag flag) const { return (*flags & int(flag)) != 0; }
  void poisonIf(const z3::expr &condition) { isPoison = isPoison || condition; }
  /// An unknown function of `arguments`, with the op's name and type.
  z3::expr uninterpreted(const std::vector<z3::expr> &arguments) const;
};

/// These give nothing for an op that they do not know.
std::optional<z3::expr> encodeIntegerOp(SymbolicOp &op);
std::optional<z3::expr> encodeFloatOp(SymbolicOp &op);

/// Whether the guard on numbers `guard` holds, if its operands are constants.
z3::expr encodeGuard(const Term &guard, const std::vector<z3::expr> &operands);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_SYMBOLIC_H
