// A model whose graph changes at a size of 1 has further libraries for that.

#ifndef UPRAISE_LIB_RUNTIME_VARIANTS_H
#define UPRAISE_LIB_RUNTIME_VARIANTS_H

#include "upraise/Runtime/Runtime.h"

#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace upraise::runtime {

/// An entry of model.weights. docs/runtime.md has the format.
struct Variants {
  struct Size {
    int64_t input, dim;
  };
  struct Library {
    /// Entries of the file. The code of the first library is model.so instead.
    size_t code = 0, image = 0;
    /// Of its weights.
    std::vector<int64_t> identities;
  };

  std::vector<Size> sizes;
  /// From the sizes that are 1, as bits, to the library for them.
  std::map<uint64_t, size_t> choices;
  std::vector<Library> libraries;

  static std::optional<Variants> parse(std::string_view bytes,
                                       size_t numEntries);

  /// The library for a call. If there is none, it sets upraiseLastError.
  std::optional<size_t> choose(const UpraiseTensor *inputs,
                               int64_t count) const;
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_VARIANTS_H
