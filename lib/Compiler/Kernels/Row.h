// Passes over one row of f32 or f64 numbers in a kernel's scratch memory.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_ROW_H
#define UPRAISE_LIB_COMPILER_KERNELS_ROW_H

#include "Kernels/Emitter.h"
#include "Kernels/Math.h"

namespace upraise::compiler {

/// Passes run on whole vectors, and may write this far past a row's end.
constexpr int64_t rowSlack = 32;

class Row {
public:
  /// The row is the last dimension of `memory`, at the indices `outer`.
  Row(Emitter &emit, const StoredTensor &memory, Indices outer, Poly length);

  // These two are f64, in which no sum overflows, and that of a constant row is
  // exact.
  Real mean();
  /// The mean of the squared differences from the f32 `centre`.
  Real spreadAround(const Real &centre);

  struct Exponentials {
    Real shift, total;
  };
  /// Sums exp(x - shift), where that is the largest x. With `allowsEmpty`, the
  /// shift of a row of -inf is zero. `keeps` replaces each x by its term.
  Exponentials exponentiate(bool allowsEmpty, bool keeps);
  /// What makes the terms add up to one, or for an empty row, zero.
  static Real scaleFor(const Real &total);

  Real constant(double value);

private:
  Indices at(const Poly &position) const;
  void pad(const Real &value);
  Real sum(mlir::Type type,
           llvm::function_ref<Real(const Real &, const Indices &)> term);
  Real wideMean(llvm::function_ref<Real(const Real &)> term);

  Emitter &emit;
  const StoredTensor &memory;
  Indices outer;
  Poly length;
  int64_t width;
  Poly vectors;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_ROW_H
