// The outcome of running a rule set's DAG on one op.

#ifndef UPRAISE_MATCH_MATCH_H
#define UPRAISE_MATCH_MATCH_H

#include "upraise/Match/Fidelity.h"
#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/OperandGroup.h"

#include <variant>

namespace upraise {

struct RuleInfo {
  const char *name;
  /// "File.td:12".
  const char *location;
  Fidelity fidelity;
  int64_t priority;
  /// The fewest ops that it matches.
  unsigned numOps;
  /// False if it is match-only.
  bool rewrites;
  /// Such a rule matches and builds plain values, in any view.
  bool hasSeveralRoots = false;
};

/// Rules of this priority or less wait until no other rule applies.
constexpr int64_t lastResort = -100;

/// Which rules may fire.
struct RuleFilter {
  /// The loosest that they may be.
  Fidelity fidelity = Fidelity::Rounding;
  /// The names of those that may not.
  std::vector<std::string> disabled = {};
  /// Whether to try the rules that are a last resort, and the others.
  bool allowsLastResort = true, allowsOthers = true;
  /// If set, a rule fires only if this holds for each op that it would make.
  /// The answer may depend on the op's name, attributes and types.
  bool (*canLower)(mlir::Operation *) = nullptr;

  bool allows(const RuleInfo &rule) const {
    return (rule.priority > lastResort ? allowsOthers : allowsLastResort) &&
           allowsInSomePhase(rule);
  }
  bool allowsInSomePhase(const RuleInfo &rule) const {
    return rule.rewrites && rule.fidelity <= fidelity &&
           (LLVM_LIKELY(disabled.empty()) || !disables(rule));
  }

private:
  LLVM_ATTRIBUTE_NOINLINE bool disables(const RuleInfo &rule) const {
    return llvm::is_contained(disabled, rule.name);
  }
};

/// Keeps the best of the rules that are offered to it, with its bindings.
class Match {
public:
  /// Takes the rules from `firstRule` on that `filter`, which must outlive it,
  /// allows.
  Match(llvm::ArrayRef<RuleInfo> rules, const RuleFilter &filter,
        unsigned firstRule = 0)
      : rules(rules), filter(&filter), firstRule(firstRule),
        endRule(rules.size()) {
    if (filter.allowsLastResort && filter.allowsOthers)
      return;
    unsigned numOthers =
        llvm::partition_point(
            rules,
            [](const RuleInfo &rule) { return rule.priority > lastResort; }) -
        rules.begin();
    if (!filter.allowsLastResort)
      endRule = numOthers;
    if (!filter.allowsOthers)
      this->firstRule = std::max(firstRule, numOthers);
  }
  /// Takes only `rule`.
  static Match only(llvm::ArrayRef<RuleInfo> rules, unsigned rule) {
    return Match(rules, rule);
  }

  template <typename... Bindings>
  void offer(unsigned rule, unsigned variant, const Bindings &...bindings) {
    take<std::conditional_t<sizeof(Bindings) <= 2 * sizeof(void *), Bindings,
                            const Bindings &>...>(rule, variant, bindings...);
  }

  /// If this is true, the rule's bindings must follow, each through `bind`.
  bool accept(unsigned rule, unsigned variant) {
    if (hasFound(rule, variant) || rule < firstRule || rule >= endRule ||
        (filter && !filter->allowsInSomePhase(rules[rule])))
      return false;
    best = rank(rule, variant);
    terms.clear();
    others.clear();
    return true;
  }

  template <typename T>
  void bind(const T &binding) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>)
      others.emplace_back(static_cast<uint64_t>(binding));
    else if constexpr (llvm::is_one_of<T, AxisSet, mlir::Attribute,
                                       OperandGroup>::value)
      others.emplace_back(binding);
    else
      terms.push_back(binding.element());
  }

  /// Whether this variant, or a better one, has matched.
  bool hasFound(unsigned rule, unsigned variant) const {
    return best <= rank(rule, variant);
  }

  /// The best that a search can lead to. Once that is found, it may stop.
  class Goal {
  public:
    bool isReached() const { return match->best <= rank; }
    /// Counts a try, for the searches that can grow exponentially.
    bool isReachedOrGivenUp() const {
      return isReached() || !match->countTry();
    }

  private:
    friend Match;
    Goal(Match *match, unsigned rank) : match(match), rank(rank) {}

    Match *match;
    unsigned rank;
  };
  Goal goal(unsigned rule, unsigned variant) {
    return {this, rank(rule, variant)};
  }

  /// At one op.
  static constexpr unsigned maxTries = 1 << 22;
  /// False if that was one too many. Every goal then counts as reached.
  bool countTry() {
    if (LLVM_LIKELY(++tries <= maxTries))
      return true;
    best = 0;
    return false;
  }
  bool hasGivenUp() const { return tries > maxTries; }

  /// Forgets the winner, for the next op.
  void reset() {
    best = none;
    tries = 0;
  }
  /// Whether any of the rules from `first` to `last` could still be taken.
  bool wants(unsigned first, unsigned last) const {
    return last >= firstRule && first < endRule && rank(first, 0) < best;
  }

  /// Changes whenever a better rule is offered.
  unsigned standing() const { return best; }

  explicit operator bool() const { return best != none && !hasGivenUp(); }
  /// The position of the winner in the rule table.
  unsigned rule() const { return best >> variantBits; }

  const RuleInfo &info() const { return rules[rule()]; }

  OperandGroup operands(unsigned index) const {
    return std::get<OperandGroup>(others[index]);
  }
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
  template <typename... Bindings>
  LLVM_ATTRIBUTE_NOINLINE void take(unsigned rule, unsigned variant,
                                    Bindings... bindings) {
    if (accept(rule, variant))
      (bind(bindings), ...);
  }

  static constexpr unsigned none = ~0U;
  static constexpr unsigned variantBits = 8;
  static unsigned rank(unsigned rule, unsigned variant) {
    return rule << variantBits | variant;
  }

  Match(llvm::ArrayRef<RuleInfo> rules, unsigned rule)
      : rules(rules), firstRule(rule), endRule(rule + 1) {}

  llvm::ArrayRef<RuleInfo> rules;
  const RuleFilter *filter = nullptr;
  unsigned firstRule, endRule;

  unsigned best = none, tries = 0;
  llvm::SmallVector<Element, 4> terms;
  llvm::SmallVector<
      std::variant<uint64_t, AxisSet, mlir::Attribute, OperandGroup>, 4>
      others;
};

} // namespace upraise

#endif // UPRAISE_MATCH_MATCH_H
