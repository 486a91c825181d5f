// What each loop of an attention is for.

#ifndef UPRAISE_LIB_COMPILER_IR_ATTENTIONROLES_H
#define UPRAISE_LIB_COMPILER_IR_ATTENTIONROLES_H

#include "IR/Anchor.h"

namespace upraise::compiler {

struct AttentionRoles {
  up::AttentionOp op;
  Sizes extents;
  unsigned key, depth;
  /// Only the values depend on it.
  unsigned column = 0;
  /// Neither keys nor values depend on it.
  std::optional<unsigned> query = {};
  Loops batches = {};
  /// Along this one of the batches, each `sharers` neighbours have the same
  /// keys and values.
  std::optional<unsigned> shared = {};
  int64_t sharers = 1;

  static std::optional<AttentionRoles> of(up::AttentionOp op);
  mlir::AffineMap map(unsigned operand) const;
};

/// Whether the target has a step for both products. That rounds the weights to
/// bf16, so the result must be no wider.
bool hasDotStep(up::AttentionOp op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_ATTENTIONROLES_H
