// What the code generators share.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H
#define UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H

#include "IR/Anchor.h"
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
  /// Whether the ops after the anchor pass f32 to each other in place of bf16.
  bool skipsRoundings = false;

  mlir::Value result() const {
    return group->getRegion(0).front().getTerminator()->getOperand(0);
  }
  /// One of those that the rule has given.
  int64_t parameter(unsigned number) const {
    return up::GroupOp(group).getParametersAttr()[number];
  }
  Evaluator evaluator() const { return {emit, inputs}; }

  /// Given the elements `at` of the anchor's result, applies the ops after it,
  /// and stores what they give.
  void finish(llvm::ArrayRef<Index> at, int64_t lanes, mlir::Value value) const;

  /// If `value` is rounded to bf16, and the target has an instruction for that
  /// beside its dot step, uses it. It flushes subnormal numbers as that does.
  mlir::Value withCheapRounding(mlir::Value value) const;

  using Elements = llvm::function_ref<mlir::Value(Evaluator &, const Indices &,
                                                  int64_t lanes)>;
  /// Stores `elements` in `to`, for `counts` indices from its origin on.
  void fill(const StoredTensor &to, const Sizes &counts,
            Elements elements) const;
  /// The same from the indices `first` on.
  void fill(const StoredTensor &to, const Sizes &first, const Sizes &counts,
            Elements elements) const;
  void stage(const StoredTensor &to, const Sizes &counts,
             mlir::Value tensor) const;
  /// Computes all of a norm or a softmax into scratch memory.
  StoredTensor computeRows(mlir::Operation *op) const;
  /// Sets all of `tensor` to zero, with its padding.
  void clear(const StoredTensor &tensor) const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_KERNEL_H
