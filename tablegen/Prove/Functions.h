// The real functions that ops stand for, in two precisions.

#ifndef UPRAISE_TABLEGEN_PROVE_FUNCTIONS_H
#define UPRAISE_TABLEGEN_PROVE_FUNCTIONS_H

#include "Prove/Term.h"

#include <mpfr.h>

namespace upraise::tblgen::proof {

/// Integers, booleans and the floats of each type are held as these.
using Real = long double;

/// Both take two arguments, of which they may ignore the second.
struct Function {
  Real (*quick)(Real, Real) = nullptr;
  void (*precise)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr) = nullptr;
};

/// For an op or a reduction. Empty for select, compares, fma and unknown ops.
Function functionOf(const Term &term);

/// To the nearest value of the float type `type`.
Real roundTo(Real value, Type type);
/// The distance between the floats of `type` around `value`.
Real ulpOf(Real value, Type type);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_FUNCTIONS_H
