// The view that lets a rule on scalar ops match in tensors.
//
// A term is one element of a value. Its op is the scalar op that computes it,
// which the view finds by stepping through block arguments, yields, broadcasts,
// transposes, reshapes, fills and splats. The view only reads the IR, and only
// as far as a matcher asks.
//
// Generated code calls the steps thousands of times, so they stay out of line.

#ifndef UPRAISE_MATCH_ELEMENTVIEW_H
#define UPRAISE_MATCH_ELEMENTVIEW_H

#include "upraise/Match/detail/Count.h"
#include "upraise/Match/detail/Indexings.h"
#include "upraise/Match/detail/Step.h"
#include "upraise/Match/detail/Terms.h"

namespace upraise {

class ElementView {
public:
  /// An scf.if that only chooses a number shows as an arith.select.
  template <typename OpTy>
  static bool shows(mlir::Operation *op) {
    return detail::showsAs<OpTy>(op);
  }

  struct Term {
    /// The element as its user names it, and where the steps from there end.
    Element use, definition;
    /// The op that computes it. Null for a leaf or a reduction.
    mlir::Operation *op = nullptr;
    /// Under which the view remembers what it has found out about the term.
    uint64_t serial = 0;

    template <typename OpTy>
    bool is() const {
      return shows<OpTy>(op);
    }
    mlir::Type type() const { return use.type(); }
    const Element &element() const { return use; }
    const Element &source() const { return definition; }
  };

  /// Starts a match at the result of `op`, which gives the axes their meaning.
  LLVM_ATTRIBUTE_NOINLINE Term root(mlir::Operation *op) {
    if (!isIrFixed)
      nests.clear();
    // An op may be the root of several groups of rules, one after the other.
    else if (op == startedAt && frame.numAxes() == frame.rank)
      return terms[0];
    restore(seesLoops ? frameOf(op) : detail::Frame());
    frame.root = op;
    if (frame.op && detail::operandMapsOf(op))
      addOwnLoops(op);
    startedAt = op;
    return rootTerm(op);
  }

  /// Starts a match at what computes an element of the tensor that `op` makes,
  /// if `op` is a linalg op that computes, or adds dimensions to a tensor.
  std::optional<Term> elementRoot(mlir::Operation *op) {
    if (!isIrFixed)
      nests.clear();
    if (!seesLoops || op->getNumResults() != 1 ||
        !(nests.of(op) || detail::isOp<mlir::tensor::ExpandShapeOp>(op)) ||
        !detail::isPlainTensor(op->getResult(0).getType()))
      return std::nullopt;
    restore({Kind::Element, op,
             unsigned(detail::shapeOf(op->getResult(0)).size())});
    Term term = rootTerm(op);
    mlir::Operation *source = term.definition.value.getDefiningOp();
    if (!source || (op->getNumRegions() > 0 && !op->isAncestor(source)))
      return std::nullopt;
    return term;
  }

  /// The term that the match at `op` has started from.
  Term rootTerm(mlir::Operation *op) const {
    Element result{op->getNumResults() > 0 ? op->getResult(0) : mlir::Value(),
                   Access()};
    if (frame.op)
      result.access = frame.kind == Kind::Body ? Access::identity(frame.rank)
                                               : identityInto(result.value);
    return frame.kind == Kind::Element ? resolve(result)
                                       : terms[terms.add({result, result, op})];
  }

  /// Starts a match at what the body of `op` yields first.
  Term yielded(mlir::linalg::LinalgOp op) {
    nests.clear();
    restore(frameOfBody(op));
    return resolve(detail::operandElement(
        op.getBlock()->getTerminator()->getOperand(0), op.getBlock(),
        frame.op ? Access::identity(frame.rank) : Access()));
  }

  std::optional<Element> stepBack(const Element &element) const {
    return detail::stepBack(element, frame, nests);
  }

  Term resolve(const Element &use) const { return terms[placeOf(use)]; }

  /// What `term`, which has an op, folds to. Valid until the next call.
  const Folded &folded(const Term &term) const {
    return terms.folded(term, [&] { return detail::foldAnew(*this, term); });
  }

  detail::Nest nestOf(mlir::Operation *op) const { return nests.of(op); }

  /// The axes of the current match, to come back to after another.
  const detail::Frame &save() const { return frame; }
  void restore(detail::Frame saved) {
    frame = std::move(saved);
    forgetTerms();
  }

  void forget() {
    forgetTerms();
    nests.clear();
  }
  /// The next match then leaves its whole footprint.
  void forgetTerms() {
    terms.clear();
    startedAt = nullptr;
  }

  /// If set, the view relies on a call of `forget` after each change to the IR.
  bool isIrFixed = false;
  /// If set, gets each op that a match has looked at.
  llvm::SmallVectorImpl<mlir::Operation *> *footprint = nullptr;
  /// If this is false, matches start outside all loops, and so stay on values.
  bool seesLoops = true;
  mutable FoldedAttributes attributes;
  mutable detail::Indexings indexings;

  /// The plain tensors that hold `element`, from where it is used to where it
  /// is computed.
  llvm::SmallVector<Element, 4> tensorsOf(const Element &element) const {
    llvm::SmallVector<Element, 4> tensors;
    std::optional<Element> at = element;
    for (unsigned step = 0; step < maxSteps && at && at->access.isKnown();
         ++step, at = stepBack(*at))
      if (detail::isPlainTensor(at->value.getType()))
        tensors.push_back(*at);
    return tensors;
  }

  unsigned numOperands(const Term &term) const {
    if (!term.op)
      return isReduction(term) ? 2 : 0;
    return detail::isBranchingSelect(term.op) ? 3 : term.op->getNumOperands();
  }

  /// For a reduction: the combined value, then the initial one.
  LLVM_ATTRIBUTE_NOINLINE Term operand(const Term &term, unsigned index) const {
    return terms.operand(term, index, [&] { return findOperand(term, index); });
  }

  /// The axes that `dimensions` of the op of `term` run along.
  AxisSet axesAt(const Term &term, llvm::ArrayRef<int64_t> dimensions) const {
    const Element &at = term.definition;
    if (!at.access.isKnown() || term.op == frame.op || linesUpWithRoot(at))
      return AxisSet::of(dimensions);
    AxisSet axes;
    for (int64_t dimension : dimensions)
      axes = axes | Access::axesIn(at.access[dimension]);
    return axes;
  }

  /// Whether two terms are the same number in every iteration, because they are
  /// one element of one value, or are computed alike from such terms.
  LLVM_ATTRIBUTE_NOINLINE bool same(const Term &a, const Term &b) const {
    unsigned budget = 64;
    return same(a, b, budget);
  }

  /// Whether `term` combines values with OpTy along whole axes, which are then
  /// `axes`.
  template <typename OpTy>
  bool reduces(const Term &term, AxisSet &axes) const {
    return llvm::isa_and_present<OpTy>(combinerOf(term, axes));
  }

  /// The same for any op. Null if `term` is no such reduction.
  LLVM_ATTRIBUTE_NOINLINE mlir::Operation *combinerOf(const Term &term,
                                                      AxisSet &axes) const {
    const Reduction &reduction = reductionOf(term);
    axes = reduction.axes;
    return reduction.combiner;
  }

  bool isReduction(const Term &term) const {
    return reductionOf(term).combiner != nullptr;
  }

  /// The number of iterations along `axes`, if it is a constant.
  std::optional<int64_t> staticCount(AxisSet axes) const {
    return detail::staticCount(frame, axes);
  }

  /// Whether `term` is the number of iterations along `axes`.
  bool isCount(const Term &term, AxisSet axes) const {
    return detail::isCount(*this, term, axes);
  }

  /// Whether `term` is the index along one axis, or 0 as the index along none.
  bool isIndex(const Term &term, AxisSet &axes) const {
    return detail::isIndex(*this, term, axes);
  }

  /// The axes along which `term` may vary.
  AxisSet axesOf(const Term &term) const {
    return terms.axes(term, [&] {
      unsigned budget = 16;
      return axesOf(term, budget);
    });
  }

  /// The op whose loops the axes are. Null if the root is in none.
  mlir::Operation *loopOp() const { return frame.op; }
  /// For when a generic has taken the place of that op.
  void setLoopOp(mlir::Operation *op) {
    frame.moveTo(op);
    forget();
  }
  AxisSet rootAxes() const { return frame.rootAxes(); }
  AxisSet liveAxes() const { return frame.liveAxes(); }
  /// With those of the reductions that the match has come across.
  unsigned numAxes() const { return frame.numAxes(); }
  detail::Extents extentsOf(Axis axis) const { return frame.extentsOf(axis); }

private:
  using Kind = detail::Frame::Kind;

  /// A chain of copies is as long as the program, and would make each match so.
  static constexpr unsigned maxSteps = 64;

  struct Reduction {
    /// Null if the term is no reduction.
    mlir::Operation *combiner = nullptr;
    AxisSet axes;
    Element operands[2];
  };

  static Access identityInto(mlir::Value tensor) {
    llvm::ArrayRef<int64_t> shape = detail::shapeOf(tensor);
    return Access::identity(shape.size()).into(shape);
  }

  unsigned placeOf(const Element &use) const {
    return terms.resolve(use, [&] { return follow(use); });
  }

  LLVM_ATTRIBUTE_NOINLINE unsigned findOperand(const Term &term,
                                               unsigned index) const {
    const Element &user = term.definition;
    if (!term.op)
      return placeOf(Element(reductionOf(term).operands[index]));
    mlir::Value value = detail::shownOperand(term.op, index);
    if (!user.isTensor())
      return placeOf(
          detail::operandElement(value, term.op->getBlock(), user.access));
    if (!user.access.isKnown() || !detail::isPlainTensor(value.getType()))
      return placeOf({value, Access()});
    return placeOf(tensorOperand(term.op, index, user.access));
  }

  Term follow(const Element &use) const {
    Element at = use;
    for (unsigned step = 0; step < maxSteps; ++step) {
      if (footprint)
        leaveFootprint(at);
      std::optional<Element> next = stepBack(at);
      if (!next)
        break;
      at = *next;
    }
    mlir::Operation *op = detail::definingOp(at.value);
    return {use, at, op && showsOp(op, at) ? op : nullptr};
  }

  void leaveFootprint(const Element &at) const {
    mlir::Operation *op = detail::definingOp(at.value);
    if (!op && at.access.isKnown() && !at.isTensor())
      op = mlir::Value(at.value).getParentBlock()->getParentOp();
    if (op)
      footprint->push_back(op);
  }

  detail::Frame frameOfBody(mlir::Operation *op) const {
    detail::Nest nest = nests.of(op);
    return nest.isTransparent ? detail::Frame(nest) : detail::Frame();
  }

  detail::Frame frameOf(mlir::Operation *root) const {
    if (root->getNumResults() != 1)
      return {};
    mlir::Value result = root->getResult(0);
    if (!detail::isShaped(result.getType()))
      return frameOfBody(root->getParentOp());
    if (!(detail::isElementwise(root) || detail::isNamedOp(root)) ||
        nests.of(root->getParentOp()) ||
        !detail::isPlainTensor(result.getType()) ||
        !detail::isOnPlainTensors(root))
      return {};
    return {Kind::Tensor, root, unsigned(detail::shapeOf(result).size())};
  }

  /// The loops of a root with operand maps are its axes, under their numbers.
  void addOwnLoops(mlir::Operation *root) {
    unsigned loops = detail::mapAt(detail::operandMapsOf(root), 0).getNumDims();
    for (unsigned loop = frame.rank; frame.op && loop < loops; ++loop) {
      auto along = detail::dimensionAlong(root, loop);
      detail::Extent extent =
          along ? detail::extentOf(along->first, along->second)
                : detail::Extent{1};
      if (!frame.innerAxis({extent}, AxisSet::firstN(loop)))
        frame = {};
    }
  }

  bool linesUpWithRoot(const Element &at) const {
    return at.access.size() == frame.rank &&
           at.access == identityInto(at.value);
  }

  /// Whether each element of the tensor is visited, and under one name.
  static bool visitsAll(const Element &at) {
    AxisSet seen;
    for (auto [dimension, size] : llvm::enumerate(detail::shapeOf(at.value))) {
      AxisSet axes = Access::axesIn(at.access[dimension]);
      if (size != 1 && (axes.empty() || !(axes & seen).empty()))
        return false;
      seen = seen | axes;
    }
    return true;
  }

  /// An op on whole tensors that is not ours is visible only where its result
  /// lines up with the root, because its operands are then taken as they are.
  bool showsOp(mlir::Operation *op, const Element &at) const {
    if (!at.isTensor() || !at.access.isKnown() || op->getNumOperands() == 0)
      return true;
    if (detail::isElementwise(op))
      return detail::isOnPlainTensors(op);
    if (detail::isNamedOp(op))
      return !detail::operandMapsOf(op) && visitsAll(at);
    return op->getNumRegions() == 0 && frame.kind == Kind::Tensor &&
           linesUpWithRoot(at);
  }

  /// The element of a tensor operand that goes into the element `result`.
  Element tensorOperand(mlir::Operation *op, unsigned index,
                        const Access &result) const {
    mlir::Value value = op->getOperand(index);
    if (mlir::ArrayAttr maps = detail::operandMapsOf(op))
      return detail::readThrough(detail::mapAt(maps, index), value,
                                 Access::identity(frame.numAxes()))
          .value_or(Element{value, Access()});
    if (detail::isElementwise(op) || (detail::isNamedOp(op) && index == 0))
      return {value, result.into(detail::shapeOf(value))};
    // The other operands of a named op have a dimension for each of its axes.
    auto axes = op->getAttrOfType<mlir::DenseI64ArrayAttr>("axes");
    if (!detail::isNamedOp(op) || !axes)
      return {value, Access()};
    Access access = Access::zeros(axes.size());
    for (auto [position, dimension] : llvm::enumerate(axes.asArrayRef()))
      access.set(position, result[dimension]);
    return {value, access.into(detail::shapeOf(value))};
  }

  /// Reduced loops take the places of the root's axes that the result is
  /// constant along, if they fit them all. Nothing outside the reduction can
  /// tell, and the max(x) of a softmax then has the same x as the rest of it.
  llvm::SmallVector<Axis, 8> axesFor(llvm::ArrayRef<detail::Extents> loops,
                                     AxisSet inUse) const {
    llvm::SmallVector<Axis, 8> axes = (liveAxes() - inUse).list();
    llvm::erase_if(axes,
                   [&](Axis axis) { return detail::isUnit(extentsOf(axis)); });
    if (frame.kind != Kind::Element && (inUse - rootAxes()).empty() &&
        llvm::equal(loops, axes, [&](const auto &extents, Axis axis) {
          return detail::agree(extents, extentsOf(axis));
        }))
      return axes;
    axes.clear();
    for (const detail::Extents &extents : loops) {
      std::optional<Axis> axis = frame.innerAxis(extents, inUse);
      if (!axis)
        return {};
      inUse.insert(axes.emplace_back(*axis));
    }
    return axes;
  }

  const Reduction &reductionOf(const Term &term) const {
    static const Reduction none;
    if (term.op || !term.definition.access.isKnown())
      return none;
    return terms.reduction(
        term, [&] { return findReduction(term.definition).value_or(none); });
  }

  LLVM_ATTRIBUTE_NOINLINE std::optional<Reduction>
  findReduction(const Element &result) const {
    detail::Nest nest = nests.of(detail::definingOp(result.value));
    std::optional<detail::Iterations> writers = detail::writersOf(nest, result);
    std::optional<detail::Accumulation> accumulation =
        writers ? detail::accumulationOf(nest, result.value) : std::nullopt;
    if (!writers || !accumulation)
      return std::nullopt;

    llvm::SmallVector<unsigned, 8> loops;
    llvm::SmallVector<detail::Extents, 2> extents;
    for (unsigned loop : writers->open.list()) {
      if (detail::isUnit(extents.emplace_back(detail::loopExtents(nest, loop))))
        extents.pop_back();
      else
        loops.push_back(loop);
    }
    llvm::SmallVector<Axis, 8> axes = axesFor(extents, result.access.axes());
    if (axes.size() != loops.size() ||
        llvm::any_of(extents, [](auto &each) { return each.empty(); }))
      return std::nullopt;
    Reduction reduction;
    for (auto [loop, axis] : llvm::zip(loops, axes)) {
      writers->loops.set(loop, axis);
      reduction.axes.insert(axis);
    }

    reduction.combiner = accumulation->combiner;
    reduction.operands[0] = detail::operandElement(accumulation->value,
                                                   nest.body(), writers->loops);
    reduction.operands[1] = {nest.op->getOperand(nest.initOf(result.value)),
                             result.access};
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
    if (foldedOf(*this, a)) {
      std::optional<Constant> x = constantOf(*this, a),
                              y = constantOf(*this, b);
      return x && y && detail::haveSameBits(*x, *y);
    }
    if (a.is<mlir::linalg::IndexOp>() && b.is<mlir::linalg::IndexOp>())
      return a.definition.access.isKnown() && b.definition.access.isKnown() &&
             detail::indexOf(a) == detail::indexOf(b);

    unsigned operands = 2;
    if (a.op && b.op) {
      // A whole-tensor op's shape is not implied by its operands.
      if (!computeAlike(a.op, b.op) ||
          (!detail::isElementwise(a.op) &&
           a.definition.value.getType() != b.definition.value.getType()))
        return false;
      // Alike ops along axes can be read along different ones.
      if (!detail::isElementwise(a.op) && a.definition.isTensor() &&
          !(a.definition.access == b.definition.access))
        return false;
      operands = a.op->getNumOperands();
    } else {
      AxisSet xAxes, yAxes;
      mlir::Operation *x = combinerOf(a, xAxes), *y = combinerOf(b, yAxes);
      if (!x || !y || xAxes != yAxes || !computeAlike(x, y))
        return false;
    }
    for (unsigned i = 0; i < operands; ++i)
      if (!same(operand(a, i), operand(b, i), budget))
        return false;
    return true;
  }

  AxisSet axesOf(const Term &term, unsigned &budget) const {
    const Element &at = term.definition;
    if (!at.access.isKnown())
      return at.isTensor() ? rootAxes() : AxisSet();
    if (foldedOf(*this, term))
      return {};
    if (term.is<mlir::linalg::IndexOp>())
      return Access::axesIn(detail::indexOf(term));
    if (at.isTensor() || !term.op || !detail::isElementwise(term.op) ||
        budget == 0)
      return at.access.axes();
    --budget;
    AxisSet axes;
    for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
      axes = axes | axesOf(operand(term, i), budget);
    return axes;
  }

  detail::Frame frame;
  /// The root whose term is the first of `terms`, if there is one.
  mlir::Operation *startedAt = nullptr;
  mutable detail::Terms<Term, Reduction> terms;
  mutable detail::Nests nests;
};

} // namespace upraise

#endif // UPRAISE_MATCH_ELEMENTVIEW_H
