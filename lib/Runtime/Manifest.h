// What a compiled library says about itself, and how it is entered.
// docs/runtime.md has the format.

#ifndef UPRAISE_LIB_RUNTIME_MANIFEST_H
#define UPRAISE_LIB_RUNTIME_MANIFEST_H

#include "upraise/Runtime/Runtime.h"
#include "upraise/Runtime/detail/TensorType.h"

#include <optional>

namespace upraise::runtime {

constexpr int formatVersion = 2;
constexpr const char *manifestSymbol = "upraise_manifest";
constexpr const char *sizesSymbol = "upraise_sizes";
constexpr const char *prepareSymbol = "upraise_prepare";
constexpr const char *runSymbol = "upraise_run";
constexpr const char *resumeSymbol = "upraise_resume";
constexpr int64_t bufferAlignment = 64;

inline int64_t aligned(int64_t bytes) {
  return (bytes + bufferAlignment - 1) / bufferAlignment * bufferAlignment;
}

/// Each entry point has all of those symbols.
inline std::string symbolOf(const char *name, size_t entry) {
  return entry == 0 ? name : name + ("_" + std::to_string(entry));
}

/// Rows that replace others.
struct Scatter {
  void *target;
  const void *rows;
  /// Where each row goes. Of equal ones, the last wins.
  const int64_t *positions;
  int64_t numRows, rowBytes, numTargetRows;
  /// Whether the target is the caller's, and has to be restored after a
  /// failure.
  int64_t isKept;
};

/// What one thread of a run is given. Generated code knows this layout.
struct Worker {
  /// The weights for preparing; for a run, the inputs and then the outputs.
  void *const *tensors;
  /// The address of each piece. In version 1, the one piece itself.
  const void *prepared;
  void *arena, *scratch;
  const int64_t *sizes;
  int64_t thread, threads;
  /// Takes 0 or the number of a failed check, and waits for the other threads.
  /// Returns 0 if the run goes on.
  int32_t (*finishStep)(Worker *, int32_t check);
  /// Takes the operands and then the results, and returns a step's status.
  int32_t (*callBack)(Worker *, int64_t number, void *const *data);
  /// Returns a step's status.
  int32_t (*scatter)(Worker *, const Scatter *);
  /// For preparing: which pieces are there already.
  const char *isReady;
  /// The position in the report of the step that `finishStep` finishes. That
  /// adds one to it, and only code that jumps has to set it.
  int64_t step;
};

using StartPoint = void (*)(Worker *);
/// Does what a run does from `step` on.
using ResumePoint = void (*)(Worker *, int64_t step);
/// Completes the table of sizes from its symbols. Returns 0 unless that would
/// make a size negative.
using SizesFunction = int32_t (*)(int64_t *table);

/// A number, or if negative, the complement of a position in the table.
using Size = int64_t;

inline int64_t valueOf(Size size, const int64_t *table) {
  return size < 0 ? table[~size] : size;
}

inline int64_t bytesOf(const TensorType &type, const int64_t *table) {
  int64_t bytes = type.elementBytes();
  for (Size size : type.shape)
    bytes *= valueOf(size, table);
  return bytes;
}

struct Manifest {
  struct Tensor {
    UpraiseRole role;
    /// Its shape is made of `Size`s.
    TensorType type;
  };

  /// A size that the inputs give. The Nth is at N in the table.
  struct Symbol {
    std::string name;
    int64_t low, high;
  };

  /// Two sizes that must be equal.
  struct Expectation {
    Size expected, actual;
    std::string message;
  };

  struct Callback {
    std::string name;
    std::vector<TensorType> operands, results;
  };

  /// A tensor of the prepared image.
  struct Piece {
    int64_t bytes = 0;
    /// Names how it is computed from `weights`. Pieces that agree in both are
    /// equal.
    std::string recipe;
    std::vector<int64_t> weights;
  };

  /// An output that is the new value of an input.
  struct Update {
    int64_t output = 0, input = 0;
    /// If so, the code needs the two to be one memory. If not, it needs two.
    bool isInPlace = false;
  };

  int version = formatVersion;
  std::vector<std::string> features;
  std::vector<Symbol> symbols;
  int64_t tableLength = 0;
  /// If a run can repeat or skip steps, how many different ones there are.
  int64_t numSteps = 0;
  /// The arguments of @main and then its results.
  std::vector<Tensor> tensors;
  std::vector<Expectation> expectations;
  std::vector<Callback> callbacks;
  /// The message of check N is at N - 1.
  std::vector<std::string> checks;
  std::vector<Piece> pieces;
  std::vector<Update> updates;
  struct Room {
    Size arena = 0, scratch = 0;
  } toPrepare, toRun;

  std::string str() const;
  static std::optional<Manifest> parse(const std::string &text,
                                       std::string &error);
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_MANIFEST_H
