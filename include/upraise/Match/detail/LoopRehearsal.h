// A rehearsal for a root that has loops.

#ifndef UPRAISE_MATCH_DETAIL_LOOPREHEARSAL_H
#define UPRAISE_MATCH_DETAIL_LOOPREHEARSAL_H

#include "upraise/Match/detail/Forms.h"
#include "upraise/Match/detail/Rehearsal.h"

namespace upraise::detail {

class LoopRehearsal : public Rehearsal {
public:
  LoopRehearsal(const Elements &view, const Sketch &sketch)
      : Rehearsal(sketch), view(view) {}

private:
  bool draft(const Expr *result) override {
    if (!sketch.loopOp)
      return Rehearsal::draft(result);
    Forms forms(view, root, sketch);
    for (const Expr &part : sketch.parts()) {
      if (unforeseen.contains(&part))
        continue;
      bool isOnTensors = part.is(Expr::Kind::Op) &&
                         (part.results == 1 || part.hasAxes) &&
                         (forms.isWholeOp(&part) || !forms.wantsLoops);
      builder.setInsertionPointAfter(isOnTensors ? view.loopOp() : root);
      if (isOnTensors)
        draftOnTensors(part, forms);
      else
        draftOnScalars(part);
    }
    if (result->is(Expr::Kind::List))
      result = result->operands[0];
    return elementOf(result) == getElementTypeOrSelf(root->getResult(0));
  }

  /// An op with several results has a say in their types.
  mlir::Type elementOf(const Expr *expr) const {
    bool isResult = expr->is(Expr::Kind::Result);
    mlir::Operation *op = scalarOps.lookup(isResult ? expr->operands[0] : expr);
    return op ? op->getResult(isResult ? expr->results : 0).getType()
              : expr->type;
  }

  void draftOnScalars(const Expr &part) {
    if (part.is(Expr::Kind::Constant))
      buildConstant(builder, root->getLoc(), part, part.type);
    if (!part.is(Expr::Kind::Op) && !part.is(Expr::Kind::Reduce))
      return;
    llvm::SmallVector<mlir::Value> operands;
    for (auto [number, each] : llvm::enumerate(part.operands))
      operands.push_back(
          part.takesWhole(number) ||
                  (each->is(Expr::Kind::Bound) && Forms::isUniform(each))
              ? each->element.value
              : standIn(elementOf(each)));
    auto results = buildOp(builder, root->getLoc(), part, operands, part.type,
                           /*prefersInference=*/false);
    if (!results.empty())
      scalarOps[&part] = results[0].getDefiningOp();
    if (part.isCall)
      calls.push_back(results[0].getDefiningOp());
  }

  void draftOnTensors(const Expr &op, const Forms &forms) {
    AxisSet axes = forms.axesOfWhole(&op);
    llvm::SmallVector<mlir::Value> operands;
    llvm::SmallVector<Access> accesses;
    for (const Expr *operand : op.operands) {
      AxisSet own = op.hasOperandMaps ? operand->varies : axes;
      if (!op.hasOperandMaps && operand->is(Expr::Kind::Along)) {
        own = operand->axes;
        operand = operand->operands[0];
      }
      bool isScalar = Forms::isUniform(operand) &&
                      (op.hasOperandMaps || (op.hasAxes && !operands.empty()));
      operands.push_back(
          operand->isWholeTensor()
              ? operand->element.value
              : standIn(isScalar ? operand->type
                                 : forms.typeOver(own, elementOf(operand))));
      accesses.push_back(Access::of(own.list()));
    }
    buildOp(builder, root->getLoc(),
            op.hasOperandMaps ? Forms::withMaps(op, accesses, view.indices())
                              : op,
            operands, forms.typesOver(axes, op), /*prefersInference=*/false);
  }

  const Elements &view;
  llvm::SmallDenseMap<const Expr *, mlir::Operation *> scalarOps;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOOPREHEARSAL_H
