// Lets a run change the state of its caller all at once, or not at all.

#ifndef UPRAISE_LIB_RUNTIME_JOURNAL_H
#define UPRAISE_LIB_RUNTIME_JOURNAL_H

#include "Runtime/Manifest.h"
#include "Runtime/Memory.h"

namespace upraise::runtime {

class Journal {
public:
  /// Writes the rows, and keeps the bytes that they replace if it is asked to.
  /// Returns why it cannot, or null.
  const char *write(const Scatter &scatter);
  /// Has `commit` copy `bytes` from `source` to `target`.
  void defer(void *target, const void *source, int64_t bytes) {
    deferred.push_back({target, source, bytes});
  }

  bool isEmpty() const { return kept.empty() && deferred.empty(); }
  /// Either of these two empties it.
  void commit();
  void undo();

private:
  struct Copy {
    void *target;
    const void *source;
    int64_t bytes;
  };
  struct Block {
    Memory memory;
    int64_t bytes;
  };

  /// Null if there is none.
  char *roomFor(int64_t bytes);
  void clear();

  std::vector<Copy> kept, deferred;
  /// Only the last has room left, after `used` bytes.
  std::vector<Block> blocks;
  int64_t used = 0;
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_JOURNAL_H
