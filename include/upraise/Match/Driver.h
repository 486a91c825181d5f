// Applies rules to IR.
//
//   #include "upraise/Match/Driver.h"
//   #include "MyRules.h.inc"
//   ...
//   if (failed(upraise::applyRules<upraise::MyRules>(getOperation())))
//     signalPassFailure();

#ifndef UPRAISE_MATCH_DRIVER_H
#define UPRAISE_MATCH_DRIVER_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Rewrite.h"
#include "upraise/Match/detail/Worklist.h"

namespace upraise {

struct DriverOptions : RuleFilter {
  /// If set, only ops for which it is true are roots.
  std::function<bool(mlir::Operation *)> filter = nullptr;
  /// If set, is told of each rewrite.
  std::function<void(const RuleInfo &)> onRewrite = nullptr;
  /// Whether MLIR's remarks hear of what fires and of what is declined.
  bool emitsRemarks = true;
};

namespace detail {

template <typename View>
class Driver {
public:
  Driver(llvm::ArrayRef<RuleSet<View>> sets, mlir::Operation *scope,
         const DriverOptions &options)
      : sets(sets), scope(scope), options(options), allowed(options),
        rewriter(scope->getContext(), &worklist) {
    if constexpr (std::is_same_v<View, ElementView>) {
      view.isIrFixed = true;
      remembers = llvm::all_of(
          sets, [](const auto &set) { return set.readsOnlyOperands; });
      view.footprint = remembers ? &visited : nullptr;
    }
  }

  mlir::LogicalResult run() {
    // Far above what rules that make progress need.
    constexpr size_t rewritesPerOp = 256;
    budget = rewritesPerOp * worklist.fill(scope);
    allowed.allowsLastResort = false;
    if (failed(sweepUntilAtRest()))
      return mlir::failure();
    if (!options.allowsLastResort || llvm::all_of(sets, [](const auto &set) {
          return set.rules.empty() || set.rules.back().priority > lastResort;
        }))
      return mlir::success();
    allowed.allowsLastResort = true;
    worklist.fill(scope);
    return sweepUntilAtRest();
  }

private:
  mlir::LogicalResult sweepUntilAtRest() {
    for (size_t before = 0; std::exchange(before, budget) != budget;) {
      while (std::optional<unsigned> number = worklist.pop()) {
        mlir::Location loc = worklist.numbers.op(*number)->getLoc();
        const RuleInfo *rule = tryAt(*number);
        if (obstacles.hasGivenUp)
          return mlir::failure();
        if (!rule)
          continue;
        if (--budget == 0)
          return mlir::emitError(
                     loc, "the rules keep rewriting here; the last was '")
                 << rule->name << "' (" << rule->location << ")";
        if (options.onRewrite)
          options.onRewrite(*rule);
      }
      // A rewrite can complete a match whose root is far from it.
      if (before != budget)
        worklist.fill(scope);
    }
    return mlir::success();
  }

  const RuleInfo *tryAt(unsigned number) {
    mlir::Operation *op = worklist.numbers.op(number);
    using Tried = Misses::Tried;
    Misses &misses = worklist.misses;
    Tried before = misses.at(number);
    Tried after =
        allowed.allowsLastResort ? Tried::All : Tried::AllButLastResort;
    if (before >= after || (options.filter && !options.filter(op)))
      return nullptr;
    allowed.allowsOthers = options.allowsOthers && before == Tried::Nothing;
    visited.clear();
    if constexpr (std::is_same_v<View, ElementView>) {
      view.forgetTerms();
      view.hasReadUsers = false;
    }
    obstacles.hasDeclined = false;
    const RuleInfo *rule = rewrite(sets, view, op,
                                   {rewriter, verdicts, nullptr, nullptr, scope,
                                    &drafts, options.emitsRemarks},
                                   allowed, &obstacles);
    // Whether a rewrite is declined depends on users too.
    if constexpr (std::is_same_v<View, ElementView>)
      obstacles.hasDeclined |= view.hasReadUsers;
    if (remembers && !rule && !obstacles.hasDeclined)
      misses.add(number, before, after, visited);
    return rule;
  }

  llvm::ArrayRef<RuleSet<View>> sets;
  mlir::Operation *scope;
  const DriverOptions &options;
  RuleFilter allowed;
  Worklist worklist;
  mlir::IRRewriter rewriter;
  View view;
  /// The ops that the view has looked at in this try.
  llvm::SmallVector<mlir::Operation *> visited;
  Drafts drafts;
  Verdicts verdicts;
  Obstacles obstacles;
  bool remembers = false;
  size_t budget = 0;
};

} // namespace detail

/// Rewrites the ops inside `scope` until no rule applies. Consumers go first,
/// so that an idiom is seen before its parts are raised. Neither `scope` nor an
/// op outside it is erased. Fails, with an error, if the rules do not come to
/// rest, or a search does not end.
template <typename View>
mlir::LogicalResult applyRuleSets(llvm::ArrayRef<RuleSet<View>> sets,
                                  mlir::Operation *scope,
                                  const DriverOptions &options = {}) {
  return detail::Driver<View>(sets, scope, options).run();
}

/// Why the rule at position `rule` of `set`, which matches at `op`, would not
/// fire there. Null if it would.
inline const char *whyDeclined(const RuleSet<> &set, unsigned rule,
                               mlir::Operation *op, const RuleFilter &filter,
                               mlir::Operation *scope = nullptr) {
  if (!detail::canBeRoot(op))
    return "the body of a named linalg op is not rewritten";
  ElementView view, onValues;
  Match match = Match::only(set.rules, rule);
  set.match(view, op, match);
  if (!match)
    return "the search for it gave up";
  ElementView &elements = detail::elementsOf(view, match.info(), onValues);
  Replacement replacement(elements, op);
  std::optional<detail::Naming> naming;
  detail::Verdicts verdicts;
  return detail::objectionTo(set.build(match, replacement), elements, op,
                             replacement, match.info(), filter, naming,
                             verdicts, scope);
}

/// The same for one struct that upraise-tblgen has written.
template <typename Rules, typename View = ElementView>
mlir::LogicalResult applyRules(mlir::Operation *scope,
                               const DriverOptions &options = {}) {
  return applyRuleSets<View>(RuleSet<View>::template of<Rules>(), scope,
                             options);
}

} // namespace upraise

#endif // UPRAISE_MATCH_DRIVER_H
