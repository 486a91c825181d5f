// One rewrite: finds the best rule for an op, checks it, and builds its result.

#ifndef UPRAISE_MATCH_DETAIL_REWRITE_H
#define UPRAISE_MATCH_DETAIL_REWRITE_H

#include "upraise/Match/Remarks.h"
#include "upraise/Match/RuleSet.h"
#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Cost.h"
#include "upraise/Match/detail/Group.h"
#include "upraise/Match/detail/Materializer.h"
#include "upraise/Match/detail/Naming.h"
#include "upraise/Match/detail/Rehearsal.h"

namespace upraise::detail {

/// What the driver that runs a rewrite allows and needs.
struct Host {
  mlir::RewriterBase &rewriter;
  Verdicts &verdicts;
  Replacement::ConvertType convert = nullptr;
  InPlaceBuilder::Remap remap = nullptr;
  /// If set, dead ops inside it are erased, and it stays. MLIR's drivers leave
  /// a pattern only its root to erase.
  mlir::Operation *scope = nullptr;
  /// If set, keeps named ops that have verified, for the next root like this.
  Drafts *drafts = nullptr;
  bool emitsRemarks = true;
};

/// The body of a named contraction or window is part of what the name means.
inline bool canBeRoot(mlir::Operation *op) {
  mlir::Operation *around = op->getParentOp();
  auto parent =
      isOp<mlir::linalg::GenericOp>(around) ? nullptr : asLinalg(around);
  if (!parent)
    return op->getBlock() != nullptr;
  return llvm::isa<mlir::linalg::ReduceOp, mlir::linalg::ElementwiseOp>(
             *parent) ||
         parent.getNumReductionLoops() == 0;
}

/// Why `result` cannot take the place of `root`, or null. For a named linalg
/// op this leaves a draft in `naming`.
inline const char *objectionTo(const Expr *result, const ElementView &view,
                               mlir::Operation *root,
                               const Replacement &replacement,
                               const RuleInfo &rule, const RuleFilter &filter,
                               std::optional<Naming> &naming,
                               Verdicts &verdicts, mlir::Operation *scope,
                               Drafts *drafts = nullptr) {
  if (result->is(Expr::Kind::Named) && replacement.isPossible())
    return naming.emplace(root, *result).objection(filter.fidelity, drafts);
  if (const char *why = RewriteCheck(view, root, replacement)
                            .objection(result, rule.fidelity))
    return why;
  bool hasNewOps = !result->is(Expr::Kind::Kernel) &&
                   !result->is(Expr::Kind::Stored) &&
                   !result->is(Expr::Kind::Group);
  return hasNewOps ? verdicts.objectionTo(result, view, root, replacement, rule,
                                          filter, scope)
                   : nullptr;
}

/// Whether `result` would take the place of the linalg op that `root` is in.
inline bool replacesParent(mlir::Operation *root, const Expr *result) {
  mlir::Operation *parent = root->getParentOp();
  return (result->is(Expr::Kind::Group) && result->members.back() != root) ||
         (!isOp<mlir::linalg::GenericOp>(parent) && asLinalg(parent));
}

inline void replaceInPlace(const Host &host, mlir::Operation *root,
                           const Replacement &replacement, const Expr *result,
                           DeadCode &dead) {
  llvm::ArrayRef<mlir::Operation *> others;
  if (result->is(Expr::Kind::Together)) {
    host.rewriter.setInsertionPoint(firstOf(result->members));
    others = llvm::ArrayRef(result->members).drop_front();
  }
  InPlaceBuilder builder(host.rewriter, root, replacement, host.remap);
  auto values = builder.buildResults(result);
  for (mlir::Operation *call : builder.calls)
    Callee(call).declare(host.rewriter);
  for (mlir::Operation *other : llvm::reverse(others)) {
    host.rewriter.replaceAllOpUsesWith(other, values.pop_back_val());
    dead.suspect(other->getResult(0));
  }
  dead.replace(root, values);
}

inline void replace(const Host &host, ElementView &view, mlir::Operation *root,
                    const Replacement &replacement, const Expr *result,
                    std::optional<Naming> &naming) {
  mlir::RewriterBase &rewriter = host.rewriter;
  DeadCode dead(rewriter, host.scope);
  if (result->is(Expr::Kind::Kernel)) {
    rewriter.modifyOpInPlace(root, [&] {
      for (mlir::NamedAttribute attribute : result->attributes)
        root->setAttr(attribute.getName(), attribute.getValue());
    });
    return;
  }
  std::optional<StoredBuilder> stored;
  if (result->is(Expr::Kind::Stored))
    stored.emplace(view, root);
  bool replacesLoops =
      result->is(Expr::Kind::Group) && result->members.back() != root;
  auto parent =
      llvm::dyn_cast_if_present<mlir::linalg::LinalgOp>(root->getParentOp());
  if (parent && !replacesLoops) {
    bool isInBody = view.loopOp() == parent;
    auto generic = toGeneric(rewriter, parent, annotationsOf(parent));
    if (isInBody)
      view.setLoopOp(generic);
  }
  for (const Expr &part : replacement.parts())
    if (part.is(Expr::Kind::Bound))
      hoistFromBranches(rewriter, part.element.value, root);
  rewriter.setInsertionPoint(root);
  if (stored)
    stored->replaceRoot(rewriter, dead);
  else if (naming)
    naming->replaceRoot(rewriter, dead);
  else if (result->is(Expr::Kind::Group))
    replaceWithGroup(rewriter, *result, dead);
  else if (view.loopOp())
    Materializer(rewriter, view, root, replacement, dead).replaceRoot(result);
  else
    replaceInPlace(host, root, replacement, result, dead);
  if (host.scope)
    dead.sweep();
}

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

/// The best rule of all `sets` at `op`, and its set. `view` keeps its axes.
template <typename View>
std::optional<std::pair<Match, size_t>>
bestMatch(llvm::ArrayRef<RuleSet<View>> sets, View &view, mlir::Operation *op,
          const RuleFilter &filter, llvm::ArrayRef<unsigned> firstRules,
          Obstacles *obstacles = nullptr) {
  std::optional<std::pair<Match, size_t>> best;
  for (auto [index, set] : llvm::enumerate(sets)) {
    std::optional<std::decay_t<decltype(view.save())>> axes;
    if (best)
      axes = view.save();
    Match match(set.rules, filter, firstRules.empty() ? 0 : firstRules[index]);
    set.match(view, op, match);
    if (LLVM_UNLIKELY(match.hasGivenUp())) {
      mlir::emitError(op->getLoc(),
                      "a rule can be laid over these ops in more than ")
          << Match::maxTries
          << " ways; split it, or add tests that tell its operands apart";
      if (obstacles)
        obstacles->hasGivenUp = true;
      return std::nullopt;
    }
    if (match && (!best || beats(match.info(), best->first.info())))
      best.emplace(std::move(match), index);
    else if (axes)
      view.restore(std::move(*axes));
  }
  return best;
}

/// Results are built with an element view. For plain values it has no loops.
template <typename View>
ElementView &elementsOf(View &view, const RuleInfo &rule, ElementView &empty) {
  if constexpr (std::is_same_v<View, ElementView>)
    return rule.hasSeveralRoots ? empty : view;
  return empty;
}

/// Returns the rule that fired. If none does, the IR is untouched. One `view`
/// may serve for many ops.
template <typename View>
const RuleInfo *rewrite(llvm::ArrayRef<RuleSet<View>> sets, View &view,
                        mlir::Operation *op, const Host &host,
                        const RuleFilter &filter,
                        Obstacles *obstacles = nullptr) {
  // A terminator fails sooner in the rules.
  if (op->getNumResults() > 0 && !canBeRoot(op))
    return nullptr;
  llvm::SmallVector<unsigned, 4> firstRules;
  for (;;) {
    auto found = bestMatch(sets, view, op, filter, firstRules, obstacles);
    if (!found || !canBeRoot(op))
      return nullptr;
    const auto &[best, winner] = *found;

    ElementView onValues;
    ElementView &elements = elementsOf(view, best.info(), onValues);
    Replacement replacement(elements, op, host.convert);
    const Expr *result = sets[winner].build(best, replacement);
    const RuleInfo &rule = best.info();
    mlir::Location loc = op->getLoc();
    std::optional<Naming> naming;
    const char *why =
        objectionTo(result, elements, op, replacement, rule, filter, naming,
                    host.verdicts, host.scope, host.drafts);
    if (!why && op->getParentOp() == host.scope && replacesParent(op, result))
      why = "it would replace the op that the rules are applied to";
    if (why) {
      // That an op keeps the name it has is no news, whoever uses it.
      if (!naming || isUnnamed(op)) {
        if (host.emitsRemarks)
          remark::missed(loc, remarkOn(rule.name))
              << remark::reason("{0}", why);
        if (obstacles)
          obstacles->hasDeclined = true;
      }
      firstRules.resize(sets.size());
      firstRules[winner] = best.rule() + 1;
      continue;
    }
    // The view is still asked while the IR changes.
    elements.forget();
    replace(host, elements, op, replacement, result, naming);
    if constexpr (std::is_same_v<View, ElementView>)
      view.forget();
    if (host.emitsRemarks)
      remark::passed(loc, remarkOn(rule.name))
          << remark::metric("rule", llvm::StringRef(rule.location));
    return &rule;
  }
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REWRITE_H
