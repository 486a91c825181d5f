// Builds a replacement where its root stands, with no loops of its own.

#ifndef UPRAISE_MATCH_DETAIL_INPLACE_H
#define UPRAISE_MATCH_DETAIL_INPLACE_H

#include "upraise/Match/detail/Sketch.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace upraise::detail {

inline mlir::Value buildConstant(mlir::OpBuilder &builder, mlir::Location loc,
                                 const Expr &expr, mlir::Type type) {
  mlir::TypedAttr value = expr.constant;
  if (auto shaped = llvm::dyn_cast<mlir::ShapedType>(type))
    value = mlir::DenseElementsAttr::get(shaped, mlir::Attribute(value));
  return mlir::arith::ConstantOp::create(builder, loc, value);
}

/// The result types that the op of `state` asks for, if it can tell.
inline bool inferTypes(mlir::OperationState &state) {
  auto *inference = state.name.getInterface<mlir::InferTypeOpInterface>();
  if (!inference)
    return false;
  // Only an op turns attributes into the properties that inference reads.
  mlir::Operation *draft = mlir::Operation::create(state);
  llvm::SmallVector<mlir::Type> types;
  bool isInferred = succeeded(inference->inferReturnTypes(
      state.getContext(), std::nullopt, state.operands,
      draft->getRawDictionaryAttrs(), draft->getPropertiesStorage(), {},
      types));
  draft->destroy();
  if (isInferred)
    state.types.assign(types);
  return isInferred;
}

/// `builder.create`, for regions that are filled already. The builder alone
/// would not tell its listener what is in them.
inline mlir::Operation *createWithContents(mlir::OpBuilder &builder,
                                           const mlir::OperationState &state) {
  mlir::Operation *op = builder.create(state);
  mlir::OpBuilder::Listener *listener = builder.getListener();
  if (!listener || op->getNumRegions() == 0)
    return op;
  op->walk<mlir::WalkOrder::PreOrder>([&](mlir::Block *block) {
    listener->notifyBlockInserted(block, nullptr, {});
    for (mlir::Operation &nested : *block)
      listener->notifyOperationInserted(&nested, {});
  });
  return op;
}

/// The results of the op `expr`. They have `types` if that lists each. If not,
/// they have what the op infers, or else the one of `types`.
inline llvm::SmallVector<mlir::Value, 2>
buildOp(mlir::OpBuilder &builder, mlir::Location loc, const Expr &expr,
        mlir::ValueRange operands, mlir::TypeRange types,
        bool prefersInference) {
  if (expr.hook)
    return {expr.hook(
        builder, loc, operands,
        llvm::map_to_vector(expr.attributes, [](mlir::NamedAttribute each) {
          return each.getValue();
        }))};
  mlir::OperationState state(loc, expr.name.value(), operands, {},
                             expr.attributes);
  if (types.size() == expr.results && !prefersInference)
    state.addTypes(types);
  else if (!inferTypes(state))
    state.types.assign(expr.results, types.front());
  if (expr.region) {
    mlir::IRMapping copies;
    expr.region->cloneInto(state.addRegion(), copies);
  }
  if (expr.yielded)
    state.addRegion();
  mlir::Operation *op = createWithContents(builder, state);
  // A rehearsal has heard the complaint, if there is one.
  if (!expr.properties.empty())
    (void)setProperties(op, expr.properties);
  return op->getResults();
}

class InPlaceBuilder {
public:
  /// Gives what a matched value has become in a dialect conversion.
  using Remap = llvm::function_ref<mlir::Value(mlir::Value)>;

  InPlaceBuilder(mlir::OpBuilder &builder, mlir::Operation *root,
                 const Sketch &sketch, Remap remap)
      : builder(builder), root(root), rootTypes(sketch.rootTypes()),
        remap(remap) {}

  /// A value for each result of the root.
  llvm::SmallVector<mlir::Value, 2> buildResults(const Expr *expr) {
    if (expr->is(Expr::Kind::Op))
      return create(*expr, buildAll(expr->operands), rootTypes, false);
    bool isList = expr->is(Expr::Kind::List) || expr->is(Expr::Kind::Together);
    return buildAll(isList ? llvm::ArrayRef(expr->operands)
                           : llvm::ArrayRef(expr));
  }

  mlir::Value build(const Expr *expr) {
    if (expr->is(Expr::Kind::Bound))
      return remap ? remap(expr->element.value) : expr->element.value;
    if (expr->is(Expr::Kind::Along))
      return build(expr->operands[0]);
    if (expr->is(Expr::Kind::Result))
      return build(expr->operands[0]).getDefiningOp()->getResult(expr->results);
    if (mlir::Value known = built.lookup(expr))
      return known;
    auto operands = buildAll(expr->operands);
    mlir::Type type = typeOf(expr, operands);
    if (expr->is(Expr::Kind::Constant))
      return built[expr] = buildConstant(builder, root->getLoc(), *expr, type);
    bool hasAll = !expr->givenTypes.empty() &&
                  !llvm::is_contained(expr->givenTypes, mlir::Type());
    mlir::Value value =
        create(*expr, operands,
               hasAll ? llvm::ArrayRef(expr->givenTypes) : llvm::ArrayRef(type),
               !hasAll && !expr->hasGivenType && !expr->isElementwise())[0];
    return built[expr] = value;
  }

  /// Those that it has built.
  llvm::SmallVector<mlir::Operation *, 0> calls;

private:
  llvm::SmallVector<mlir::Value, 2> create(const Expr &expr,
                                           mlir::ValueRange operands,
                                           mlir::TypeRange types,
                                           bool prefersInference) {
    const Expr *yielded = expr.yielded;
    mlir::Value last =
        !yielded ? mlir::Value()
        : yielded->constant
            ? buildConstant(builder, root->getLoc(), *yielded, yielded->type)
            : build(yielded);
    auto results = buildOp(builder, root->getLoc(), expr, operands, types,
                           prefersInference);
    if (expr.isCall)
      calls.push_back(results[0].getDefiningOp());
    if (last)
      fillRegion(results[0].getDefiningOp()->getRegion(0), last);
    return results;
  }

  /// Gives `region` the arguments and the terminator of the root's.
  void fillRegion(mlir::Region &region, mlir::Value yielded) {
    mlir::Block &model = root->getRegion(0).front();
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&region, {}, model.getArgumentTypes(),
                        llvm::SmallVector<mlir::Location>(
                            model.getNumArguments(), root->getLoc()));
    builder.create(root->getLoc(), model.back().getName().getIdentifier(),
                   yielded);
  }

  llvm::SmallVector<mlir::Value, 2>
  buildAll(llvm::ArrayRef<const Expr *> exprs) {
    return llvm::map_to_vector<2>(
        exprs, [&](const Expr *expr) { return build(expr); });
  }

  mlir::Type typeOf(const Expr *expr, mlir::ValueRange operands) {
    bool isLikeRoot =
        !expr->like || (expr->like->is(Expr::Kind::Bound) &&
                        expr->like->element.value.getDefiningOp() == root);
    mlir::Type model = !isLikeRoot         ? build(expr->like).getType()
                       : rootTypes.empty() ? expr->type
                                           : rootTypes.front();
    if (expr->isElementwise() && !expr->hook)
      for (mlir::Type type : operands.getTypes())
        if (llvm::isa<mlir::ShapedType>(type))
          model = type;
    auto shaped = llvm::dyn_cast<mlir::ShapedType>(model);
    return shaped ? shaped.clone(expr->type) : expr->type;
  }

  mlir::OpBuilder &builder;
  mlir::Operation *root;
  llvm::ArrayRef<mlir::Type> rootTypes;
  Remap remap;
  llvm::SmallDenseMap<const Expr *, mlir::Value> built;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_INPLACE_H
