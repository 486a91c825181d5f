#include "Kernels/Butterfly.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace mlir;
using namespace upraise::compiler;

/// That of `steps` / `n` turns, between -pi and pi.
static double angleOf(size_t steps, size_t n) {
  return 2 * llvm::numbers::pi * std::remainder(double(steps), double(n)) /
         double(n);
}

/// Radix two: the even elements, and the odd ones turned.
static SmallVector<Complex> ofEvenLength(ArrayRef<Complex> x, int sign) {
  size_t n = x.size();
  std::array<SmallVector<Complex>, 2> halves;
  for (size_t j = 0; j < n; ++j)
    halves[j % 2].push_back(x[j]);
  SmallVector<Complex> low = butterfly(halves[0], sign),
                       high = butterfly(halves[1], sign);
  for (size_t k = 0; k < n / 2; ++k) {
    Complex even = low[k], odd = high[k];
    double angle = sign * angleOf(k, n);
    if (4 * k == n)
      odd = odd.quarterTurned(sign);
    else if (k > 0)
      odd = odd *
            Complex{odd.re.like(std::cos(angle)), odd.re.like(std::sin(angle))};
    low[k] = even + odd;
    high[k] = even - odd;
  }
  llvm::append_range(low, high);
  return low;
}

/// The elements j and n - j share their cosine, and so do the results k and
/// n - k.
static SmallVector<Complex> ofOddLength(ArrayRef<Complex> x, int sign) {
  size_t n = x.size();
  SmallVector<Complex> sums, differences, y(n, x[0]);
  for (size_t j = 1; j <= n / 2; ++j) {
    sums.push_back(x[j] + x[n - j]);
    differences.push_back(x[j] - x[n - j]);
    y[0] = y[0] + sums.back();
  }
  for (size_t k = 1; k <= n / 2; ++k) {
    Complex even = x[0], odd = differences[0] * std::sin(angleOf(k, n));
    for (size_t j = 1; j <= n / 2; ++j) {
      even = even + sums[j - 1] * std::cos(angleOf(j * k, n));
      if (j > 1)
        odd = odd + differences[j - 1] * std::sin(angleOf(j * k, n));
    }
    y[k] = even + odd.quarterTurned(sign);
    y[n - k] = even - odd.quarterTurned(sign);
  }
  return y;
}

SmallVector<Complex> upraise::compiler::butterfly(ArrayRef<Complex> x,
                                                  int sign) {
  return x.size() % 2 == 0 ? ofEvenLength(x, sign) : ofOddLength(x, sign);
}
