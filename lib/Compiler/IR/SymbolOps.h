// The ops with which a cpu.program declares its symbols.

#ifndef UPRAISE_LIB_COMPILER_IR_SYMBOLOPS_H
#define UPRAISE_LIB_COMPILER_IR_SYMBOLOPS_H

#include "IR/Cpu.h"

namespace upraise::compiler {

Symbols symbolsOf(mlir::ModuleOp module);
void declareSymbol(mlir::ImplicitLocOpBuilder &builder, unsigned id,
                   const Symbols::Symbol &symbol);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_SYMBOLOPS_H
