// Reads model.weights. docs/runtime.md has the format.

#ifndef UPRAISE_LIB_RUNTIME_WEIGHTSFILE_H
#define UPRAISE_LIB_RUNTIME_WEIGHTSFILE_H

#include "Runtime/Variants.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace upraise::runtime {

struct WeightsFile {
  uint32_t libraryChecksum = 0;
  /// It has either the prepared image, or the weights as they were given.
  std::optional<std::string_view> image;
  std::vector<std::string_view> weights;
  /// Inputs that hold state, with their first values.
  std::vector<std::pair<int64_t, std::string_view>> states;
  /// Each entry by its number, as `variants` names them.
  std::vector<std::string_view> entries;
  std::optional<Variants> variants;

  /// The result points into `bytes`. The error goes on from the file's name.
  static std::optional<WeightsFile> parse(std::string_view bytes,
                                          std::string &error);
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_WEIGHTSFILE_H
