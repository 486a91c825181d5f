// One rewrite that may see through linalg ops, and may build them.

#ifndef UPRAISE_MATCH_DETAIL_LOOPREWRITE_H
#define UPRAISE_MATCH_DETAIL_LOOPREWRITE_H

#include "upraise/Match/ElementView.h"
#include "upraise/Match/detail/DeadTensors.h"
#include "upraise/Match/detail/Group.h"
#include "upraise/Match/detail/LoopCost.h"
#include "upraise/Match/detail/LoopRehearsal.h"
#include "upraise/Match/detail/LoopSketch.h"
#include "upraise/Match/detail/Materializer.h"
#include "upraise/Match/detail/Naming.h"
#include "upraise/Match/detail/ValueRewrite.h"

namespace upraise::detail {

/// ValueRewrite describes its members.
class LoopRewrite {
  /// Results are built with an element view. For plain values it has no loops.
  std::optional<ElementView> onValues;
  Elements *matcher;
  Elements &view;

public:
  /// The body of a named contraction or window is part of what the name means.
  static bool canBeRoot(mlir::Operation *op) {
    mlir::Operation *around = op->getParentOp();
    auto parent =
        isOp<mlir::linalg::GenericOp>(around) ? nullptr : asLinalg(around);
    if (!parent)
      return op->getBlock() != nullptr;
    return llvm::isa<mlir::linalg::ReduceOp, mlir::linalg::ElementwiseOp>(
               *parent) ||
           parent.getNumReductionLoops() == 0;
  }

  static bool keepsParent(mlir::Operation *op) {
    mlir::Operation *parent = op->getParentOp();
    return isOp<mlir::linalg::GenericOp>(parent) || !asLinalg(parent);
  }
  static bool isLeftToParent(mlir::Operation *op) { return isInLinalgBody(op); }

  LoopRewrite(SsaView &, const RuleInfo &rule, mlir::Operation *root,
              const Host &host)
      : LoopRewrite(nullptr, rule, root, host) {}
  LoopRewrite(ElementView &view, const RuleInfo &rule, mlir::Operation *root,
              const Host &host)
      : LoopRewrite(&view.inside(), rule, root, host) {}

  const char *objection(const Expr *result, const RuleFilter &filter) {
    const char *why = objectionToResult(result, filter);
    if (!why && root->getParentOp() == host.scope &&
        (replacesLoops(result) || !keepsParent(root)))
      return "it would replace the op that the rules are applied to";
    return why;
  }
  /// That an op keeps the name it has is no news, whoever uses it.
  bool isNews() const { return !naming || isUnnamed(root); }

  void replace(const Expr *result) {
    // The view is still asked while the IR changes.
    view.forget();
    if (result->is(Expr::Kind::Kernel))
      markWithKernel(host.rewriter, root, result);
    else
      replaceRoot(result);
    if (matcher)
      matcher->forget();
  }

  LoopSketch sketch;

private:
  LoopRewrite(Elements *matcher, const RuleInfo &rule, mlir::Operation *root,
              const Host &host)
      : matcher(matcher),
        view(matcher && !rule.hasSeveralRoots ? *matcher
                                              : onValues.emplace().inside()),
        sketch(view, root, host.convert), root(root), rule(rule), host(host) {}

  /// Whether `result` is a group with the linalg op that the root is in.
  bool replacesLoops(const Expr *result) const {
    return result->is(Expr::Kind::Group) && result->members.back() != root;
  }

  const char *objectionToResult(const Expr *result, const RuleFilter &filter) {
    if (result->is(Expr::Kind::Named) && sketch.isPossible())
      return naming.emplace(root, *result)
          .objection(filter.fidelity, host.drafts);
    FitCheck fit(sketch, view.rootAxes());
    const char *why = fit.objectionToRule(rule.fidelity);
    bool isGroup = result->is(Expr::Kind::Group);
    if (why || result->is(Expr::Kind::Kernel) ||
        result->is(Expr::Kind::Stored) || (isGroup && !sketch.wrapsWholeOps()))
      return why;
    why = fit.objection(result);
    if (!why && !result->is(Expr::Kind::Together))
      why = LoopCostCheck(view, sketch).objection();
    return why || isGroup ? why : rehearse(result, filter);
  }

  const char *rehearse(const Expr *result, const RuleFilter &filter) {
    llvm::SmallVector<uint64_t, 8> loops{uint64_t(view.save().kind)};
    if (llvm::any_of(sketch.parts(),
                     [](const Expr &part) { return part.needsTensors; }))
      for (Axis axis = 0; axis < view.numAxes(); ++axis)
        loops.push_back(view.extentsOf(axis).front().constant);
    return host.verdicts.of(sketch, rule, loops, [&] {
      return LoopRehearsal(view, sketch).objection(result, filter, host.scope);
    });
  }

  void replaceRoot(const Expr *result) {
    mlir::RewriterBase &rewriter = host.rewriter;
    DeadTensors dead(rewriter, host.scope);
    std::optional<StoredBuilder> stored;
    if (result->is(Expr::Kind::Stored))
      stored.emplace(view, root);
    if (auto parent = asLinalg(root->getParentOp());
        parent && !replacesLoops(result) && !keepsParent(root)) {
      bool isInBody = view.loopOp() == parent;
      auto generic = toGeneric(rewriter, parent, annotationsOf(parent));
      if (isInBody)
        view.setLoopOp(generic);
    }
    for (const Expr &part : sketch.parts())
      if (part.is(Expr::Kind::Bound))
        hoistFromBranches(rewriter, part.element.value, root);
    rewriter.setInsertionPoint(root);
    if (stored)
      stored->replaceRoot(rewriter, dead);
    else if (naming)
      naming->replaceRoot(rewriter, dead, host.worklist);
    else if (result->is(Expr::Kind::Group))
      replaceWithGroup(rewriter, *result, dead);
    else if (view.loopOp())
      Materializer(rewriter, view, root, sketch, dead).replaceRoot(result);
    else
      replaceInPlace(host, sketch, result, dead);
    if (host.scope)
      dead.sweep();
  }

  mlir::Operation *root;
  const RuleInfo &rule;
  const Host &host;
  std::optional<Naming> naming;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOOPREWRITE_H
