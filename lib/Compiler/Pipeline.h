// Runs stages as passes.

#ifndef UPRAISE_LIB_COMPILER_PIPELINE_H
#define UPRAISE_LIB_COMPILER_PIPELINE_H

#include "IR/Program.h"

namespace upraise::compiler {

struct Stage {
  llvm::StringLiteral name;
  mlir::LogicalResult (*run)(Program &);
  /// One of Inputs.h.
  mlir::LogicalResult (*checkInput)(Program &);
};

/// Writes the target on `module`, and verifies it after each stage.
mlir::LogicalResult runPipeline(llvm::ArrayRef<Stage> stages,
                                mlir::ModuleOp module,
                                const CompileOptions &options,
                                CompileReport &report);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_PIPELINE_H
