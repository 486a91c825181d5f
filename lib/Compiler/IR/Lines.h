// The ops of the cpu dialect that work along lines. Lines.td defines them.

#ifndef UPRAISE_LIB_COMPILER_IR_LINES_H
#define UPRAISE_LIB_COMPILER_IR_LINES_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "IR/LinesOps.h.inc"

namespace upraise::compiler {

inline bool worksAlongLines(mlir::Operation *op) {
  return llvm::isa<ScanOp, SortOp, SelectOp, FourierOp>(op);
}

enum class Combiner {
  Sum,
  Product,
  ComplexProduct,
  LogSumExp,
  Max,
  Min,
  ArgMax,
  ArgMin
};
/// Nothing if the op does not verify.
std::optional<Combiner> combinerOf(ScanOp op);

/// Whether an operand or the result of `op` has complex numbers, as pairs.
bool holdsPairs(mlir::Operation *op, mlir::Value tensor);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_LINES_H
