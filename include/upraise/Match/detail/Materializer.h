// Builds a replacement for a root that has loops: as ops in the root's linalg
// body, or as ops on tensors.

#ifndef UPRAISE_MATCH_DETAIL_MATERIALIZER_H
#define UPRAISE_MATCH_DETAIL_MATERIALIZER_H

#include "upraise/Match/detail/Forms.h"
#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/LoopBody.h"

#include "mlir/IR/IRMapping.h"

namespace upraise::detail {

class Materializer {
public:
  /// A root in a body must be in a generic, which is the view's loop op.
  Materializer(mlir::RewriterBase &rewriter, ElementView &view,
               mlir::Operation *root, const Replacement &replacement,
               DeadCode &dead)
      : rewriter(rewriter), view(view), root(root), replacement(replacement),
        dead(dead), loc(root->getLoc()), anchor(view.loopOp()),
        forms(view, root, replacement) {}

  void replaceRoot(const Expr *expr) {
    if (expr->is(Expr::Kind::List))
      expr = expr->operands[0];
    buildUniforms();
    if (!forms.isInBody) {
      mlir::Value tensor = onTensors(expr, allAxes());
      return dead.replace(
          root, castTo(rewriter, tensor, root->getResult(0).getType()));
    }
    auto generic = llvm::cast<mlir::linalg::GenericOp>(anchor);
    Body body(LoopBody(rewriter, generic, allAxes().list()));
    dead.replace(root, inBody(expr, body));
    eraseUnusedOps(*generic.getBody());
    body.loops.finish(dead);
  }

private:
  struct Built {
    const Expr *expr;
    AxisSet axes;
    mlir::Value tensor;
  };

  struct Body {
    explicit Body(LoopBody loops) : loops(std::move(loops)) {}

    LoopBody loops;
    llvm::SmallDenseMap<const Expr *, mlir::Value> exprs;
    llvm::SmallVector<std::pair<Element, mlir::Value>> elements;
  };

  AxisSet allAxes() const { return forms.rootAxes; }

  /// The root's generic may have gained operands since the view last looked.
  llvm::SmallVector<Element, 4> tensorsOf(const Element &element) {
    view.forget();
    return view.tensorsOf(element);
  }

  /// Runs `build` with the insertion point before `op`.
  template <typename Build>
  mlir::Value before(mlir::Operation *op, Build build) {
    mlir::OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(op);
    return build();
  }

  void eraseUnusedOps(mlir::Block &block) {
    for (mlir::Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
      if (isOpTriviallyDead(&op))
        dead.erase(&op);
  }

  mlir::Value create(const Expr *expr, mlir::ValueRange operands,
                     mlir::Type type) {
    return buildOp(rewriter, loc, *expr, operands, type,
                   /*prefersInference=*/false)[0];
  }

  /// `expr` as a scalar outside all loops, or null if it is not one.
  mlir::Value uniform(const Expr *expr) {
    return expr->is(Expr::Kind::Bound) && Forms::isUniform(expr)
               ? expr->element.value
               : placed.lookup(expr);
  }

  /// Builds the constants and counts first, where all later parts can use them.
  void buildUniforms() {
    for (const Expr &part : replacement.parts()) {
      if (!part.is(Expr::Kind::Constant) && !part.is(Expr::Kind::Count))
        continue;
      placed[&part] = before(anchor, [&] {
        return part.constant ? buildConstant(rewriter, loc, part, part.type)
                             : count(&part);
      });
      dead.suspect(placed[&part]);
    }
  }

  mlir::Value count(const Expr *expr) {
    namespace arith = mlir::arith;
    mlir::Value total;
    for (Axis axis : expr->axes.list()) {
      mlir::Value extent = forms.extents[axis].build(rewriter, loc);
      total =
          total ? arith::MulIOp::create(rewriter, loc, total, extent) : extent;
    }
    if (expr->type.isIndex())
      return total;
    if (expr->type.isInteger())
      return arith::IndexCastOp::create(rewriter, loc, expr->type, total);
    total =
        arith::IndexCastOp::create(rewriter, loc, rewriter.getI64Type(), total);
    return arith::SIToFPOp::create(rewriter, loc, expr->type, total);
  }

  /// A value that has its own, smaller loops is computed there once.
  bool deservesTensor(const Expr *expr, const Body &body) const {
    if (expr->is(Expr::Kind::Reduce) || forms.isWholeOp(expr))
      return true;
    AxisSet idle = body.loops.axes() - expr->varies;
    bool isFactor = body.loops.op().getNumReductionLoops() > 0 &&
                    expr->is(Expr::Kind::Op) && !expr->varies.empty();
    return (expr->needsTensors || isFactor) &&
           llvm::any_of(idle.list(), [&](Axis axis) {
             return forms.extents[axis].constant != 1;
           });
  }

  mlir::Value indexAlong(Axis axis, const Body &body) {
    if (std::optional<unsigned> loop = body.loops.loopAlong(axis))
      return mlir::linalg::IndexOp::create(rewriter, loc, *loop);
    return mlir::arith::ConstantIndexOp::create(rewriter, loc, 0);
  }

  mlir::Value inBody(const Expr *expr, Body &body, bool isBodysOwn = false) {
    if (expr->is(Expr::Kind::Along))
      return inBody(expr->operands[0], body);
    if (mlir::Value scalar = uniform(expr))
      return scalar;
    if (expr->isWholeTensor())
      return body.loops.read(elementOf(expr->element.value, allAxes()));
    if (expr->is(Expr::Kind::Bound))
      return inBody(expr->element, body);
    if (expr->is(Expr::Kind::Index))
      return indexAlong(expr->axes.list()[0], body);
    if (mlir::Value known = body.exprs.lookup(expr))
      return known;

    if (!isBodysOwn && deservesTensor(expr, body)) {
      AxisSet axes =
          forms.isWholeOp(expr) ? forms.axesOfWhole(expr) : expr->varies;
      mlir::Value tensor =
          before(body.loops.op(), [&] { return onTensors(expr, axes); });
      return body.exprs[expr] = body.loops.read(elementOf(tensor, axes));
    }
    if (expr->is(Expr::Kind::Result))
      return inBody(expr->operands[0], body, true)
          .getDefiningOp()
          ->getResult(expr->results);
    bool readsElements = expr->isElementwise();
    auto operands =
        llvm::map_to_vector(expr->operands, [&](const Expr *operand) {
          return operand->isWholeTensor() && !readsElements
                     ? operand->element.value
                     : inBody(operand, body);
        });
    return body.exprs[expr] = create(expr, operands, expr->type);
  }

  /// A scalar of another body is computed again from that body's inputs.
  mlir::Value inBody(const Element &element, Body &body) {
    mlir::Value value = element.value;
    if (!element.access.isKnown() ||
        value.getParentBlock() == body.loops.op().getBody())
      return value;
    if (element.isTensor()) {
      mlir::OpBuilder outside(body.loops.op(), rewriter.getListener());
      return body.loops.read(unmerged(outside, element, forms.extents));
    }
    if (llvm::isa<mlir::BlockArgument>(value))
      return inBody(leaveBody(element).value(), body);
    for (const auto &[known, copy] : body.elements)
      if (known == element)
        return copy;

    mlir::Operation *op = value.getDefiningOp();
    if (auto index = llvm::dyn_cast<mlir::linalg::IndexOp>(op))
      return indexAlong(element.access[index.getDim()], body);
    mlir::IRMapping copies;
    for (mlir::Value operand : op->getOperands())
      copies.map(operand,
                 inBody(operandElement(operand, op->getBlock(), element.access),
                        body));
    rewriter.clone(*op, copies);
    return body.elements.emplace_back(element, copies.lookup(value)).second;
  }

  static Element elementOf(mlir::Value tensor, AxisSet axes) {
    return {tensor, Access::of(axes.list()).into(shapeOf(tensor))};
  }

  mlir::Value emptyOver(AxisSet axes, mlir::Type element) {
    llvm::SmallVector<mlir::Value> sizes;
    for (Axis axis : axes.list())
      if (!forms.extents[axis].isStatic())
        sizes.push_back(forms.extents[axis].build(rewriter, loc));
    return mlir::tensor::EmptyOp::create(rewriter, loc,
                                         forms.typeOver(axes, element), sizes);
  }

  /// The tensor that `expr` already is, if it has just the dimensions `axes`.
  mlir::Value existingTensor(const Expr *expr, AxisSet axes) {
    if (expr->isWholeTensor())
      return expr->element.value;
    if (!expr->is(Expr::Kind::Bound))
      return {};
    mlir::RankedTensorType type = forms.typeOver(axes, expr->type);
    Access wanted = Access::of(axes.list()).into(type.getShape());
    auto holders = tensorsOf(expr->element);
    for (const Element &at : llvm::reverse(holders))
      if (at.access == wanted && spans(at, type.getShape()))
        return castTo(rewriter, at.value, type);
    return {};
  }

  /// `expr` as a tensor with one dimension for each of `axes`.
  mlir::Value onTensors(const Expr *expr, AxisSet axes) {
    for (const Built &built : tensors)
      if (built.expr == expr && built.axes == axes &&
          dominatesHere(built.tensor))
        return built.tensor;
    mlir::Value tensor = buildTensor(expr, axes);
    tensors.push_back({expr, axes, tensor});
    return tensor;
  }

  bool dominatesHere(mlir::Value tensor) const {
    mlir::Operation *op = tensor.getDefiningOp();
    return !op || op->getBlock() != anchor->getBlock() ||
           op->isBeforeInBlock(&*rewriter.getInsertionPoint());
  }

  mlir::Value buildTensor(const Expr *expr, AxisSet axes) {
    if (mlir::Value tensor = existingTensor(expr, axes))
      return tensor;
    mlir::RankedTensorType type = forms.typeOver(axes, expr->type);
    bool isOwnShape = axes == expr->varies;
    if (expr->is(Expr::Kind::Reduce) && isOwnShape)
      return reduce(expr);
    if (expr->is(Expr::Kind::Constant) && !forms.wantsLoops &&
        type.hasStaticShape())
      return buildConstant(rewriter, loc, *expr, type);
    if (expr->hasOperandMaps && isOwnShape)
      return buildWithMaps(expr, type);
    if ((forms.isWholeOp(expr) && axes == forms.axesOfWhole(expr)) ||
        (expr->is(Expr::Kind::Op) && !forms.wantsLoops)) {
      llvm::SmallVector<mlir::Value> operands;
      for (const Expr *operand : expr->operands)
        operands.push_back(
            tensorOperand(operand, axes, expr->hasAxes && !operands.empty()));
      return create(expr, operands, type);
    }
    if (mlir::Value scalar = uniform(expr))
      return mlir::linalg::FillOp::create(rewriter, loc, scalar,
                                          emptyOver(axes, expr->type))
          .getResult(0);
    return buildGeneric(axes, {}, emptyOver(axes, expr->type), [&](Body &body) {
      return inBody(expr, body, expr->is(Expr::Kind::Op) && isOwnShape);
    });
  }

  /// The maps take in the transposes and broadcasts of the operands.
  mlir::Value buildWithMaps(const Expr *expr, mlir::Type type) {
    llvm::SmallVector<mlir::Value> operands;
    llvm::SmallVector<Access> accesses;
    for (const Expr *operand : expr->operands) {
      Element element = sourceOf(operand);
      operands.push_back(element.value);
      accesses.push_back(element.access);
    }
    Expr mapped = Forms::withMaps(*expr, accesses);
    return create(&mapped, operands, type);
  }

  /// The scalar that `expr` is, or the first tensor that holds it.
  Element sourceOf(const Expr *expr) {
    if (mlir::Value scalar = uniform(expr))
      return {scalar, Access()};
    bool isHeld = expr->is(Expr::Kind::Bound) &&
                  (expr->element.isTensor() ||
                   llvm::isa<mlir::BlockArgument>(expr->element.value));
    auto holders = tensorsOf(isHeld ? expr->element : Element());
    for (const Element &at : llvm::reverse(holders))
      if (!at.access.hasMerged() && (expr->varies - at.access.axes()).empty())
        return at;
    if (!holders.empty())
      return unmerged(rewriter, holders.front(), forms.extents);
    return elementOf(onTensors(expr, expr->varies), expr->varies);
  }

  mlir::Value tensorOperand(const Expr *expr, AxisSet axes, bool mayBeScalar) {
    if (expr->is(Expr::Kind::Along)) {
      axes = expr->axes;
      expr = expr->operands[0];
    }
    mlir::Value scalar = mayBeScalar ? uniform(expr) : mlir::Value();
    return scalar ? scalar : onTensors(expr, axes);
  }

  mlir::Value reduce(const Expr *expr) {
    const Expr *value = expr->operands[0], *init = expr->operands[1];
    mlir::Value start = onTensors(init, expr->varies);
    return buildGeneric(expr->varies, expr->axes, start, [&](Body &body) {
      mlir::Value element = inBody(value, body);
      mlir::Value total = body.loops.op().getBody()->getArguments().back();
      return create(expr, {total, element}, expr->type);
    });
  }

  /// A generic with parallel loops along `kept` and reductions along `reduced`,
  /// whose body yields what `compute` returns.
  mlir::Value buildGeneric(AxisSet kept, AxisSet reduced, mlir::Value init,
                           llvm::function_ref<mlir::Value(Body &)> compute) {
    using mlir::utils::IteratorType;
    llvm::SmallVector<Axis, 8> loops = (kept | reduced).list();
    llvm::SmallVector<IteratorType> iterators;
    llvm::SmallVector<mlir::AffineExpr> written;
    for (auto [loop, axis] : llvm::enumerate(loops)) {
      iterators.push_back(kept.contains(axis) ? IteratorType::parallel
                                              : IteratorType::reduction);
      if (kept.contains(axis))
        written.push_back(rewriter.getAffineDimExpr(loop));
    }
    // An unread input gives the loops their extents until real ones do.
    mlir::Type type = getElementTypeOrSelf(init);
    mlir::Value shape = emptyOver(kept | reduced, type);
    llvm::SmallVector<mlir::AffineMap> maps{
        rewriter.getMultiDimIdentityMap(loops.size()),
        mlir::AffineMap::get(loops.size(), 0, written, rewriter.getContext())};
    auto generic = mlir::linalg::GenericOp::create(
        rewriter, loc, init.getType(), shape, init, maps, iterators);

    mlir::OpBuilder::InsertionGuard guard(rewriter);
    rewriter.createBlock(&generic.getRegion(), {}, {type, type}, {loc, loc});
    Body body{LoopBody(rewriter, generic, loops)};
    mlir::linalg::YieldOp::create(rewriter, loc, compute(body));
    return body.loops.finish(dead);
  }

  mlir::RewriterBase &rewriter;
  ElementView &view;
  mlir::Operation *root;
  const Replacement &replacement;
  DeadCode &dead;
  mlir::Location loc;

  /// The root, or the generic that it is in. New tensors go before it.
  mlir::Operation *anchor;
  Forms forms;
  llvm::SmallDenseMap<const Expr *, mlir::Value> placed;
  llvm::SmallVector<Built> tensors;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_MATERIALIZER_H
