// One rewrite of a plain value. It needs nothing of Linalg.

#ifndef UPRAISE_MATCH_DETAIL_VALUEREWRITE_H
#define UPRAISE_MATCH_DETAIL_VALUEREWRITE_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Cost.h"
#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/Fit.h"
#include "upraise/Match/detail/Host.h"
#include "upraise/Match/detail/Rehearsal.h"

namespace upraise::detail {

inline void replaceInPlace(const Host &host, const Sketch &sketch,
                           const Expr *result, DeadCode &dead) {
  mlir::Operation *root = sketch.root;
  llvm::ArrayRef<mlir::Operation *> others;
  if (result->is(Expr::Kind::Together)) {
    host.rewriter.setInsertionPoint(firstOf(result->members));
    others = llvm::ArrayRef(result->members).drop_front();
  }
  InPlaceBuilder builder(host.rewriter, root, sketch, host.remap);
  auto values = builder.buildResults(result);
  for (mlir::Operation *call : builder.calls)
    Callee(call).declare(host.rewriter);
  for (mlir::Operation *other : llvm::reverse(others)) {
    host.rewriter.replaceAllOpUsesWith(other, values.pop_back_val());
    dead.suspect(other->getResult(0));
  }
  dead.replace(root, values);
}

inline void markWithKernel(mlir::RewriterBase &rewriter, mlir::Operation *root,
                           const Expr *kernel) {
  rewriter.modifyOpInPlace(root, [&] {
    for (mlir::NamedAttribute attribute : kernel->attributes)
      root->setAttr(attribute.getName(), attribute.getValue());
  });
}

/// LoopRewrite has the same members.
class ValueRewrite {
public:
  /// The name of any other linalg op says what its body is.
  static bool canBeRoot(mlir::Operation *op) {
    return op->getBlock() &&
           (!isInLinalgDialectOp(op) ||
            llvm::is_contained({"generic", "map", "reduce"},
                               op->getParentOp()->getName().stripDialect()));
  }
  /// Whether the rewrite leaves the op around `op` in its place.
  static bool keepsParent(mlir::Operation *) { return true; }
  /// Whether, for MLIR's drivers, that op has to be the root.
  static bool isLeftToParent(mlir::Operation *) { return false; }

  ValueRewrite(SsaView &view, const RuleInfo &rule, mlir::Operation *root,
               const Host &host)
      : sketch(root, host.convert), view(view), rule(rule), host(host) {}

  /// Why `result` cannot take the place of the root, or null.
  const char *objection(const Expr *result, const RuleFilter &filter) {
    FitCheck fit(sketch, {});
    const char *why = fit.objectionToRule(rule.fidelity);
    if (why || result->is(Expr::Kind::Kernel))
      return why;
    why = fit.objection(result);
    if (!why && !result->is(Expr::Kind::Together))
      why = CostCheck(view, sketch).objection();
    return why ? why : host.verdicts.of(sketch, rule, {}, [&] {
      return Rehearsal(sketch).objection(result, filter, host.scope);
    });
  }
  /// Whether the objection is worth a remark.
  static bool isNews() { return true; }

  void replace(const Expr *result) {
    if (result->is(Expr::Kind::Kernel))
      return markWithKernel(host.rewriter, sketch.root, result);
    DeadCode dead(host.rewriter, host.scope);
    host.rewriter.setInsertionPoint(sketch.root);
    replaceInPlace(host, sketch, result, dead);
    if (host.scope)
      dead.sweep();
  }

  Sketch sketch;

private:
  SsaView &view;
  const RuleInfo &rule;
  const Host &host;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_VALUEREWRITE_H
