// Blocks of memory for tensors.

#ifndef UPRAISE_LIB_RUNTIME_MEMORY_H
#define UPRAISE_LIB_RUNTIME_MEMORY_H

#include <cstdint>
#include <memory>

namespace upraise::runtime {

struct Free {
  void *mapping = nullptr;
  size_t mappedBytes = 0;
  void operator()(char *memory) const;
};
using Memory = std::unique_ptr<char, Free>;

/// Aligned for any buffer. Null if there is no room.
Memory allocate(int64_t bytes);

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_MEMORY_H
