// A small cache that costs nothing to make or to empty.

#ifndef UPRAISE_MATCH_DETAIL_MEMO_H
#define UPRAISE_MATCH_DETAIL_MEMO_H

#include <cstdint>
#include <new>
#include <type_traits>

namespace upraise::detail {

/// Has one place for each hash of a word. Callers check what they find.
template <typename Entry>
class Memo {
  static_assert(std::is_trivially_copyable_v<Entry>);

public:
  template <typename Key>
  const Entry *find(Key key) const {
    unsigned place = placeOf(key);
    return filled >> place & 1 ? &places[place].entry : nullptr;
  }

  template <typename Key>
  const Entry &put(Key key, const Entry &entry) {
    unsigned place = placeOf(key);
    filled |= uint64_t(1) << place;
    return *new (&places[place].entry) Entry(entry);
  }

  void clear() { filled = 0; }

private:
  static unsigned placeOf(uint64_t key) {
    return key * 0x9E3779B97F4A7C15U >> 58;
  }
  static unsigned placeOf(const void *key) {
    return placeOf(reinterpret_cast<uintptr_t>(key));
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
