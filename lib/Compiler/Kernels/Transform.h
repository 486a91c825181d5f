// The Fourier transform of the complex numbers in a bundle, for any length.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_TRANSFORM_H
#define UPRAISE_LIB_COMPILER_KERNELS_TRANSFORM_H

#include "Kernels/Bundle.h"
#include "Kernels/Table.h"

namespace upraise::compiler {

/// A complex number takes two slots of a bundle.
Complex loadPoint(const Bundle &bundle, const Poly &half, const Poly &point);
void storePoint(const Complex &z, const Bundle &bundle, const Poly &half,
                const Poly &point);

/// A length with only small prime factors takes Stockham's passes, which go to
/// and fro between the halves of the bundle, and leave the result in order. Any
/// other becomes a convolution of such a length, by Bluestein's method.
class Transform {
public:
  /// How many points the bundle needs.
  static Poly roomFor(const Poly &length);

  /// Writes the code that runs once: the choice of passes, and the tables.
  Transform(const Bundle &bundle, const Poly &length, int sign);
  /// Takes the first half, and returns the one that the result is in.
  Poly run() const;

private:
  /// Some passes in a row.
  struct Passes {
    int64_t radix;
    Poly count;
  };

  void planStatic();
  void planDynamic();
  void prepareConvolution() const;

  Poly halfAfter(const Poly &rounds, Poly passes = 0) const;
  void runPasses(const Poly &round) const;
  void pass(const Poly &half, int64_t radix, const Poly &done,
            const Poly &left) const;
  void clearFrom(const Poly &first) const;

  const Bundle &bundle;
  Emitter &emit;
  Poly length;
  int sign;
  Table roots, chirp, taps;
  /// The length of the passes, and one if that is a convolution's.
  Poly size, convolves;
  llvm::SmallVector<Passes> plan;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_TRANSFORM_H
