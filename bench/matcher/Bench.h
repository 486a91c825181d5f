// The parts of upraise-bench-matcher.

#ifndef UPRAISE_BENCH_MATCHER_BENCH_H
#define UPRAISE_BENCH_MATCHER_BENCH_H

#include "Engine.h"

#include "mlir/IR/BuiltinOps.h"

/// Null, after an error, if the engine cannot start.
using EngineFactory = std::function<Engine *(mlir::MLIRContext *)>;

/// From a library, PDL bytecode or a rule file. With no path, the bare walk.
EngineFactory loadEngine(const std::string &path);

/// One thing to time. `prepare` runs before each `run`, and is not timed.
struct Case {
  std::string name;
  std::function<void()> run;
  std::function<void()> prepare = nullptr;
  /// Reported beside the time.
  std::map<std::string, double> counters = {};
};
using Cases = std::vector<Case>;

/// Each of these adds to `cases`, which then refer to `module`.

/// A sweep and a start for each of `engines`, which are NAME=PATH. Fails unless
/// all but the bare walk find the same rule at each op.
mlir::LogicalResult addEngineCases(mlir::ModuleOp module,
                                   llvm::ArrayRef<std::string> engines,
                                   Cases &cases);
/// Each of `pipelines` on `module`, and on ten times its code.
mlir::LogicalResult addPassCases(mlir::ModuleOp module,
                                 llvm::ArrayRef<std::string> pipelines,
                                 Cases &cases);
/// A sweep with each rule of `file` alone.
mlir::LogicalResult addRuleCases(mlir::ModuleOp module, llvm::StringRef file,
                                 llvm::ArrayRef<std::string> includeDirs,
                                 Cases &cases);
/// The greedy driver with each of `libraries`, which are NAME=PATH and define
/// `populate`, and a sweep over its result. Fails unless all give the same IR.
mlir::LogicalResult addDrrCases(mlir::ModuleOp module,
                                llvm::ArrayRef<std::string> libraries,
                                Cases &cases);

#endif // UPRAISE_BENCH_MATCHER_BENCH_H
