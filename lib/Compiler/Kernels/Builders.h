// The code generators that patterns/lower/Kernels.td chooses from.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_BUILDERS_H
#define UPRAISE_LIB_COMPILER_KERNELS_BUILDERS_H

#include "Kernels/Emitter.h"
#include "Object/Target.h"
#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

/// A group, and the function body that is to compute it.
struct Kernel {
  up::GroupOp group;
  const Target &target;
  mlir::Block &body;
  llvm::SmallVector<StoredTensor, 0> inputs;
  StoredTensor output;

  mlir::Block &contents() const { return group->getRegion(0).front(); }
  mlir::Value result() const {
    return contents().getTerminator()->getOperand(0);
  }
};

/// "loops": any group without a contraction.
void buildLoops(const Kernel &kernel);
/// "tile": a contraction and its epilogue.
void buildTile(const Kernel &kernel);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_BUILDERS_H
