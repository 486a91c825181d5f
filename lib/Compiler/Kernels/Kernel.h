// What the code generators share, and those that patterns/lower/Kernels.td
// chooses from.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H
#define UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H

#include "IR/Roles.h"
#include "Kernels/Evaluator.h"
#include "Target/Target.h"

namespace upraise::compiler {

/// A group, and the function that is to compute it. Each thread runs that.
struct Kernel {
  up::GroupOp group;
  const Target &target;
  Emitter &emit;
  Memory inputs;
  StoredTensor output;

  mlir::Value result() const {
    return group->getRegion(0).front().getTerminator()->getOperand(0);
  }
  Evaluator evaluator() const { return {emit, inputs}; }

  /// Given the elements `at` of the anchor's result, applies the ops after it,
  /// and stores what they give.
  void finish(llvm::ArrayRef<Index> at, int64_t lanes, mlir::Value value) const;

  using Elements = llvm::function_ref<mlir::Value(Evaluator &, const Indices &,
                                                  int64_t lanes)>;
  /// Stores `elements` in `to`, for `counts` indices from its origin on.
  void fill(const StoredTensor &to, const Sizes &counts,
            Elements elements) const;
  void stage(const StoredTensor &to, const Sizes &counts,
             mlir::Value tensor) const;
  /// Sets all of `tensor` to zero, with its padding.
  void clear(const StoredTensor &tensor) const;
};

/// "loops": any group without an anchor.
void buildLoops(const Kernel &kernel);
/// "tile": a contraction.
void buildTile(const Kernel &kernel);
/// "winograd": a 3x3 convolution.
void buildWinograd(const Kernel &kernel);
/// The copy that gives that its filter.
void buildWinogradFilter(const Kernel &kernel);
/// "window": a depthwise convolution or a pool.
void buildWindow(const Kernel &kernel);
/// "rows": a softmax or a norm.
void buildRows(const Kernel &kernel);
/// "attention"
void buildAttention(const Kernel &kernel);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H
