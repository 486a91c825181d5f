// The stages of the compiler, and what passes between them. Compile.cpp has
// their order.

#ifndef UPRAISE_LIB_COMPILER_STAGES_H
#define UPRAISE_LIB_COMPILER_STAGES_H

#include "Object/Target.h"
#include "Runtime/Manifest.h"
#include "upraise/Compiler/Compile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace upraise::compiler {

/// Where a tensor lives.
struct Buffer {
  enum class Place { Caller, Prepared, Arena };
  Place place = Place::Arena;
  /// A position among the entry point's tensors, or an offset in bytes.
  int64_t position = 0;
  int64_t bytes = 0;
};

struct Call {
  /// Empty for a copy of the first buffer to the second.
  std::string kernel;
  /// The inputs and then the outputs, as positions in Program::buffers.
  llvm::SmallVector<unsigned> buffers;
};

struct Program {
  mlir::ModuleOp module;
  const CompileOptions &options;
  Target target;
  /// Until the calls are planned.
  mlir::func::FuncOp main = {};

  std::vector<Buffer> buffers = {};
  /// What depends on weights alone runs once, ahead of the rest.
  std::vector<Call> prepareCalls = {}, runCalls = {};

  runtime::Manifest manifest = {};
  CompileReport report = {};
};

/// Leaves @main alone in the module, with static tensors for its signature.
mlir::LogicalResult fixSignature(Program &program);
mlir::LogicalResult raiseIdioms(Program &program);
/// Turns named ops into the cheapest upstream ops.
mlir::LogicalResult lowerNamedOps(Program &program);
/// Gathers the ops that can share a kernel into groups.
mlir::LogicalResult formGroups(Program &program);
/// Moves each op that is in no group into a function of its own.
mlir::LogicalResult outlineRest(Program &program);
/// Gives each group a kernel, and each result an order in memory.
mlir::LogicalResult chooseKernels(Program &program);
/// Moves each group into a function of its own, and merges equal functions.
mlir::LogicalResult outlineKernels(Program &program);
/// Replaces @main with lists of calls, and places their buffers.
mlir::LogicalResult planMemory(Program &program);
/// Turns each function into loops on buffers.
mlir::LogicalResult buildKernels(Program &program);
mlir::LogicalResult lowerToLlvm(Program &program);
mlir::LogicalResult writeLibrary(Program &program, llvm::StringRef path);

/// Runs upstream passes, given in the syntax of --pass-pipeline.
mlir::LogicalResult runPasses(mlir::ModuleOp module, llvm::StringRef pipeline);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_STAGES_H
