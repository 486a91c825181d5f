// What the element view has found out about the terms of one match. Rules ask
// for the same operands, constants and reductions again and again.

#ifndef UPRAISE_MATCH_DETAIL_TERMS_H
#define UPRAISE_MATCH_DETAIL_TERMS_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/ElementTerm.h"

#include "llvm/Support/Allocator.h"

namespace upraise::detail {

struct Reduction {
  /// Null if the term is no reduction.
  mlir::Operation *combiner = nullptr;
  AxisSet axes;
  Element operands[2];
};

/// Each is empty until a rule has asked for it.
struct Facts : Trail {
  Facts(const Element &use, const Element &definition)
      : Trail{use, definition} {}

  std::array<ElementTerm, 3> operands;
  const Folded *folded = nullptr;
  const Reduction *reduction = nullptr;
  std::optional<AxisSet> axes;
};

inline Facts *factsOf(ElementTerm term) {
  return static_cast<Facts *>(term.trail());
}

/// All that it hands out lasts until `clear`.
class Terms {
public:
  bool empty() const { return arena.getBytesAllocated() == 0; }

  ElementTerm add(const Element &use, const Element &definition,
                  mlir::Operation *op) {
    return {new (arena.Allocate<Facts>()) Facts(use, definition), op};
  }

  template <typename T>
  const T &keep(const T &fact) {
    static_assert(std::is_trivially_destructible_v<T>);
    return *new (arena.Allocate<T>()) T(fact);
  }

  void clear() {
    if (!empty())
      arena.Reset();
    byUse.clear();
  }

  /// Calls `find` the first time only.
  template <typename Find>
  ElementTerm resolve(const Element &use, Find find) {
    const void *key = use.value.getAsOpaquePointer();
    const ElementTerm *known = byUse.find(key);
    return known && known->trail()->use == use ? *known
                                               : byUse.put(key, find());
  }

private:
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 8192> arena;
  Memo<ElementTerm> byUse;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_TERMS_H
