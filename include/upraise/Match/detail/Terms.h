// What the element view has found out about the terms of one match. Rules ask
// for the same operands, constants and reductions again and again.

#ifndef UPRAISE_MATCH_DETAIL_TERMS_H
#define UPRAISE_MATCH_DETAIL_TERMS_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"

#include <atomic>

namespace upraise::detail {

/// A Term has a `serial`, which says where its facts are. One from before the
/// last `clear` is still good: it gets a new place.
template <typename Term, typename Reduction>
class Terms {
public:
  using Place = unsigned;

  const Term &operator[](Place place) const { return facts[place].term; }

  Place placeOf(const Term &term) {
    uint64_t place = term.serial - firstSerial;
    return LLVM_LIKELY(place < facts.size()) ? place : add(term);
  }

  LLVM_ATTRIBUTE_NOINLINE Place add(const Term &term) {
    Place place = facts.size();
    facts.emplace_back(term).term.serial = firstSerial + place;
    return place;
  }

  void clear() {
    firstSerial += facts.size();
    facts.clear();
    constants.clear();
    reductions.clear();
    byUse.clear();
  }

  // Each of these calls `find` the first time only. That may add terms, so a
  // reference lasts until the next call.

  template <typename Find>
  Place resolve(const Element &use, Find find) {
    const void *key = use.value.getAsOpaquePointer();
    const Place *known = byUse.find(key);
    return known && facts[*known].term.use == use ? *known
                                                  : byUse.put(key, add(find()));
  }

  template <typename Find>
  const Term &operand(const Term &term, unsigned index, Find find) {
    Place place = placeOf(term);
    Place found = index < maxOperands ? facts[place].operands[index] : unknown;
    if (LLVM_UNLIKELY(found == unknown)) {
      found = find();
      if (index < maxOperands)
        facts[place].operands[index] = found;
    }
    return facts[found].term;
  }

  template <typename Find>
  const Folded &folded(const Term &term, Find find) {
    return lookUp(term, &Facts::constant, constants, find);
  }
  template <typename Find>
  const Reduction &reduction(const Term &term, Find find) {
    return lookUp(term, &Facts::reduction, reductions, find);
  }

  template <typename Find>
  AxisSet axes(const Term &term, Find find) {
    Place place = placeOf(term);
    if (!facts[place].axes) {
      AxisSet found = find();
      facts[place].axes = found;
    }
    return *facts[place].axes;
  }

private:
  static constexpr Place unknown = ~0U;
  static constexpr unsigned maxOperands = 4;

  struct Facts {
    explicit Facts(const Term &term) : term(term) {}

    Term term;
    std::array<Place, maxOperands> operands{unknown, unknown, unknown, unknown};
    Place constant = unknown, reduction = unknown;
    std::optional<AxisSet> axes;
  };

  template <typename T, typename Find>
  const T &lookUp(const Term &term, Place Facts::*field,
                  llvm::SmallVectorImpl<T> &values, Find find) {
    Place place = placeOf(term);
    if (LLVM_UNLIKELY(facts[place].*field == unknown)) {
      values.push_back(find());
      facts[place].*field = values.size() - 1;
    }
    return values[facts[place].*field];
  }

  /// Each view has its own range, since it may be shown the terms of another.
  static inline std::atomic<uint64_t> numViews = 0;
  uint64_t firstSerial = ++numViews << 32;
  llvm::SmallVector<Facts, 32> facts;
  llvm::SmallVector<Folded, 16> constants;
  llvm::SmallVector<Reduction, 8> reductions;
  Memo<Place> byUse;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_TERMS_H
