// The loops and branches of the cpu dialect. Flow.td defines them.
//
// The *graph* is the ops directly in @main or in one of those. The stages treat
// all of them alike.

#ifndef UPRAISE_LIB_COMPILER_IR_FLOW_H
#define UPRAISE_LIB_COMPILER_IR_FLOW_H

#include "IR/Cpu.h"

#define GET_OP_CLASSES
#include "IR/FlowOps.h.inc"

namespace upraise::compiler {

void addFlowOps(CpuDialect &dialect);

inline bool isFlow(mlir::Operation *op) {
  return llvm::isa_and_present<LoopOp, BranchOp>(op);
}

bool isInGraph(mlir::Operation *op);

/// In their order, with a loop or a branch before the ops in it.
llvm::SmallVector<mlir::Operation *> graphOf(mlir::Operation *main);

template <typename OpTy>
llvm::SmallVector<OpTy> graphOps(mlir::Operation *main) {
  llvm::SmallVector<OpTy> found;
  for (mlir::Operation *op : graphOf(main))
    if (auto own = llvm::dyn_cast<OpTy>(op))
      found.push_back(own);
  return found;
}

/// For a carried tensor, or a result of a loop or a branch, the first value
/// that goes into it.
mlir::Value firstValueOf(mlir::Value tensor);

/// How often `op` runs in one run, if each branch is taken and each loop with a
/// test makes one trip.
Poly tripsAround(mlir::Operation *op);

/// Whether `op` cannot fail, and so may run where the source would not run it.
bool isHarmless(mlir::Operation *op);

/// The memory of `buffer` before any loop has made a trip.
BufferOp memoryOf(mlir::Value buffer);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_FLOW_H
