// The costly op of a group, and what the rules have found its loops to be for.

#ifndef UPRAISE_LIB_COMPILER_IR_ANCHOR_H
#define UPRAISE_LIB_COMPILER_IR_ANCHOR_H

#include "IR/Path.h"
#include "Target/DotStep.h"
#include "upraise/Dialect/Up.h"

namespace upraise::compiler {

/// These hold a RolesAttr and an EncodingAttr.
constexpr llvm::StringLiteral rolesAttrName = "cpu.roles",
                              encodingAttrName = "cpu.encoding";

using Loops = llvm::SmallVector<unsigned>;

/// Whether `attribute` has roles that fit the loops of `op`.
mlir::LogicalResult verifyRoles(mlir::Operation *op, mlir::Attribute attribute);

/// The op in a group that is not computed element by element, or null. A matmul
/// may have a norm before it, which does not count.
mlir::Operation *anchorOf(up::GroupOp group);

/// Whether the result of `group` is its one input in another shape.
bool onlyReshapes(up::GroupOp group);

/// A linalg op with roles, which reduces two operands into a third. If it has a
/// gate, the keys come before that.
struct Reduction {
  mlir::linalg::LinalgOp op;
  llvm::StringRef letters;
  Sizes extents;
  /// The loop that vectors run along.
  unsigned column = 0;
  /// The parallel loops that `rhs` does not depend on.
  Loops rows = {};
  /// The other parallel loops, or that of a gate.
  Loops batches = {};
  Loops sums = {};

  /// Nothing if `op` is null, or has no roles.
  static std::optional<Reduction> of(mlir::Operation *op);
  static Reduction in(up::GroupOp group) { return *of(anchorOf(group)); }

  /// Whether `lhs` has the column too, as a channel.
  bool isWindow() const { return letters[column] == 'c'; }

  mlir::OpOperand &lhs() const { return op->getOpOperand(0); }
  mlir::OpOperand &rhs() const { return op->getOpOperand(1); }
  mlir::OpOperand &init() const { return op->getOpOperands().back(); }
  /// For one of those, or an input of the decoder.
  mlir::AffineMap map(mlir::OpOperand &operand) const;
  Sizes extentsOf(llvm::ArrayRef<unsigned> loops) const;
  Poly count(llvm::ArrayRef<unsigned> loops) const {
    return product(extentsOf(loops));
  }
  /// The type that sums are kept in: the result's, but no float below f32.
  mlir::Type sumType() const;
  /// The cast that the body applies to `lhs` or `rhs`, or null.
  mlir::Operation *castOf(mlir::OpOperand &factor) const;
  /// The target's step for the two factors, or null.
  const DotStep *dotStep() const;

  /// The generic with an encoding that gives `rhs`, or null.
  mlir::linalg::GenericOp decoder() const;
  /// What a kernel takes in layouts of its own: the decoder's inputs, or else
  /// `rhs`. A pool has none.
  llvm::SmallVector<mlir::OpOperand *> packedOperands() const;

  /// A dimension of `lhs` whose index is row * stride + sum * dilation.
  struct Slide {
    unsigned dimension, row, sum;
    int64_t stride, dilation;
  };
  llvm::SmallVector<Slide> slides() const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_ANCHOR_H
