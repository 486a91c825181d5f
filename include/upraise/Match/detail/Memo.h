// A small cache that costs nothing to make or to empty.

#ifndef UPRAISE_MATCH_DETAIL_MEMO_H
#define UPRAISE_MATCH_DETAIL_MEMO_H

#include <cstdint>
#include <new>
#include <type_traits>

namespace upraise::detail {

/// Has one place for each hash of an address. Callers check what they find.
template <typename Entry>
class Memo {
  static_assert(std::is_trivially_copyable_v<Entry>);

public:
  const Entry *find(const void *key) const {
    unsigned place = placeOf(key);
    return filled >> place & 1 ? &places[place].entry : nullptr;
  }

  const Entry &put(const void *key, const Entry &entry) {
    unsigned place = placeOf(key);
    filled |= uint64_t(1) << place;
    return *new (&places[place].entry) Entry(entry);
  }

  void clear() { filled = 0; }

private:
  static unsigned placeOf(const void *key) {
    return uint64_t(reinterpret_cast<uintptr_t>(key)) * 0x9E3779B97F4A7C15U >>
           58;
  }

  union Place {
    Place() : unused() {}
    struct {
    } unused;
    Entry entry;
  };

  uint64_t filled = 0;
  Place places[64];
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_MEMO_H
