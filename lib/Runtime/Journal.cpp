#include "Runtime/Journal.h"

#include <algorithm>
#include <cstring>

using namespace upraise::runtime;

/// It is enough for a small run, and stays for the next.
static constexpr int64_t blockBytes = 1 << 20;

char *Journal::roomFor(int64_t bytes) {
  if (blocks.empty() || bytes > blocks.back().bytes - used) {
    int64_t size = std::max(bytes, blockBytes);
    Memory memory = allocate(size);
    if (!memory)
      return nullptr;
    blocks.push_back({std::move(memory), size});
    used = 0;
  }
  used += bytes;
  return blocks.back().memory.get() + used - bytes;
}

const char *Journal::write(const Scatter &scatter) {
  const auto &[target, rows, positions, numRows, rowBytes, limit, isKept] =
      scatter;
  for (int64_t first = 0, count = 0; first < numRows; first += count) {
    int64_t position = positions[first];
    if (position < 0 || position >= limit)
      return "a position of a scatter is out of range";
    // Rows that stay neighbours move as one.
    for (count = 1; first + count < numRows && count < limit - position &&
                    positions[first + count] == position + count;)
      ++count;
    char *place = static_cast<char *>(target) + (position * rowBytes);
    int64_t bytes = count * rowBytes;
    if (isKept) {
      char *old = roomFor(bytes);
      if (!old)
        return "there is no memory for the state that the run overwrites";
      std::copy_n(place, bytes, old);
      kept.push_back({place, old, bytes});
    }
    std::copy_n(static_cast<const char *>(rows) + (first * rowBytes), bytes,
                place);
  }
  return nullptr;
}

void Journal::clear() {
  kept.clear();
  deferred.clear();
  blocks.resize(!blocks.empty() && blocks.front().bytes == blockBytes);
  used = 0;
}

void Journal::commit() {
  for (const Copy &copy : deferred)
    std::memcpy(copy.target, copy.source, copy.bytes);
  clear();
}

void Journal::undo() {
  for (auto copy = kept.rbegin(); copy != kept.rend(); ++copy)
    std::memcpy(copy->target, copy->source, copy->bytes);
  clear();
}
