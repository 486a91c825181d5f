// Drafts the ops of a result beside its root, verifies them, and takes them
// away again. A rewrite that would leave invalid IR can so be declined.

#ifndef UPRAISE_MATCH_DETAIL_REHEARSAL_H
#define UPRAISE_MATCH_DETAIL_REHEARSAL_H

#include "upraise/Match/Match.h"
#include "upraise/Match/detail/Callee.h"
#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/Quiet.h"
#include "upraise/Match/detail/Versions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

namespace upraise::detail {

class Rehearsal : protected mlir::OpBuilder::Listener {
public:
  explicit Rehearsal(const Sketch &sketch)
      : root(sketch.root), sketch(sketch), builder(root->getContext(), this) {}

  Rehearsal(const Rehearsal &) = delete;
  Rehearsal &operator=(const Rehearsal &) = delete;

  ~Rehearsal() override {
    for (mlir::Operation *draft : llvm::reverse(drafts))
      draft->erase();
  }

  /// Why the rewrite is declined, or null.
  const char *objection(const Expr *result, const RuleFilter &filter,
                        mlir::Operation *scope) {
    Quiet quiet(root->getContext());
    findUnforeseen();
    if (!draft(result))
      return "its result has another type than the root";
    if (quiet.hasHeardAny())
      return "an op of its result cannot take the properties that it is given";
    llvm::SmallVector<Callee, 1> callees(calls.begin(), calls.end());
    for (const Callee &callee : callees)
      if (const char *why = callee.objection(scope))
        return why;
    for (const Callee &callee : callees)
      for (const Callee &other : callees)
        if (!callee.agreesWith(other))
          return "it calls one function with two types";
    if (!llvm::all_of(drafts, [&](mlir::Operation *draft) {
          // What a terminator ends may not have been converted yet.
          return (sketch.isInConversion() && isTerminator(draft)) ||
                 succeeded(mlir::verify(draft));
        }))
      return "its result would not verify for these types and shapes";
    if (filter.canLower && !llvm::all_of(drafts, filter.canLower))
      return "its result could not be lowered for these types and shapes";
    return nullptr;
  }

protected:
  static bool isTerminator(mlir::Operation *op) {
    return op->hasTrait<mlir::OpTrait::IsTerminator>();
  }

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override {
    // What is in a draft's region goes with it.
    if (op->getBlock() == builder.getInsertionBlock() &&
        !llvm::is_contained(drafts, op->getParentOp()))
      drafts.push_back(op);
  }

  /// A hook is run only for real, so what it builds is not known.
  void findUnforeseen() {
    for (const Expr &part : sketch.parts())
      if (part.hook || unforeseen.contains(part.like) ||
          llvm::any_of(part.operands, [&](const Expr *operand) {
            return unforeseen.contains(operand);
          }))
        unforeseen.insert(&part);
  }

  mlir::Value standIn(mlir::Type type) {
    return mlir::UnrealizedConversionCastOp::create(builder, root->getLoc(),
                                                    type, mlir::ValueRange())
        .getResult(0);
  }

  /// False if `result` has another type than the root.
  virtual bool draft(const Expr *result) {
    builder.setInsertionPointAfter(root);
    auto remap = [&](mlir::Value value) {
      mlir::Type type = sketch.typeAfterConversion(value.getType());
      // A conversion takes the blocks that it replaces out of their region.
      return type == value.getType() && value.getParentRegion() ? value
                                                                : standIn(type);
    };
    InPlaceBuilder inPlace(builder, root, sketch, remap);
    auto keepCalls = versions::atScopeExit(
        [&] { llvm::append_range(calls, inPlace.calls); });
    if (!unforeseen.contains(result))
      return mlir::ValueRange(inPlace.buildResults(result)).getTypes() ==
                 sketch.rootTypes() &&
             (!isTerminator(root) ||
              (!drafts.empty() && isTerminator(drafts.back())));
    for (const Expr &part : sketch.parts())
      if (part.is(Expr::Kind::Op) && !unforeseen.contains(&part))
        inPlace.build(&part);
    return true;
  }

  mlir::Operation *root;
  const Sketch &sketch;
  mlir::OpBuilder builder;
  llvm::SmallVector<mlir::Operation *> drafts, calls;
  llvm::SmallPtrSet<const Expr *, 4> unforeseen;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REHEARSAL_H
