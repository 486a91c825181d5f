// A gate lets an iteration of a generic count only if one of its loops equals a
// key, or lies in a range, that comes from data:
//
//   out[n, f] += key[t] == n ? x[t, f] : nothing                  a scatter
//   out[s, f] += begin[s] <= t < end[s] ? x[t, f] : nothing       segments
//   out[m, n] += key[m] == e ? x[m, k] w[e, k, n] : nothing       experts
//
// As plain loops these would try each value of that loop. The kernels visit
// only the iterations that pass. patterns/fuse/Gates.td finds the gates.

#ifndef UPRAISE_LIB_COMPILER_IR_GATE_H
#define UPRAISE_LIB_COMPILER_IR_GATE_H

#include "IR/Sizes.h"

namespace upraise::compiler {

/// Holds the loop, and then the number of the input with the key, or those of
/// the two with the range.
constexpr llvm::StringLiteral gateAttrName = "cpu.gate";

struct Gate {
  mlir::linalg::GenericOp op;
  unsigned loop;
  /// A key has no `end`. Their elements are i64.
  mlir::OpOperand *begin, *end = nullptr;

  /// Nothing if `op` is null, or has no gate.
  static std::optional<Gate> of(mlir::Operation *op);

  /// Whether a kernel could go from the other loops to those that pass.
  bool canBeFollowed() const;
  /// Whether the loop runs along the result.
  bool scatters() const;
  mlir::AffineMap map(mlir::OpOperand *operand) const;
  /// What an iteration that passes yields.
  mlir::Value passed() const;
  /// How many pass, if no two ranges overlap.
  Poly iterations() const;
};

/// Whether `op` has a gate that scatters.
bool isScatter(mlir::Operation *op);

mlir::LogicalResult verifyGate(mlir::Operation *op, mlir::Attribute attribute);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_GATE_H
