// Functions of f64 numbers, without branches, so that they run on vectors. Each
// is within 3 ulp, and has libm's answer for zeros, infinities and NaN.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_ELEMENTARY_H
#define UPRAISE_LIB_COMPILER_KERNELS_ELEMENTARY_H

#include "Kernels/Math.h"

namespace upraise::compiler {

Real tanhOf(const Real &x);
Real erfOf(const Real &x);
Real logOf(const Real &x);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_ELEMENTARY_H
