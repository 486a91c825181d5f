// The driver that Driver.h declares.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_DRIVER_H
#define UPRAISE_MATCH_DETAIL_DEFINE_DRIVER_H

#include "upraise/Match/Driver.h"
#include "upraise/Match/detail/Rewrite.h"
#include "upraise/Match/detail/ValueRewrite.h"
#include "upraise/Match/detail/Worklist.h"

namespace upraise::detail {

template <typename Rewrite, typename View>
class Driver {
public:
  Driver(llvm::ArrayRef<RuleSet<View>> sets, mlir::Operation *scope,
         const DriverOptions &options)
      : sets(sets), scope(scope), options(options), allowed(options),
        rewriter(scope->getContext(), &worklist) {
    if constexpr (seesElements<View>) {
      view.inside().isIrFixed = true;
      remembers = llvm::all_of(
          sets, [](const auto &set) { return set.readsOnlyOperands; });
      view.inside().footprint = remembers ? &visited : nullptr;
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
    if constexpr (seesElements<View>) {
      view.inside().forgetTerms();
      view.inside().hasReadUsers = false;
    }
    obstacles.hasDeclined = false;
    const RuleInfo *rule =
        rewrite<Rewrite>(sets, view, op,
                         {rewriter, verdicts, nullptr, nullptr, scope, &drafts,
                          options.emitsRemarks, &worklist},
                         allowed, obstacles);
    worklist.endRewrite();
    // Whether a rewrite is declined depends on users too.
    if constexpr (seesElements<View>)
      obstacles.hasDeclined |= view.inside().hasReadUsers;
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
  /// What the view has looked at in this try.
  Footprint visited;
  Drafts drafts;
  Verdicts verdicts;
  Obstacles obstacles;
  bool remembers = false;
  size_t budget = 0;
};

template <typename Rewrite, typename View>
mlir::LogicalResult apply(llvm::ArrayRef<RuleSet<View>> sets,
                          mlir::Operation *scope,
                          const DriverOptions &options) {
  // DRR patterns take turns with the rules, since each may enable the other.
  constexpr unsigned maxTurns = 64;
  for (unsigned turn = 0; turn < maxTurns; ++turn) {
    if (failed(Driver<Rewrite, View>(sets, scope, options).run()))
      return mlir::failure();
    bool isAtRest = true;
    for (const RuleSet<View> &set : sets) {
      bool changed = false;
      if (set.applyDrr && failed(set.applyDrr(scope, changed)))
        return mlir::emitError(scope->getLoc(),
                               "the DRR patterns keep rewriting");
      isAtRest &= !changed;
    }
    if (isAtRest)
      return mlir::success();
  }
  return mlir::emitError(scope->getLoc(),
                         "the rules and the DRR patterns keep rewriting");
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEFINE_DRIVER_H
