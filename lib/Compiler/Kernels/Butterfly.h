// Short Fourier transforms, in registers.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_BUTTERFLY_H
#define UPRAISE_LIB_COMPILER_KERNELS_BUTTERFLY_H

#include "Kernels/Math.h"

namespace upraise::compiler {

struct Complex {
  Real re, im;

  Complex operator+(const Complex &z) const { return {re + z.re, im + z.im}; }
  Complex operator-(const Complex &z) const { return {re - z.re, im - z.im}; }
  Complex operator*(const Complex &z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }
  Complex operator*(double factor) const { return {re * factor, im * factor}; }
  Complex conjugate() const { return {re, im.apply<mlir::arith::NegFOp>()}; }
  /// Times i or -i.
  Complex quarterTurned(int sign) const {
    return sign > 0 ? Complex{conjugate().im, re} : Complex{im, re}.conjugate();
  }
};

/// For each k, the sum of x[j] e^(sign 2 pi i j k / n).
llvm::SmallVector<Complex> butterfly(llvm::ArrayRef<Complex> x, int sign);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_BUTTERFLY_H
