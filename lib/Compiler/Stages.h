// The stages of the compiler, and what passes between them. Compile.cpp has
// their order.

#ifndef UPRAISE_LIB_COMPILER_STAGES_H
#define UPRAISE_LIB_COMPILER_STAGES_H

#include "Runtime/Manifest.h"
#include "Sizes/Symbols.h"
#include "Target/Target.h"
#include "upraise/Compiler/Compile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace upraise::compiler {

/// On an external function that the caller of a run computes.
constexpr llvm::StringLiteral callbackAttrName = "up.callback";

/// A tensor's type, as the runtime names it.
struct Shape {
  std::string element;
  Sizes sizes;

  static Shape of(mlir::Value tensor);
};

/// Where a tensor lives.
struct Buffer {
  enum class Place { Caller, Prepared, Arena };
  Place place = Place::Arena;
  /// A position among the entry point's tensors, or an offset in bytes.
  Poly position;
  Poly bytes;
};

struct Call {
  enum class Kind {
    /// All threads run the function, each on its share.
    Shared,
    /// One thread runs it.
    Serial,
    Callback,
    /// Of the first buffer to the second.
    Copy
  };
  Kind kind;
  std::string function;
  /// The inputs and then the outputs, as positions in Program::buffers.
  llvm::SmallVector<unsigned> buffers;
  /// For a callback.
  std::vector<Shape> operands = {}, results = {};
};

/// The calls of one entry point.
struct Schedule {
  std::vector<Call> calls;
  Poly arenaBytes;
};

struct Expectation {
  Poly expected, actual;
  std::string message;
};

struct Program {
  mlir::ModuleOp module;
  const CompileOptions &options;
  Target target;
  /// Until the calls are planned.
  mlir::func::FuncOp main = {};
  Symbols symbols = {};
  /// The arguments of @main and then its results.
  std::vector<std::pair<UpraiseRole, Shape>> ports = {};

  std::vector<Expectation> expectations = {};

  std::vector<Buffer> buffers = {};
  /// The sizes of those that may turn out negative.
  Sizes doubtfulSizes = {};
  /// What depends on weights alone runs once, ahead of the rest.
  Schedule prepare = {}, run = {};
  /// For each function, the room that one thread needs.
  llvm::StringMap<Poly> scratchBytes = {};

  runtime::Manifest manifest = {};
  CompileReport report = {};
};

/// Leaves @main alone in the module, as one block of supported ops, without
/// TOSA.
mlir::LogicalResult normalize(Program &program);
/// Turns memrefs into tensors. Arguments that are written become results too.
mlir::LogicalResult liftBuffers(Program &program);
/// Makes the arguments and results tensors, with sizes that a call fixes.
mlir::LogicalResult fixSignature(Program &program);
mlir::LogicalResult raiseIdioms(Program &program);
/// Starts a group at each named op that has a kernel, and turns the others into
/// the cheapest upstream ops.
mlir::LogicalResult lowerNamedOps(Program &program);
/// Finds the contractions and windows, and lets them multiply narrow numbers.
mlir::LogicalResult narrowProducts(Program &program);
/// Moves batch norms, scales and biases into the weights before them.
mlir::LogicalResult foldIntoWeights(Program &program);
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
/// Turns each function that is no group into loops on buffers.
mlir::LogicalResult bufferizeRest(Program &program);
/// Does the same for groups, each with its code generator.
mlir::LogicalResult buildKernels(Program &program);
mlir::LogicalResult lowerToLlvm(Program &program);
mlir::LogicalResult writeLibrary(Program &program, llvm::StringRef path);

/// Gives each tensor whose sizes follow from the arguments' a record of them.
void recordSizes(Program &program);
/// Also removes the arithmetic on sizes, and checks those that must agree.
mlir::LogicalResult resolveSizes(Program &program);

/// Shields the asserts that are to show their sizes from folding.
void keepExpectations(mlir::func::FuncOp main);
/// Decides them, or leaves them to the runtime.
mlir::LogicalResult settleExpectations(Program &program);
/// "file:line:column: ", or nothing.
std::string placeOf(mlir::Location loc);

/// Runs upstream passes, given in the syntax of --pass-pipeline.
mlir::LogicalResult runPasses(mlir::ModuleOp module, llvm::StringRef pipeline);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_STAGES_H
