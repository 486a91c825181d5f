// The outcome of running a rule set's DAG on one op.

#ifndef UPRAISE_MATCH_MATCH_H
#define UPRAISE_MATCH_MATCH_H

#include "upraise/Match/Access.h"

#include <variant>

namespace upraise {

enum class Fidelity {
  /// The same bits for every input, all NaNs counting as one value.
  Exact,
  /// The same real function, rounded differently.
  Rounding,
};

struct RuleInfo {
  const char *name;
  /// "File.td:12".
  const char *location;
  Fidelity fidelity;
};

/// Keeps the best of the rules that are offered to it, with its bindings.
class Match {
public:
  /// Ignores the rules before `firstRule`, and those looser than `fidelity`.
  explicit Match(llvm::ArrayRef<RuleInfo> rules,
                 Fidelity fidelity = Fidelity::Rounding, unsigned firstRule = 0)
      : rules(rules), fidelity(fidelity), firstRule(firstRule) {}

  template <typename... Bindings>
  void offer(unsigned rule, unsigned variant, const Bindings &...bindings) {
    if (hasFound(rule, variant) || rule < firstRule ||
        rules[rule].fidelity > fidelity)
      return;
    best = rank(rule, variant);
    terms.clear();
    others.clear();
    (bind(bindings), ...);
  }

  /// Whether this variant, or a better one, has matched.
  bool hasFound(unsigned rule, unsigned variant) const {
    return best <= rank(rule, variant);
  }

  explicit operator bool() const { return best != none; }
  /// The position of the winner in the rule table.
  unsigned rule() const { return best >> variantBits; }

  const Element &term(unsigned index) const { return terms[index]; }
  AxisSet axes(unsigned index) const {
    return std::get<AxisSet>(others[index]);
  }
  mlir::Attribute attribute(unsigned index) const {
    return std::get<mlir::Attribute>(others[index]);
  }
  template <typename Enum>
  Enum enumCase(unsigned index) const {
    return static_cast<Enum>(std::get<uint64_t>(others[index]));
  }

private:
  static constexpr unsigned none = ~0U;
  static constexpr unsigned variantBits = 8;
  static unsigned rank(unsigned rule, unsigned variant) {
    return rule << variantBits | variant;
  }

  template <typename T>
  void bind(const T &binding) {
    if constexpr (std::is_enum_v<T>)
      others.emplace_back(static_cast<uint64_t>(binding));
    else if constexpr (std::is_same_v<T, AxisSet> ||
                       std::is_same_v<T, mlir::Attribute>)
      others.emplace_back(binding);
    else
      terms.push_back(binding.element());
  }

  llvm::ArrayRef<RuleInfo> rules;
  Fidelity fidelity;
  unsigned firstRule;

  unsigned best = none;
  llvm::SmallVector<Element, 4> terms;
  llvm::SmallVector<std::variant<uint64_t, AxisSet, mlir::Attribute>, 4> others;
};

} // namespace upraise

#endif // UPRAISE_MATCH_MATCH_H
