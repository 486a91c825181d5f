// Builds a replacement for a root that has loops: as ops in the root's linalg
// body, or as ops on tensors.

#ifndef UPRAISE_MATCH_DETAIL_MATERIALIZER_H
#define UPRAISE_MATCH_DETAIL_MATERIALIZER_H

#include "upraise/Match/detail/Callee.h"
#include "upraise/Match/detail/Forms.h"
#include "upraise/Match/detail/InPlace.h"
#include "upraise/Match/detail/LoopBody.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

namespace upraise::detail {

class Materializer {
public:
  /// A root in a body must be in a generic, which is the view's loop op.
  Materializer(mlir::RewriterBase &rewriter, Elements &view,
               mlir::Operation *root, const Sketch &sketch, DeadCode &dead)
      : rewriter(rewriter), view(view), root(root), sketch(sketch), dead(dead),
        loc(root->getLoc()), anchor(view.loopOp()), forms(view, root, sketch) {}

  void replaceRoot(const Expr *expr) {
    buildUniforms();
    if (!forms.isInBody)
      return dead.replace(root, buildResults(expr));
    if (expr->is(Expr::Kind::List))
      expr = expr->operands[0];
    auto generic = llvm::cast<mlir::linalg::GenericOp>(anchor);
    Body body(LoopBody(rewriter, generic, allAxes().list(), view.indices()));
    dead.replace(root, inBody(expr, body));
    eraseUnusedOps(*generic.getBody());
    body.loops.finish(dead);
  }

private:
  using Values = llvm::SmallVector<mlir::Value, 2>;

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

  /// A tensor for each result of the root.
  llvm::SmallVector<mlir::Value, 2> buildResults(const Expr *expr) {
    bool isList = expr->is(Expr::Kind::List);
    auto tensors = llvm::map_to_vector<2>(
        isList ? llvm::ArrayRef(expr->operands) : llvm::ArrayRef(expr),
        [&](const Expr *each) { return onTensors(each, allAxes()); });
    if (tensors.size() < root->getNumResults())
      tensors = tensors[0].getDefiningOp()->getResults();
    for (auto [tensor, old] : llvm::zip(tensors, root->getResults())) {
      if (std::optional<Axis> split = view.save().splitAxis)
        tensor = mlir::tensor::CollapseShapeOp::create(
            rewriter, loc, tensor,
            reassociationSplitting(*split, shapeOf(old).size()));
      tensor = castTo(rewriter, tensor, old.getType());
    }
    return tensors;
  }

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
                     mlir::TypeRange types) {
    mlir::Value result = buildOp(rewriter, loc, *expr, operands, types,
                                 /*prefersInference=*/false)[0];
    if (expr->isCall)
      Callee(result.getDefiningOp()).declare(rewriter);
    return result;
  }

  /// `expr` as a scalar outside all loops, or null if it is not one.
  mlir::Value uniform(const Expr *expr) {
    return expr->is(Expr::Kind::Bound) && Forms::isUniform(expr)
               ? expr->element.value
               : placed.lookup(expr);
  }

  /// The same, where it may be computed from such scalars.
  mlir::Value scalar(const Expr *expr) {
    if (mlir::Value known = uniform(expr))
      return known;
    return create(
        expr,
        llvm::map_to_vector(expr->operands,
                            [&](const Expr *each) { return scalar(each); }),
        expr->type);
  }

  /// Builds the constants and counts first, where all later parts can use them.
  void buildUniforms() {
    for (const Expr &part : sketch.parts()) {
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

  /// A value that has its own, smaller loops is computed there once. Not so an
  /// extension of integers, which a contraction does for nothing.
  bool deservesTensor(const Expr *expr, const Body &body) const {
    if (expr->is(Expr::Kind::Reduce) || expr->is(Expr::Kind::Splice) ||
        forms.isWholeOp(expr))
      return true;
    AxisSet idle = body.loops.axes() - expr->varies;
    bool isFactor =
        body.loops.op().getNumReductionLoops() > 0 &&
        body.loops.op().getNumDpsInits() == 1 && expr->is(Expr::Kind::Op) &&
        !expr->varies.empty() &&
        !(expr->name &&
          isOneOf<mlir::arith::ExtSIOp, mlir::arith::ExtUIOp>(*expr->name));
    return (expr->needsTensors || isFactor) &&
           llvm::any_of(idle.list(), [&](Axis axis) {
             return forms.extents[axis].constant != 1;
           });
  }

  mlir::Value indexAlong(Axis axis, const Body &body) {
    if (std::optional<unsigned> loop = body.loops.loopAlong(axis))
      return mlir::linalg::IndexOp::create(rewriter, loc, *loop);
    return mlir::arith::ConstantOp::create(rewriter, loc,
                                           rewriter.getIndexAttr(0));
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
    if (expr->is(Expr::Kind::Carried))
      return body.loops.op().getRegionOutputArgs()[expr->results];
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
    llvm::SmallVector<mlir::Value> operands;
    for (auto [number, operand] : llvm::enumerate(expr->operands)) {
      std::optional<Element> holder =
          expr->name && expr->name->hasTrait<traits::OptionalMaps>()
              ? smallestHolder(operand)
              : std::nullopt;
      operands.push_back(holder                     ? body.loops.read(*holder)
                         : expr->takesWhole(number) ? operand->element.value
                                                    : inBody(operand, body));
    }
    return body.exprs[expr] = create(expr, operands, expr->type);
  }

  /// A scalar of another body is computed again from that body's inputs.
  mlir::Value inBody(const Element &element, Body &body) {
    mlir::Value value = element.value;
    if (!element.access.isKnown() ||
        (value.getParentBlock() == body.loops.op().getBody() &&
         !element.access.hasDerived()))
      return value;
    if (element.isTensor()) {
      mlir::OpBuilder outside(body.loops.op(), rewriter.getListener());
      return body.loops.read(
          mappable(outside, beforeBroadcast(element, body.loops.axes())));
    }
    if (std::optional<Element> read = readBy(element, view.indices()))
      return inBody(*read, body);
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

  /// `element` in a tensor that has no other axes than `loops`, if there is
  /// one.
  Element beforeBroadcast(const Element &element, AxisSet loops) {
    auto fits = [&](const Element &at) {
      return (view.indices().axesOf(at.access) - loops).empty();
    };
    if (fits(element))
      return element;
    auto holders = tensorsOf(element);
    const Element *found = llvm::find_if(holders, fits);
    return found != holders.end() ? *found : element;
  }

  /// `element` in a tensor that an affine map can reach it in.
  Element mappable(mlir::OpBuilder &builder, const Element &element) const {
    return unmerged(builder,
                    sliced(builder, element, view.indices(), forms.extents),
                    forms.extents);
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
    if (expr->is(Expr::Kind::Recurrence))
      return recur(expr);
    if (expr->is(Expr::Kind::Splice) && isOwnShape)
      return splice(expr, type);
    if (expr->is(Expr::Kind::Result) && forms.isWholeOp(expr) && isOwnShape)
      return onTensors(expr->operands[0], axes)
          .getDefiningOp()
          ->getResult(expr->results);
    if (expr->is(Expr::Kind::Constant) && !forms.wantsLoops &&
        type.hasStaticShape())
      return buildConstant(rewriter, loc, *expr, type);
    if (expr->hasOperandMaps && isOwnShape)
      return buildWithMaps(expr);
    if ((forms.isWholeOp(expr) && axes == forms.axesOfWhole(expr)) ||
        (expr->is(Expr::Kind::Op) && !forms.wantsLoops)) {
      llvm::SmallVector<mlir::Value> operands;
      for (const Expr *operand : expr->operands)
        operands.push_back(
            tensorOperand(operand, axes, expr->hasAxes && !operands.empty()));
      return create(expr, operands, forms.typesOver(axes, *expr));
    }
    if (mlir::Value scalar = uniform(expr))
      return mlir::linalg::FillOp::create(rewriter, loc, scalar,
                                          emptyOver(axes, expr->type))
          .getResult(0);
    return buildGeneric(axes, {}, emptyOver(axes, expr->type), [&](Body &body) {
      return Values{inBody(expr, body, expr->is(Expr::Kind::Op) && isOwnShape)};
    });
  }

  /// The maps take in the transposes and broadcasts of the operands.
  mlir::Value buildWithMaps(const Expr *expr) {
    llvm::SmallVector<mlir::Value> operands;
    llvm::SmallVector<Access> accesses;
    for (const Expr *operand : expr->operands) {
      Element element = sourceOf(operand);
      operands.push_back(element.value);
      accesses.push_back(element.access);
    }
    // Only an operand's dimension can say how long a reduced loop is.
    for (Axis axis : (expr->axes - expr->varies).list()) {
      auto hasIt = [&](const Access &access) {
        return llvm::is_contained(access.all(), axis);
      };
      for (auto [number, operand] : llvm::enumerate(expr->operands)) {
        if (llvm::any_of(accesses, hasIt) || !operand->varies.contains(axis))
          continue;
        Element whole =
            elementOf(onTensors(operand, operand->varies), operand->varies);
        operands[number] = whole.value;
        accesses[number] = whole.access;
      }
    }
    Expr mapped = Forms::withMaps(*expr, accesses, view.indices());
    return create(&mapped, operands, forms.typesOver(expr->varies, *expr));
  }

  llvm::SmallVector<Element, 4> holdersOf(const Expr *expr) {
    if (!expr->is(Expr::Kind::Bound) || !expr->element.access.isKnown())
      return {};
    return tensorsOf(
        expr->element.isTensor()
            ? expr->element
            : readBy(expr->element, view.indices()).value_or(Element()));
  }

  /// Whether each index is an axis, or a quotient or a remainder of one that
  /// several iterations share.
  bool isSimple(const Element &at) const {
    Indices indices = view.indices();
    AxisSet plain, shared;
    for (auto [index, size] : llvm::zip(at.access.all(), shapeOf(at.value))) {
      AxisSet axes = indices.axesIn(index);
      if (Access::isMerged(index) || !(axes & shared).empty())
        return false;
      if (!Access::isDerived(index)) {
        plain = plain | axes;
        continue;
      }
      Formula formula = indices.formulaOf(index).value();
      const Digit *digit = formula.soleDigit();
      if (!digit || digit->isWholeAxis() || digit->shift != 0 ||
          indices.countOf(*digit) != size)
        return false;
      shared = shared | axes;
    }
    return (plain & shared).empty();
  }

  /// The first tensor that holds `expr` at simple indices, before it is
  /// broadcast, transposed or repeated.
  std::optional<Element> smallestHolder(const Expr *expr) {
    auto holders = holdersOf(expr);
    for (const Element &at : llvm::reverse(holders))
      if (isSimple(at) &&
          (expr->varies - view.indices().axesOf(at.access)).empty())
        return at;
    return std::nullopt;
  }

  /// The scalar that `expr` is, or a tensor that holds it.
  Element sourceOf(const Expr *expr) {
    if (mlir::Value scalar = uniform(expr))
      return {scalar, Access()};
    if (std::optional<Element> holder = smallestHolder(expr))
      return *holder;
    if (auto holders = holdersOf(expr); !holders.empty())
      return mappable(rewriter, holders.front());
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
      return Values{create(expr, {total, element}, expr->type)};
    });
  }

  mlir::Value recur(const Expr *expr) {
    llvm::ArrayRef<const Expr *> values = expr->operands;
    auto starts = llvm::map_to_vector(
        values.take_front(expr->results),
        [&](const Expr *start) { return onTensors(start, expr->varies); });
    return buildGeneric(expr->varies, expr->axes, starts, [&](Body &body) {
      return llvm::map_to_vector<2>(
          values.take_back(expr->results),
          [&](const Expr *next) { return inBody(next, body); });
    });
  }

  mlir::Value splice(const Expr *expr, mlir::RankedTensorType type) {
    llvm::SmallVector<mlir::Value> pieces;
    for (auto [piece, windows] : llvm::zip(expr->operands, expr->windows)) {
      // A piece has loops of its own, which nothing built so far has.
      llvm::SaveAndRestore outerExtents(forms.extents);
      llvm::SaveAndRestore outerTensors(tensors, {});
      Frame outer = view.save();
      for (const Window &window : windows) {
        view.restore(view.save().narrowed(window.axis, window.size));
        forms.extents[window.axis] = {window.size};
      }
      pieces.push_back(windows.empty() ? scalar(piece)
                                       : onTensors(piece, expr->varies));
      view.restore(outer);
    }
    return buildSplice(rewriter, loc, *expr, expr->varies, type, pieces);
  }

  /// A generic with parallel loops along `kept` and reductions along `reduced`,
  /// whose body yields what `compute` returns. Gives its first result.
  mlir::Value buildGeneric(AxisSet kept, AxisSet reduced,
                           mlir::ValueRange inits,
                           llvm::function_ref<Values(Body &)> compute) {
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
    mlir::Value shape =
        emptyOver(kept | reduced, getElementTypeOrSelf(inits[0]));
    llvm::SmallVector<mlir::AffineMap> maps(
        1 + inits.size(),
        mlir::AffineMap::get(loops.size(), 0, written, rewriter.getContext()));
    maps[0] = rewriter.getMultiDimIdentityMap(loops.size());
    auto generic = mlir::linalg::GenericOp::create(
        rewriter, loc, inits.getTypes(), shape, inits, maps, iterators);

    mlir::OpBuilder::InsertionGuard guard(rewriter);
    auto types =
        llvm::map_to_vector(generic->getOperands(), [](mlir::Value each) {
          return getElementTypeOrSelf(each);
        });
    rewriter.createBlock(&generic.getRegion(), {}, types,
                         llvm::SmallVector<mlir::Location>(types.size(), loc));
    Body body{LoopBody(rewriter, generic, loops, view.indices())};
    mlir::linalg::YieldOp::create(rewriter, loc, compute(body));
    return body.loops.finish(dead);
  }

  mlir::RewriterBase &rewriter;
  Elements &view;
  mlir::Operation *root;
  const Sketch &sketch;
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
