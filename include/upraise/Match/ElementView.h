// The view that lets a rule on scalar ops match in tensors.
//
// A term is one element of a value. Its op is the scalar op that computes it,
// which the view finds by stepping through block arguments, yields, broadcasts,
// transposes, fills and splats. The view only reads the IR, and only as far as
// a matcher asks.

#ifndef UPRAISE_MATCH_ELEMENTVIEW_H
#define UPRAISE_MATCH_ELEMENTVIEW_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Step.h"

namespace upraise {

class ElementView {
public:
  struct Term {
    /// The element as its user names it, and where the steps from there end.
    Element use, definition;
    /// The op that computes it. Null for a leaf or a reduction.
    mlir::Operation *op = nullptr;

    template <typename OpTy>
    bool is() const {
      return llvm::isa_and_present<OpTy>(op);
    }
    mlir::Type type() const { return use.type(); }
    const Element &element() const { return use; }
    const Element &source() const { return definition; }
  };

  /// Starts a match at the result of `op`, which gives the axes their meaning.
  Term root(mlir::Operation *op) {
    mlir::Value result =
        op->getNumResults() > 0 ? op->getResult(0) : mlir::Value();
    Access access;
    loops = nullptr;
    rank = 0;
    if (op->getNumResults() != 1)
      return {{result, access}, {result, access}, op};
    auto parent =
        llvm::dyn_cast_if_present<mlir::linalg::LinalgOp>(op->getParentOp());
    if (!llvm::isa<mlir::ShapedType>(result.getType())) {
      if (parent && detail::isTransparent(parent)) {
        loops = parent;
        access = Access::identity(parent.getNumLoops());
      }
    } else if (!parent && detail::isPlainTensor(result.getType()) &&
               detail::isOnPlainTensors(op) &&
               (detail::isElementwise(op) || detail::isNamedOp(op))) {
      loops = op;
      access = identityInto(result);
    }
    rank = access.size();
    return {{result, access}, {result, access}, op};
  }

  /// Starts a match at what the body of `op` yields first.
  Term yielded(mlir::linalg::LinalgOp op) {
    loops = detail::isTransparent(op) ? op.getOperation() : nullptr;
    rank = loops ? op.getNumLoops() : 0;
    return resolve(detail::operandElement(
        op.getBlock()->getTerminator()->getOperand(0), op.getBlock(),
        loops ? Access::identity(rank) : Access()));
  }

  Term resolve(const Element &use) const {
    // A chain of copies is as long as the program, and would make each match
    // so.
    constexpr unsigned maxSteps = 64;
    Element at = use;
    for (unsigned step = 0; step < maxSteps; ++step) {
      std::optional<Element> next = detail::stepBack(at);
      if (!next)
        break;
      at = *next;
    }
    mlir::Operation *op = at.value.getDefiningOp();
    return {use, at, op && showsOp(op, at) ? op : nullptr};
  }

  /// For a reduction: the combined value, then the initial one.
  Term operand(const Term &term, unsigned index) const {
    const Element &user = term.definition;
    if (!term.op)
      return resolve(reductionOf(term).value_or(Reduction()).operands[index]);
    mlir::Value value = term.op->getOperand(index);
    if (!user.isTensor())
      return resolve(
          detail::operandElement(value, term.op->getBlock(), user.access));
    bool linesUp = detail::isElementwise(term.op) ||
                   (detail::isNamedOp(term.op) && index == 0);
    if (user.access.isKnown() && linesUp &&
        detail::isPlainTensor(value.getType()))
      return resolve({value, user.access.into(detail::shapeOf(value))});
    return resolve({value, Access()});
  }

  /// Whether two terms are the same number in every iteration, because they are
  /// one element of one value, or are computed alike from such terms.
  bool same(const Term &a, const Term &b) const {
    unsigned budget = 64;
    return same(a, b, budget);
  }

  /// Whether `term` combines values with OpTy along whole axes of the root,
  /// which are then `axes`.
  template <typename OpTy>
  bool reduces(const Term &term, AxisSet &axes) const {
    return llvm::isa_and_present<OpTy>(combinerOf(term, axes));
  }

  /// The same for any op. Null if `term` is no such reduction.
  mlir::Operation *combinerOf(const Term &term, AxisSet &axes) const {
    Reduction reduction = reductionOf(term).value_or(Reduction());
    axes = reduction.axes;
    return reduction.combiner;
  }

  bool isReduction(const Term &term) const {
    return reductionOf(term).has_value();
  }

  /// The number of iterations along `axes`, if it is a constant.
  std::optional<int64_t> staticCount(AxisSet axes) const {
    int64_t count = 1;
    for (Axis axis : axes.list()) {
      detail::Extent extent = extentsOf(axis).front();
      if (!extent.isStatic() ||
          llvm::MulOverflow(count, extent.constant, count))
        return std::nullopt;
    }
    return count;
  }

  /// Whether `term` is the number of iterations along `axes`.
  bool isCount(const Term &term, AxisSet axes) const {
    if (std::optional<int64_t> count = staticCount(axes))
      if (isLiteral(*this, term, Literal::integer(*count)))
        return true;
    int64_t factor = 1;
    unsigned budget = 32;
    return takeExtents(term, axes, factor, budget) &&
           staticCount(axes) == factor;
  }

  /// The axes along which `term` may vary.
  AxisSet axesOf(const Term &term) const {
    unsigned budget = 16;
    return axesOf(term, budget);
  }

  /// The op whose loops the axes are. Null if the root is in none.
  mlir::Operation *loopOp() const { return loops; }
  unsigned numAxes() const { return rank; }
  detail::Extents extentsOf(Axis axis) const {
    return detail::loopExtents(loops, axis);
  }

private:
  struct Reduction {
    mlir::Operation *combiner = nullptr;
    AxisSet axes;
    Element operands[2];
  };

  static Access identityInto(mlir::Value tensor) {
    llvm::ArrayRef<int64_t> shape = detail::shapeOf(tensor);
    return Access::identity(shape.size()).into(shape);
  }

  /// An op on whole tensors is visible only where its result lines up with the
  /// root, because its operands are then taken as they are.
  bool showsOp(mlir::Operation *op, const Element &at) const {
    if (!at.isTensor() || !at.access.isKnown() || op->getNumOperands() == 0)
      return true;
    if (detail::isElementwise(op))
      return detail::isOnPlainTensors(op);
    bool isRootOnTensors = !llvm::isa<mlir::linalg::LinalgOp>(loops);
    return op->getNumRegions() == 0 &&
           (isRootOnTensors || detail::isNamedOp(op)) &&
           at.access.size() == rank && at.access == identityInto(at.value);
  }

  /// The reduced loops take the places of the axes that the result is constant
  /// along. Nothing outside the reduction can tell, and the max(x) of a softmax
  /// then has the same x as the rest of it.
  std::optional<Reduction> reductionOf(const Term &term) const {
    const Element &result = term.definition;
    auto op = result.value.getDefiningOp<mlir::linalg::LinalgOp>();
    if (term.op || !op || !result.access.isKnown())
      return std::nullopt;
    std::optional<detail::Iterations> writers = detail::writersOf(op, result);
    std::optional<detail::Accumulation> accumulation =
        writers ? detail::accumulationOf(op, result.value) : std::nullopt;
    if (!writers || !accumulation)
      return std::nullopt;

    llvm::SmallVector<Axis, 8> free =
        (AxisSet::firstN(rank) - result.access.axes()).list();
    llvm::erase_if(free,
                   [&](Axis axis) { return detail::isUnit(extentsOf(axis)); });
    Reduction reduction;
    unsigned taken = 0;
    for (unsigned loop : writers->open.list()) {
      detail::Extents extents = detail::loopExtents(op, loop);
      if (detail::isUnit(extents))
        continue;
      if (taken == free.size() ||
          !detail::agree(extents, extentsOf(free[taken])))
        return std::nullopt;
      writers->loops.set(loop, free[taken]);
      reduction.axes.insert(free[taken++]);
    }
    if (taken != free.size())
      return std::nullopt;

    unsigned number =
        llvm::cast<mlir::OpResult>(result.value).getResultNumber();
    reduction.combiner = accumulation->combiner;
    reduction.operands[0] = detail::operandElement(
        accumulation->value, op.getBlock(), writers->loops);
    reduction.operands[1] = {op.getDpsInits()[number], result.access};
    return reduction;
  }

  static bool computeAlike(mlir::Operation *a, mlir::Operation *b) {
    return a->getName() == b->getName() && a->getNumRegions() == 0 &&
           a->getNumResults() == 1 &&
           a->getNumOperands() == b->getNumOperands() &&
           (detail::isElementwise(a) || a->getNumOperands() > 0) &&
           !llvm::isa<mlir::tensor::EmptyOp>(a) &&
           a->getRawDictionaryAttrs() == b->getRawDictionaryAttrs() &&
           a->getName().compareOpProperties(a->getPropertiesStorage(),
                                            b->getPropertiesStorage()) &&
           isMemoryEffectFree(a);
  }

  bool same(const Term &a, const Term &b, unsigned &budget) const {
    if (a.definition == b.definition)
      return true;
    if (a.type() != b.type() || budget == 0)
      return false;
    --budget;
    if (std::optional<Constant> constant = constantOf(*this, a)) {
      std::optional<Constant> other = constantOf(*this, b);
      return other && detail::haveSameBits(*constant, *other);
    }
    if (a.is<mlir::linalg::IndexOp>() && b.is<mlir::linalg::IndexOp>())
      return a.definition.access.isKnown() && b.definition.access.isKnown() &&
             indexAxis(a) == indexAxis(b);

    unsigned operands = 2;
    if (a.op && b.op) {
      // A whole-tensor op's shape is not implied by its operands.
      if (!computeAlike(a.op, b.op) ||
          (!detail::isElementwise(a.op) &&
           a.definition.value.getType() != b.definition.value.getType()))
        return false;
      operands = a.op->getNumOperands();
    } else {
      std::optional<Reduction> x = reductionOf(a), y = reductionOf(b);
      if (!x || !y || x->axes != y->axes ||
          !computeAlike(x->combiner, y->combiner))
        return false;
    }
    for (unsigned i = 0; i < operands; ++i)
      if (!same(operand(a, i), operand(b, i), budget))
        return false;
    return true;
  }

  static Axis indexAxis(const Term &term) {
    return term.definition
        .access[llvm::cast<mlir::linalg::IndexOp>(term.op).getDim()];
  }

  AxisSet axesOf(const Term &term, unsigned &budget) const {
    const Element &at = term.definition;
    if (!at.access.isKnown())
      return at.isTensor() ? AxisSet::firstN(rank) : AxisSet();
    if (constantOf(*this, term))
      return {};
    if (term.is<mlir::linalg::IndexOp>())
      return AxisSet::of({indexAxis(term)});
    if (at.isTensor() || !term.op || !detail::isElementwise(term.op) ||
        budget == 0)
      return at.access.axes();
    --budget;
    AxisSet axes;
    for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
      axes = axes | axesOf(operand(term, i), budget);
    return axes;
  }

  /// Reads `term` as a product of sizes. Removes from `axes` each whose extent
  /// it meets, and multiplies `factor` by the constants.
  bool takeExtents(const Term &term, AxisSet &axes, int64_t &factor,
                   unsigned &budget) const {
    namespace arith = mlir::arith;
    if (budget == 0)
      return false;
    --budget;
    bool isWide =
        !term.type().isInteger() || term.type().getIntOrFloatBitWidth() >= 32;
    if (isWide &&
        llvm::isa_and_present<arith::SIToFPOp, arith::UIToFPOp,
                              arith::IndexCastOp, arith::MulIOp>(term.op)) {
      for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
        if (!takeExtents(operand(term, i), axes, factor, budget))
          return false;
      return true;
    }
    mlir::Value value = term.definition.value;
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return !llvm::MulOverflow(factor, *constant, factor);
    if (!value.getType().isIndex())
      return false;
    detail::Extent extent = detail::traceExtent(detail::extentOf(value));
    for (Axis axis : axes.list()) {
      if (llvm::is_contained(extentsOf(axis), extent)) {
        axes = axes - AxisSet::of({axis});
        return true;
      }
    }
    return false;
  }

  mlir::Operation *loops = nullptr;
  unsigned rank = 0;
};

} // namespace upraise

#endif // UPRAISE_MATCH_ELEMENTVIEW_H
