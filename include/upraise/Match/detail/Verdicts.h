// Remembers rehearsals, for one context and one filter. Threads may share it.

#ifndef UPRAISE_MATCH_DETAIL_VERDICTS_H
#define UPRAISE_MATCH_DETAIL_VERDICTS_H

#include "upraise/Match/Match.h"
#include "upraise/Match/detail/Sketch.h"
#include "upraise/Match/detail/Types.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace upraise::detail {

class Verdicts {
public:
  /// What `rehearse` gives. `loops` is all else that the drafts depend on.
  const char *of(const Sketch &sketch, const RuleInfo &rule,
                 llvm::ArrayRef<uint64_t> loops,
                 llvm::function_ref<const char *()> rehearse) {
    Key key = keyOf(sketch, rule);
    if (key.empty())
      return rehearse();
    llvm::append_range(key, loops);
    llvm::StringRef bytes(reinterpret_cast<const char *>(key.data()),
                          key.size_in_bytes());
    {
      std::scoped_lock lock(mutex);
      if (auto entry = known.find(bytes); entry != known.end())
        return entry->second;
    }
    const char *why = rehearse();
    std::scoped_lock lock(mutex);
    return known[bytes] = why;
  }

private:
  using Key = llvm::SmallVector<uint64_t, 64>;

  /// Empty if the verifiers of the drafts may also look at the IR around them.
  static Key keyOf(const Sketch &sketch, const RuleInfo &rule) {
    Key key;
    auto add = [&](auto... handles) {
      (key.push_back(uintptr_t(handles.getAsOpaquePointer())), ...);
    };
    key.append({uintptr_t(&rule), uint64_t(isInLinalgDialectOp(sketch.root))});
    add(sketch.root->getName());
    for (mlir::Type type : sketch.rootTypes())
      add(type);
    for (const Expr &part : sketch.parts()) {
      if (part.isCall || !part.properties.empty() ||
          (part.name && !part.isElementwise() &&
           !part.name->hasTrait<traits::Named>()))
        return {};
      key.append({uint64_t(part.kind), part.operands.size(),
                  part.varies.asBits(), part.axes.asBits()});
      add(part.type);
      if (part.is(Expr::Kind::Bound)) {
        add(sketch.typeAfterConversion(part.element.value.getType()));
        key.push_back(part.element.access.isKnown());
      }
      for (mlir::NamedAttribute attribute : part.attributes)
        add(attribute.getName(), attribute.getValue());
    }
    return key;
  }

  std::mutex mutex;
  llvm::StringMap<const char *> known;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_VERDICTS_H
