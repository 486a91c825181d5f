// Sorts the rows of a product with a gate by their keys, so that those of one
// matrix make up blocks. Each thread does so for itself.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_ROUTES_H
#define UPRAISE_LIB_COMPILER_KERNELS_ROUTES_H

#include "IR/Gate.h"
#include "Kernels/Blocks.h"
#include "Kernels/Kernel.h"

namespace upraise::compiler {

class Routes {
public:
  Routes(const Kernel &kernel, const Gate &gate);

  /// The row that has this place in the sorted order.
  Poly rowAt(const Poly &place) const;

  /// Gives this thread its share of the `panels` of the matrices that have any
  /// rows. A block is one key, and up to `most` places.
  void
  shareOut(const Poly &panels, const Poly &most,
           llvm::function_ref<void(const Patch &block, const Interval &panels)>
               body) const;

private:
  Poly read(const StoredTensor &list, const Poly &at, const Poly &extent) const;
  void write(const StoredTensor &list, const Poly &at, const Poly &value) const;
  Poly costOf(const Poly &count) const;

  Emitter &emit;
  Poly numRows, numKeys, totalCost;
  /// For each key, how many rows have it.
  StoredTensor counts;
  StoredTensor order;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_ROUTES_H
