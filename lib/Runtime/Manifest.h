// What a compiled library says about itself. docs/runtime.md has the format.

#ifndef UPRAISE_LIB_RUNTIME_MANIFEST_H
#define UPRAISE_LIB_RUNTIME_MANIFEST_H

#include "upraise/Runtime/Runtime.h"
#include "upraise/Runtime/TensorType.h"

#include <optional>

namespace upraise::runtime {

constexpr int formatVersion = 1;
constexpr const char *manifestSymbol = "upraise_manifest";
constexpr const char *prepareSymbol = "upraise_prepare";
constexpr const char *runSymbol = "upraise_run";
constexpr int64_t bufferAlignment = 64;

/// `tensors` is the weights for the one, and the inputs and then the outputs
/// for the other. Returns 0, or the number of the check that failed.
using EntryPoint = int32_t (*)(void *const *tensors, void *prepared,
                               void *arena);

struct Manifest {
  struct Tensor {
    UpraiseRole role;
    TensorType type;
  };

  /// The arguments of @main and then its results.
  std::vector<Tensor> tensors;
  /// The message of check N is at N - 1.
  std::vector<std::string> checks;
  int64_t preparedBytes = 0, prepareArenaBytes = 0, runArenaBytes = 0;

  std::string str() const;
  static std::optional<Manifest> parse(const std::string &text,
                                       std::string &error);
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_MANIFEST_H
