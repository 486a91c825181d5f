// A matmul of dequantized rows, and weights that have a scale for each group of
// its terms.

#ifndef UPRAISE_LIB_COMPILER_IR_GROUPEDLEVELS_H
#define UPRAISE_LIB_COMPILER_IR_GROUPEDLEVELS_H

#include "IR/Anchor.h"
#include "IR/Dequantized.h"

namespace upraise::compiler {

struct GroupedLevels {
  Reduction roles;
  Dequantized left, right;
  /// So many terms share a scale and a zero point.
  int64_t groupSize;
  const DotStep *step;

  /// The two generics may be inside `group`, or be its inputs.
  static std::optional<GroupedLevels> of(up::GroupOp group);
  /// From the loops of the matmul to an input of one of the two.
  mlir::AffineMap map(mlir::OpOperand &operand, bool isLeft) const;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_GROUPEDLEVELS_H
