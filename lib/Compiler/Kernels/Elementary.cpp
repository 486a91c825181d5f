// The polynomials interpolate at Chebyshev's points.

#include "Kernels/Elementary.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Predicate = arith::CmpFPredicate;

Real compiler::tanhOf(const Real &x) {
  // From there on it rounds to 1.
  Real size = x.apply<math::AbsFOp>().clamped(0, 20);
  Real less = (size * 2.0).expMinusOne();
  return (less / (less + 2.0)).withSignOf(x);
}

Real compiler::erfOf(const Real &x) {
  // erf(x) / x - 1 in x^2, up to 1.
  constexpr double nearFactors[] = {
      -7.795898827002142e-10, 1.3720064546777686e-08, -1.6208483801871705e-07,
      1.6447424703317362e-06, -1.492473690741966e-05, 0.00012055294904839707,
      -0.0008548325975389692, 0.0052239776071164225,  -0.02686617064323777,
      0.11283791670945006,    -0.37612638903183543,   0.12837916709551256};
  // erfc(x) exp(x^2) in (x - 3) / (x + 3), from 1 to 6.
  constexpr double farFactors[] = {
      1.2801900862962662e-06, 2.023603179641757e-06, -8.008021319412685e-06,
      -1.284889451252353e-05, 6.406182073530546e-05, 4.525472635483354e-05,
      -0.0005970623517093284, 0.0007077464443901538, 0.004269136347508256,
      -0.024392499318273194,  0.07166583719774874,   -0.15011593650078744,
      0.24560380171233195,    -0.32623356004303716,  0.17900115118138996};
  Real size = x.apply<math::AbsFOp>().clamped(0, 6), one = x.like(1);
  Real square = size * size;
  Real near = size * square.polynomial(nearFactors) + size;
  Real far = one - (square * -llvm::numbers::log2e).exp2OfNegative() *
                       ((size - 3.0) / (size + 3.0)).polynomial(farFactors);
  return size.select(Predicate::OLT, one, near, far).withSignOf(x);
}

Real compiler::logOf(const Real &x) {
  using Limits = std::numeric_limits<double>;
  // (2 atanh(s) / s - 2) / s^2 in s^2, up to (3 - sqrt(8))^2.
  constexpr double factors[] = {0.14616449685043406, 0.15331721600556042,
                                0.18182889125261723, 0.2222221113479508,
                                0.28571428625975487, 0.39999999999899505,
                                0.666666666666667};
  auto ifSubnormal = [&](double then, double otherwise) {
    return x.select(Predicate::OLT, x.like(Limits::min()), x.like(then),
                    x.like(otherwise));
  };
  auto [fraction, power] = (x * ifSubnormal(0x1p54, 1)).takenApart();
  Real exponent = power - ifSubnormal(54, 0);
  // log(1 + f) = 2 atanh(s), with the largest terms added last.
  Real f = fraction - 1.0, s = f / (f + 2.0), square = s * s;
  Real half = f * f * 0.5;
  Real small =
      s * (square * square.polynomial(factors) + half) + exponent * ln2Tail;
  Real finite = exponent * ln2Head + (f - (half - small));

  Real zero = x.like(0), infinity = x.like(Limits::infinity());
  Real positive = x.select(Predicate::OLT, infinity, finite, x);
  Real other = x.select(Predicate::OEQ, zero, x.like(-Limits::infinity()),
                        x.like(Limits::quiet_NaN()));
  return x.select(Predicate::OGT, zero, positive, other);
}
