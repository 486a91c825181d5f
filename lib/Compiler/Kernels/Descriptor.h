// All that the rest of the compiler knows of a kernel. Each descriptor stands
// in the file of its code generator, patterns/lower/Backend.td declares
// them, and Kernels.td there chooses them.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_DESCRIPTOR_H
#define UPRAISE_LIB_COMPILER_KERNELS_DESCRIPTOR_H

#include "Kernels/Kernel.h"

namespace upraise::compiler {

/// How a kernel takes one of Reduction::packedOperands.
struct Packing {
  Layout layout;
  /// If set, the kernel that gives it that layout, in place of a plain copy.
  llvm::StringRef kernel = {};
  llvm::SmallVector<int64_t, 2> parameters = {};
};

struct Descriptor {
  /// Whether it can build a group. A rule may ask for any kernel anywhere.
  bool (*fits)(up::GroupOp group);
  /// Null if the result is the memory of the input.
  void (*build)(const Kernel &kernel);

  // The rest is for groups with an anchor.

  /// The dimension of the anchor's result that the vectors run along.
  unsigned (*vectorDimension)(mlir::Operation *anchor) = nullptr;
  /// So many of the anchor's first operands are copied once before they are
  /// used, and the ops that compute them can join the group.
  unsigned numStaged = 1;
  Packing (*pack)(up::GroupOp group, mlir::OpOperand &operand,
                  const Symbols &symbols) = nullptr;
  /// Whether the decoder of narrow weights can join the group.
  bool decodes = false;
  /// Whether what gives one number for each row can, and a small norm. It
  /// computes those first.
  bool computesRows = false;
  /// Whether it takes and gives its tensors in no other layout.
  bool isRowMajor = false;
  /// Whether the decoder of the left factor has to join the group too.
  bool decodesLeft = false;
};

/// Null if the group has no kernel, or there is none of that name.
const Descriptor *descriptorOf(up::GroupOp group);

/// Empty if there is such a kernel, and it takes these parameters.
std::string whyUndeclared(llvm::StringRef name,
                          llvm::ArrayRef<int64_t> parameters);
/// Empty if the group has a kernel that can build it.
std::string whyUnbuildable(up::GroupOp group);
/// Fails, with an error, unless the group has a kernel that can build it.
mlir::LogicalResult checkKernel(up::GroupOp group);

/// Those of its anchor that the kernel of `group` takes in layouts of its own.
llvm::SmallVector<mlir::OpOperand *> packedOperandsOf(up::GroupOp group);

inline bool isView(up::GroupOp group) {
  const Descriptor *kernel = descriptorOf(group);
  return kernel && !kernel->build;
}

#define UPRAISE_KERNEL(name, descriptor, ...)                                  \
  extern const Descriptor descriptor;
#include "Kernels/Declared.inc"

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_DESCRIPTOR_H
