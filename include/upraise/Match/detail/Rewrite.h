// Finds the best rule for an op, and has its result checked and built.

#ifndef UPRAISE_MATCH_DETAIL_REWRITE_H
#define UPRAISE_MATCH_DETAIL_REWRITE_H

#include "upraise/Match/Remarks.h"
#include "upraise/Match/RuleSet.h"
#include "upraise/Match/detail/Host.h"

namespace upraise::detail {

/// Between two sets, the same order as within one. The earlier set wins a tie.
inline bool beats(const RuleInfo &a, const RuleInfo &b) {
  return std::pair(a.priority, a.numOps) > std::pair(b.priority, b.numOps);
}

/// Why no rule has fired where one might have.
struct Obstacles {
  bool hasDeclined = false;
  /// An error has been reported.
  bool hasGivenUp = false;
};

template <typename View>
constexpr bool seesElements = std::is_same_v<View, ElementView>;

/// False after an error.
template <typename View>
bool search(const RuleSet<View> &set, View &view, mlir::Operation *op,
            Match &match) {
  set.match(view, op, match);
  if (LLVM_LIKELY(!match.hasGivenUp()))
    return true;
  mlir::emitError(op->getLoc(),
                  "a rule can be laid over these ops in more than ")
      << Match::maxTries
      << " ways; split it, or add tests that tell its operands apart";
  return false;
}

/// The same for a set that has to beat `best`. `view` keeps the winner's axes.
template <typename View>
bool challenge(const RuleSet<View> &set, View &view, mlir::Operation *op,
               Match &match, const RuleInfo &best) {
  auto run = [&] {
    bool hasEnded = search(set, view, op, match);
    if (match && !beats(match.info(), best))
      match.reset();
    return hasEnded;
  };
  if constexpr (seesElements<View>) {
    auto axes = view.inside().save();
    bool hasEnded = run();
    if (!match)
      view.inside().restore(std::move(axes));
    return hasEnded;
  }
  return run();
}

/// Whether the rule of `match` has fired.
template <typename Rewrite, typename View>
LLVM_ATTRIBUTE_NOINLINE bool fire(const RuleSet<View> &set, const Match &match,
                                  View &view, mlir::Operation *op,
                                  const Host &host, const RuleFilter &filter,
                                  Obstacles &obstacles) {
  const RuleInfo &rule = match.info();
  mlir::Location loc = op->getLoc();
  Rewrite attempt(view, rule, op, host);
  const Expr *result = set.build(match, attempt.sketch);
  if (const char *why = attempt.objection(result, filter)) {
    obstacles.hasDeclined |= attempt.isNews();
    if (host.emitsRemarks && attempt.isNews())
      remark::missed(loc, remarkOn(rule.name)) << remark::reason("{0}", why);
    return false;
  }
  attempt.replace(result);
  if (host.emitsRemarks)
    remark::passed(loc, remarkOn(rule.name))
        << remark::metric("rule", llvm::StringRef(rule.location));
  return true;
}

/// Returns the rule that fired. If none does, the IR is untouched. One `view`
/// may serve for many ops. `Rewrite` is ValueRewrite or LoopRewrite.
template <typename Rewrite, typename View>
const RuleInfo *rewrite(llvm::ArrayRef<RuleSet<View>> sets, View &view,
                        mlir::Operation *op, const Host &host,
                        const RuleFilter &filter, Obstacles &obstacles) {
  // A terminator fails sooner in the rules.
  if (op->getNumResults() > 0 && !Rewrite::canBeRoot(op))
    return nullptr;
  llvm::SmallVector<unsigned, 4> firstRules;
  for (;;) {
    std::optional<Match> best;
    size_t winner = 0;
    for (auto [index, set] : llvm::enumerate(sets)) {
      Match match(set.rules, filter,
                  firstRules.empty() ? 0 : firstRules[index]);
      if (!(best ? challenge(set, view, op, match, best->info())
                 : search(set, view, op, match))) {
        obstacles.hasGivenUp = true;
        return nullptr;
      }
      if (match) {
        best.emplace(std::move(match));
        winner = index;
      }
    }
    if (!best || !Rewrite::canBeRoot(op))
      return nullptr;
    if (fire<Rewrite>(sets[winner], *best, view, op, host, filter, obstacles))
      return &best->info();
    firstRules.resize(sets.size());
    firstRules[winner] = best->rule() + 1;
  }
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REWRITE_H
