// What a stage works on.

#ifndef UPRAISE_LIB_COMPILER_IR_PROGRAM_H
#define UPRAISE_LIB_COMPILER_IR_PROGRAM_H

#include "IR/Cpu.h"
#include "upraise/Compiler/Compile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace upraise::compiler {

/// On an external function that the caller of a run computes.
constexpr llvm::StringLiteral callbackAttrName = "up.callback";

/// On a result of @main, the number of the argument whose new value it is.
constexpr llvm::StringLiteral updatesAttrName = "up.updates";

/// Each stage gets a new one, so only the module passes between stages.
struct Program {
  Program(mlir::ModuleOp module, const CompileOptions &options,
          CompileReport &report);

  /// Declares the symbols that are new in the module.
  void storeSymbols() const;

  mlir::ModuleOp module;
  /// Null once the calls are planned.
  mlir::func::FuncOp main;
  Symbols symbols;
  const Target &target;
  const CompileOptions &options;
  CompileReport &report;
};

/// Null if `module` has none.
ProgramOp programIn(mlir::ModuleOp module);
/// Null if `module` has none.
ScheduleOp scheduleIn(mlir::ModuleOp module, Phase phase);
/// Builds at the end of the cpu.program of `module`, which it adds if need be.
mlir::OpBuilder atEndOfProgram(mlir::ModuleOp module);

/// "file:line:column: ", or nothing.
std::string placeOf(mlir::Location loc);
/// The text of `function` but for its name. Two with the same do the same.
std::string textOf(mlir::func::FuncOp function);
/// What the runtime calls `type`.
std::string elementName(mlir::Type type);

/// Runs upstream passes, given in the syntax of --pass-pipeline.
mlir::LogicalResult runPasses(mlir::ModuleOp module, llvm::StringRef pipeline);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_IR_PROGRAM_H
