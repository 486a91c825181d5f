// Compiles the function @main of a module into a library for the runtime.

#ifndef UPRAISE_COMPILER_COMPILE_H
#define UPRAISE_COMPILER_COMPILE_H

#include "upraise/Runtime/detail/TensorType.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/IR/BuiltinOps.h"

namespace upraise {

struct CompileOptions {
  struct Argument {
    TensorType type;
    /// What to call it in an error, such as the file that it comes from.
    std::string source;
  };

  Fidelity fidelity = Fidelity::Rounding;
  /// LLVM's name for an x86-64 or AArch64 CPU, or empty for the host.
  std::string cpu;
  /// Whether 3x3 convolutions may trade a little accuracy for speed.
  bool winograd = true;
  /// Their rules go before the shipped ones.
  std::vector<std::string> ruleFiles;
  /// The C sources, objects and archives with the functions that those call.
  std::vector<std::string> linkedFiles;
  /// If set, what @main will be called with. This fixes its dynamic sizes.
  std::optional<std::vector<Argument>> arguments;
  /// If set, how many results the caller expects.
  std::optional<size_t> numResults;
  /// The stages after which the IR is printed to stderr, or "all".
  std::vector<std::string> printAfter;
  /// If set, the module is what this stage has left, and the rest remain to
  /// run.
  std::string startAfter;
};

struct CompileReport {
  /// One call of a run.
  struct Step {
    /// The code generator, or "general", "copy", "scatter" or "callback".
    std::string kernel;
    /// Additions and multiplications as written, for typical sizes.
    double flops = 0;
    /// Those of running it once, as a sum of products. Each is a factor, and
    /// then the numbers of the symbols for dynamic sizes that it multiplies.
    std::vector<std::vector<int64_t>> flopTerms = {};
    /// A rough guess at its time in a typical call.
    double cycles = 0;
    /// The names, and the places, in the locations of its ops.
    std::vector<std::string> sources = {}, locations = {};
  };
  /// For each argument of @main, whether it goes to upraisePrepare.
  llvm::SmallVector<bool> isWeight;
  RuleCounts raised;
  /// How often each named op occurs after raising.
  std::map<std::string, unsigned> namedOps;
  /// The rules that formed groups and chose kernels.
  RuleCounts lowered;
  /// Kernel calls in one run, and the distinct kernels of the whole library.
  unsigned calls = 0, kernels = 0;
  /// For typical sizes.
  int64_t arenaBytes = 0;
  /// The weights, as the kernels take them.
  int64_t preparedBytes = 0;
  std::vector<Step> steps;
  /// Those of the further entry points.
  std::vector<CompileReport> entries;

  void writeJson(llvm::raw_ostream &os) const;
};

/// The linked files that exist, and the headers that the sources include.
std::vector<std::string> filesToLink(const CompileOptions &options);

/// Adds each dialect and extension that the compiler can meet.
void registerCompilerDialects(mlir::DialectRegistry &registry);

/// Runs only the stages `names` on `module`, in that order.
mlir::FailureOr<CompileReport> runStages(mlir::ModuleOp module,
                                         const CompileOptions &options,
                                         llvm::ArrayRef<std::string> names);

/// Writes a shared library to `path`, whole or not at all, and
/// uses up `module`. Errors go to the module's context as diagnostics.
mlir::FailureOr<CompileReport> compile(mlir::ModuleOp module,
                                       const CompileOptions &options,
                                       llvm::StringRef path);

/// Calls `action` on the MLIR file `source`, with errors printed to stderr.
mlir::FailureOr<CompileReport> withFile(
    llvm::StringRef source,
    llvm::function_ref<mlir::FailureOr<CompileReport>(mlir::ModuleOp)> action);

/// `compile` for such a file.
mlir::FailureOr<CompileReport> compileFile(llvm::StringRef source,
                                           const CompileOptions &options,
                                           llvm::StringRef path);

} // namespace upraise

#endif // UPRAISE_COMPILER_COMPILE_H
