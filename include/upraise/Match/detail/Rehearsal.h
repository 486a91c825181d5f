// Drafts the ops of a result beside its root, verifies them, and takes them
// away again. A rewrite that would leave invalid IR can so be declined.

#ifndef UPRAISE_MATCH_DETAIL_REHEARSAL_H
#define UPRAISE_MATCH_DETAIL_REHEARSAL_H

#include "upraise/Match/Match.h"
#include "upraise/Match/detail/Callee.h"
#include "upraise/Match/detail/Forms.h"
#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/Quiet.h"
#include "upraise/Match/detail/Versions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace upraise::detail {

class Rehearsal : mlir::OpBuilder::Listener {
public:
  Rehearsal(const ElementView &view, mlir::Operation *root,
            const Replacement &replacement)
      : view(view), root(root), replacement(replacement),
        builder(root->getContext(), this) {}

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
    bool fitsRoot = view.loopOp() ? draftInLoops(result) : draftInPlace(result);
    if (!fitsRoot)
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
          return (replacement.isInConversion() && isTerminator(draft)) ||
                 succeeded(mlir::verify(draft));
        }))
      return "its result would not verify for these types and shapes";
    if (filter.canLower && !llvm::all_of(drafts, filter.canLower))
      return "its result could not be lowered for these types and shapes";
    return nullptr;
  }

private:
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
    for (const Expr &part : replacement.parts())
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

  bool draftInPlace(const Expr *result) {
    builder.setInsertionPointAfter(root);
    auto remap = [&](mlir::Value value) {
      mlir::Type type = replacement.typeAfterConversion(value.getType());
      // A conversion takes the blocks that it replaces out of their region.
      return type == value.getType() && value.getParentRegion() ? value
                                                                : standIn(type);
    };
    InPlaceBuilder inPlace(builder, root, replacement, remap);
    auto keepCalls = versions::atScopeExit(
        [&] { llvm::append_range(calls, inPlace.calls); });
    if (!unforeseen.contains(result))
      return mlir::ValueRange(inPlace.buildResults(result)).getTypes() ==
                 replacement.rootTypes() &&
             (!isTerminator(root) ||
              (!drafts.empty() && isTerminator(drafts.back())));
    for (const Expr &part : replacement.parts())
      if (part.is(Expr::Kind::Op) && !unforeseen.contains(&part))
        inPlace.build(&part);
    return true;
  }

  bool draftInLoops(const Expr *result) {
    Forms forms(view, root, replacement);
    for (const Expr &part : replacement.parts()) {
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

  const ElementView &view;
  mlir::Operation *root;
  const Replacement &replacement;
  mlir::OpBuilder builder;
  llvm::SmallVector<mlir::Operation *> drafts, calls;
  llvm::SmallPtrSet<const Expr *, 4> unforeseen;
  llvm::SmallDenseMap<const Expr *, mlir::Operation *> scalarOps;
};

/// Remembers rehearsals, for one context and one filter. Threads may share it.
class Verdicts {
public:
  /// What a rehearsal of `result` gives.
  const char *objectionTo(const Expr *result, const ElementView &view,
                          mlir::Operation *root, const Replacement &replacement,
                          const RuleInfo &rule, const RuleFilter &filter,
                          mlir::Operation *scope) {
    Key key = keyOf(view, root, replacement, rule);
    llvm::StringRef bytes(reinterpret_cast<const char *>(key.data()),
                          key.size_in_bytes());
    if (!key.empty()) {
      std::scoped_lock lock(mutex);
      if (auto entry = known.find(bytes); entry != known.end())
        return entry->second;
    }
    const char *why =
        Rehearsal(view, root, replacement).objection(result, filter, scope);
    std::scoped_lock lock(mutex);
    return known[bytes] = why;
  }

private:
  using Key = llvm::SmallVector<uint64_t, 64>;

  /// All that the drafts depend on. Empty if their verifiers may also look at
  /// the IR around them.
  static Key keyOf(const ElementView &view, mlir::Operation *root,
                   const Replacement &replacement, const RuleInfo &rule) {
    Key key;
    auto add = [&](auto... handles) {
      (key.push_back(uintptr_t(handles.getAsOpaquePointer())), ...);
    };
    key.append({uintptr_t(&rule), uint64_t(view.save().kind),
                uint64_t(bool(asLinalg(root->getParentOp())))});
    add(root->getName());
    for (mlir::Type type : replacement.rootTypes())
      add(type);
    bool needsTensors = false;
    for (const Expr &part : replacement.parts()) {
      if (part.isCall || !part.properties.empty() ||
          (part.name && !part.isElementwise() &&
           !part.name->hasTrait<traits::Named>()))
        return {};
      key.append({uint64_t(part.kind), part.operands.size(),
                  part.varies.asBits(), part.axes.asBits()});
      add(part.type);
      if (part.is(Expr::Kind::Bound)) {
        add(replacement.typeAfterConversion(part.element.value.getType()));
        key.push_back(part.element.access.isKnown());
      }
      for (mlir::NamedAttribute attribute : part.attributes)
        add(attribute.getName(), attribute.getValue());
      needsTensors |= part.needsTensors;
    }
    for (Axis axis = 0; needsTensors && axis < view.numAxes(); ++axis)
      key.push_back(view.extentsOf(axis).front().constant);
    return key;
  }

  std::mutex mutex;
  llvm::StringMap<const char *> known;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_REHEARSAL_H
