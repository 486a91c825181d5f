// Complex numbers that all lines of a Fourier transform share.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_TABLE_H
#define UPRAISE_LIB_COMPILER_KERNELS_TABLE_H

#include "Kernels/Butterfly.h"
#include "Kernels/Emitter.h"

namespace upraise::compiler {

/// It lies in scratch memory, so each thread fills its own.
class Table {
public:
  Table(Emitter &emit, mlir::Type element, const Poly &room);

  /// The same entry in all lanes.
  Complex at(const Poly &position, int64_t lanes = 1) const;
  void set(const Lanes &run, const Complex &z) const;
  /// Sets each entry k below `count` to e^(sign 2 pi i k / n).
  void setRoots(const Poly &count, const Poly &n, int sign) const;

private:
  Complex at(const Lanes &run) const;

  Emitter &emit;
  StoredTensor parts;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_TABLE_H
