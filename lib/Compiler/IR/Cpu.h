// The cpu dialect. Cpu.td defines it.

#ifndef UPRAISE_LIB_COMPILER_IR_CPU_H
#define UPRAISE_LIB_COMPILER_IR_CPU_H

#include "Target/Target.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "IR/CpuDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "IR/CpuAttributes.h.inc"

#define GET_OP_CLASSES
#include "IR/CpuOps.h.inc"

namespace upraise::compiler {

/// Holds a TargetAttr. A module without one is compiled for the host.
constexpr llvm::StringLiteral targetAttrName = "cpu.target";

/// The CPU that the module around `op` is compiled for.
const Target &targetOf(mlir::Operation *op);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_CPU_H
