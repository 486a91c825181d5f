// The cpu dialect. Cpu.td defines it.

#ifndef UPRAISE_LIB_COMPILER_IR_CPU_H
#define UPRAISE_LIB_COMPILER_IR_CPU_H

#include "Sizes/Symbols.h"
#include "Target/Target.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "IR/CpuDialect.h.inc"
#include "IR/CpuEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "IR/CpuAttributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "IR/CpuTypes.h.inc"

#define GET_OP_CLASSES
#include "IR/CpuOps.h.inc"

namespace upraise::compiler {

/// Holds a TargetAttr. A module without one is compiled for the host.
constexpr llvm::StringLiteral targetAttrName = "cpu.target";

/// The CPU that the module around `op` is compiled for.
const Target &targetOf(mlir::Operation *op);

/// A ShapeAttr on a function's argument or result. On an op, a list of one for
/// each result, with unit where the sizes are static or unknown.
constexpr llvm::StringLiteral shapeAttrName = "cpu.shape";

/// A SizeAttr on each kernel that is on buffers: the bytes of room that one
/// thread needs.
constexpr llvm::StringLiteral scratchAttrName = "cpu.scratch";
/// After its buffers, such a kernel takes that room, the table of sizes, the
/// number of its thread, and how many threads there are.
constexpr int64_t numWorkerArguments = 4;

std::optional<Poly> scratchOf(mlir::Operation *kernel);
void setScratch(mlir::Operation *kernel, const Poly &bytes);

inline bool declaresSymbol(mlir::Operation &op) {
  return llvm::isa<GivenOp, QuotientOp, ChoiceOp, ComputedOp>(op);
}

/// These two are no part of an op's verifier, which also runs while a stage has
/// yet to declare its symbols and to record its sizes anew.
mlir::LogicalResult verifySymbolsAreDeclared(mlir::Operation *op,
                                             unsigned numSymbols);
mlir::LogicalResult verifyShapesOfResults(mlir::Operation *op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_CPU_H
