// Polynomials with integer coefficients: the sizes of tensors, and indices.

#ifndef UPRAISE_LIB_COMPILER_SIZES_POLY_H
#define UPRAISE_LIB_COMPILER_SIZES_POLY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace upraise::compiler {

/// Affine expressions will not do: with dynamic shapes, an index is multiplied
/// by sizes. No variable is ever negative.
class Poly {
public:
  struct Term {
    int64_t factor;
    /// Sorted.
    llvm::SmallVector<unsigned, 2> variables;
  };

  Poly(int64_t constant = 0) : Poly(Term{constant, {}}) {}
  explicit Poly(const Term &term);
  static Poly variable(unsigned id) { return Poly(Term{1, {id}}); }

  /// The lowest degree first. Zero has none.
  llvm::ArrayRef<Term> terms() const { return sum; }
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const;
  bool hasNoNegativeTerm() const;
  /// Whether the product of two such has no factor that overflows.
  bool isModerate() const;
  bool uses(unsigned variable) const;
  /// The greatest common divisor of the factors.
  int64_t content() const;

  Poly substitute(llvm::function_ref<Poly(unsigned)> valueOf) const;
  /// The multiples of `divisor` that its terms make up, and the other terms.
  std::pair<Poly, Poly> split(const Poly &divisor) const;
  /// With each factor rounded up to a multiple of `unit`.
  Poly roundedUp(int64_t unit) const;

  friend Poly operator+(const Poly &a, const Poly &b);
  friend Poly operator*(const Poly &a, const Poly &b);
  friend Poly operator-(const Poly &a, const Poly &b) { return a + b * -1; }
  friend bool operator<(const Poly &a, const Poly &b);
  friend bool operator==(const Poly &a, const Poly &b);
  friend bool operator!=(const Poly &a, const Poly &b) { return !(a == b); }
  Poly &operator+=(const Poly &other) { return *this = *this + other; }
  Poly &operator*=(const Poly &other) { return *this = *this * other; }

private:
  void add(const Term &term);

  llvm::SmallVector<Term, 2> sum;
};

using Sizes = llvm::SmallVector<Poly, 4>;

Poly product(llvm::ArrayRef<Poly> factors);
/// A polynomial that is never below either.
Poly envelope(const Poly &a, const Poly &b);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_SIZES_POLY_H
