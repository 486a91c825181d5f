// The view that lets a rule on scalar ops match in tensors.
//
// A term is one element of a value. Its op is the scalar op that computes it,
// which the view finds by stepping through block arguments, yields, broadcasts,
// transposes, reshapes, slices, fills and splats. The view only reads the IR,
// and only as far as a matcher asks.
//
// Generated code calls the steps thousands of times, so they stay out of line.

#ifndef UPRAISE_MATCH_ELEMENTVIEW_H
#define UPRAISE_MATCH_ELEMENTVIEW_H

#include "upraise/Match/detail/Count.h"
#include "upraise/Match/detail/Indexings.h"
#include "upraise/Match/detail/Reduction.h"
#include "upraise/Match/detail/Regroup.h"
#include "upraise/Match/detail/Same.h"
#include "upraise/Match/detail/Splice.h"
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
    // What the earlier ones have bound needs the axes that they have added.
    if (op == startedAt) {
      if (isIrFixed)
        return terms[0];
      if (frame.numAxes() > frame.rank) {
        terms.clear();
        return rootTerm(op);
      }
    }
    start(op, seesLoops ? frameOf(op) : detail::Frame());
    frame.root = op;
    if (frame.op && operandMapsOf(op))
      addOwnLoops(op);
    startedAt = op;
    return rootTerm(op);
  }

  /// Starts a match at what computes an element of the tensor that `op` makes,
  /// if `op` is a linalg op that computes, adds dimensions to a tensor, or has
  /// pieces.
  std::optional<Term> elementRoot(mlir::Operation *op) {
    namespace tensor = mlir::tensor;
    if (!isIrFixed)
      nests.clear();
    bool needsPieces =
        llvm::isa<tensor::CollapseShapeOp, tensor::ConcatOp, tensor::PadOp>(op);
    if (!(needsPieces || nests.of(op) ||
          detail::isOp<tensor::ExpandShapeOp>(op)) ||
        !startAtElements(op))
      return std::nullopt;
    Term term = rootTerm(op);
    mlir::Operation *source = term.definition.value.getDefiningOp();
    if (!source || (op->getNumRegions() > 0 && !op->isAncestor(source)) ||
        (needsPieces && !spliceOf(term)))
      return std::nullopt;
    return term;
  }

  /// The same, with one dimension of that tensor as two axes: where an op along
  /// axes, at most a few ops away, has the one as its axis but not the other.
  std::optional<Term> regroupedRoot(mlir::Operation *op) {
    if (!isIrFixed)
      nests.clear();
    bool isStarted = isIrFixed && op == elementsAt;
    if (!detail::mayRegroup(op, nests) || op->getNumResults() != 1 ||
        !(isStarted || startAtElements(op)))
      return std::nullopt;
    std::optional<detail::Digit> groups =
        detail::findGroups(*this, rootTerm(op), 3);
    if (!groups || frame.rank == Access::maxRank ||
        !Access::merge(AxisSet::of({groups->axis, groups->axis + 1})))
      return std::nullopt;
    restore(frame.split(groups->axis, groups->divisor));
    return rootTerm(op);
  }

  /// The term that the match at `op` has started from.
  Term rootTerm(mlir::Operation *op) const {
    Element result{op->getNumResults() > 0 ? op->getResult(0) : mlir::Value(),
                   Access()};
    if (frame.op)
      result.access = frame.kind == Kind::Body ? Access::identity(frame.rank)
                                               : frame.resultAccess();
    return frame.kind == Kind::Element ? resolve(result)
                                       : terms[terms.add({result, result, op})];
  }

  /// Starts a match at what the body of `op` yields first.
  Term yielded(mlir::linalg::LinalgOp op) {
    nests.clear();
    start(op, frameOfBody(op));
    return resolve(detail::operandElement(
        op.getBlock()->getTerminator()->getOperand(0), op.getBlock(),
        frame.op ? Access::identity(frame.rank) : Access()));
  }

  std::optional<Element> stepBack(const Element &element) const {
    return detail::stepBack(element, indices(), nests);
  }

  detail::Indices indices() const { return indicesIn(frame); }
  detail::Indices indicesIn(const detail::Frame &other) const {
    return {other, formulas};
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
    startedAt = elementsAt = nullptr;
  }

  /// If set, the view relies on a call of `forget` after each change to the IR.
  bool isIrFixed = false;
  /// If set, gets each op that a match has looked at.
  llvm::SmallVectorImpl<mlir::Operation *> *footprint = nullptr;
  /// Set by a guard on users, of which the footprint says nothing.
  mutable bool hasReadUsers = false;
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

  /// The pieces of a splice, or else the operands.
  llvm::SmallVector<Term, 4> partsOf(const Term &term) const {
    llvm::SmallVector<Term, 4> parts;
    if (std::optional<detail::Splice> splice = spliceOf(term))
      for (const detail::Piece &piece : splice->pieces)
        parts.push_back(resolve(piece.element));
    else
      for (unsigned i = 0; i < numOperands(term); ++i)
        parts.push_back(operand(term, i));
    return parts;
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
      axes = axes | indices().axesIn(at.access[dimension]);
    return axes;
  }

  /// Whether two terms are the same number in every iteration, because they are
  /// one element of one value, or are computed alike from such terms.
  LLVM_ATTRIBUTE_NOINLINE bool same(const Term &a, const Term &b) const {
    unsigned budget = 64;
    return detail::areSame(*this, a, b, budget);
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

  /// Whether `term` is the first of `count` values that a linalg op carries
  /// along whole axes, which are then `axes`.
  LLVM_ATTRIBUTE_NOINLINE bool isRecurrence(const Term &term, unsigned count,
                                            AxisSet &axes) const {
    std::optional<detail::Recurrence> recurrence = recurrenceOf(term);
    if (!recurrence || recurrence->nest.op->getNumResults() != count ||
        recurrence->nest.op->getResult(0) != term.definition.value ||
        !recurrence->carriesAlike())
      return false;
    axes = recurrence->axes;
    return true;
  }

  /// One side of the value `number` of such a recurrence.
  LLVM_ATTRIBUTE_NOINLINE Term carried(const Term &term, unsigned number,
                                       Carried side) const {
    return resolve(recurrenceOf(term).value().carried(number, side));
  }

  std::optional<detail::Splice> spliceOf(const Term &term) const {
    return detail::spliceAt(term.definition, indices());
  }

  /// Whether `term` is one of `count` pieces, by its position along `axes`.
  LLVM_ATTRIBUTE_NOINLINE bool isSplice(const Term &term,
                                        Arrangement arrangement, unsigned count,
                                        bool ofOneSize, AxisSet &axes) const {
    std::optional<detail::Splice> splice = spliceOf(term);
    if (!splice || splice->arrangement != arrangement ||
        splice->pieces.size() != count ||
        (ofOneSize &&
         !llvm::all_equal(llvm::map_range(
             splice->pieces, [](auto &each) { return each.windows[0].size; }))))
      return false;
    axes = splice->axes;
    return true;
  }

  LLVM_ATTRIBUTE_NOINLINE Term piece(const Term &term, unsigned number) const {
    return resolve(spliceOf(term).value().pieces[number].element);
  }

  /// One of `count` equal parts of `axes`, if they are one axis of a static
  /// size that it divides.
  std::optional<detail::Window> partOf(AxisSet axes, Arrangement arrangement,
                                       unsigned number, unsigned count) const {
    int64_t size = axes.list().size() == 1 ? staticCount(axes).value_or(0) : 0;
    if (size <= 0 || size % count != 0)
      return std::nullopt;
    return detail::Window::part(arrangement, axes.list()[0], size, number,
                                count);
  }

  /// Whether `term` is from that half of a tensor, whose element at the present
  /// position is then `whole`.
  LLVM_ATTRIBUTE_NOINLINE bool isHalf(const Term &term, AxisSet axes,
                                      Arrangement arrangement, unsigned number,
                                      Term &whole) const {
    std::optional<detail::Window> half = partOf(axes, arrangement, number, 2);
    if (!half)
      return false;
    for (const Element &at : tensorsOf(term.use)) {
      if (std::optional<Element> wide = detail::widened(at, *half, indices())) {
        whole = resolve(*wide);
        return true;
      }
    }
    return false;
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

  /// What earlier rules have bound at `op` may refer to the formulas.
  void start(mlir::Operation *op, detail::Frame first) {
    if (std::exchange(formulasAt, op) != op)
      formulas.clear();
    restore(std::move(first));
  }

  bool startAtElements(mlir::Operation *op) {
    if (!seesLoops || !hasResultsOfOneShape(op))
      return false;
    start(op, {Kind::Element, op,
               unsigned(detail::shapeOf(op->getResult(0)).size())});
    elementsAt = op;
    return true;
  }

  static bool hasResultsOfOneShape(mlir::Operation *op) {
    return op->getNumResults() > 0 &&
           llvm::all_of(op->getResults(), [&](mlir::Value result) {
             return detail::isPlainTensor(result.getType()) &&
                    detail::shapeOf(result) ==
                        detail::shapeOf(op->getResult(0));
           });
  }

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
    if (root->getNumResults() == 0 ||
        (root->getNumResults() > 1 && !operandMapsOf(root)))
      return {};
    mlir::Value result = root->getResult(0);
    if (!detail::isShaped(result.getType()))
      return frameOfBody(root->getParentOp());
    if (!(isElementwise(root) || isNamedOp(root)) ||
        nests.of(root->getParentOp()) || !hasResultsOfOneShape(root) ||
        !detail::isOnPlainTensors(root))
      return {};
    return {Kind::Tensor, root, unsigned(detail::shapeOf(result).size())};
  }

  /// The loops of a root with operand maps are its axes, under their numbers.
  void addOwnLoops(mlir::Operation *root) {
    unsigned loops = mapAt(operandMapsOf(root), 0).getNumDims();
    for (unsigned loop = frame.rank; frame.op && loop < loops; ++loop) {
      auto along = dimensionAlong(root, loop);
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

  /// Whether each element of a named op's result is visited, and under one
  /// name. Dimensions that the op does not work along may be the parts of an
  /// axis.
  bool visitsAll(mlir::Operation *op, const Element &at) const {
    auto along = op->getAttrOfType<mlir::DenseI64ArrayAttr>(axesName);
    AxisSet seen, split;
    int64_t parts = 1;
    for (auto [dimension, size] : llvm::enumerate(detail::shapeOf(at.value))) {
      Axis index = at.access[dimension];
      AxisSet axes = indices().axesIn(index);
      if (Access::isDerived(index)) {
        if (size <= 0 || !along ||
            llvm::is_contained(along.asArrayRef(), int64_t(dimension)))
          return false;
        parts *= size;
        split = split | axes;
        continue;
      }
      if (size != 1 && (axes.empty() || !(axes & seen).empty()))
        return false;
      seen = seen | axes;
    }
    return (seen & split).empty() && staticCount(split) == parts;
  }

  /// An op on whole tensors that is no named op is visible only where its
  /// result lines up with the root, because its operands are then taken as they
  /// are.
  bool showsOp(mlir::Operation *op, const Element &at) const {
    if (!at.isTensor() || !at.access.isKnown() || op->getNumOperands() == 0)
      return true;
    if (isElementwise(op))
      return detail::isOnPlainTensors(op);
    if (isNamedOp(op)) {
      mlir::ArrayAttr maps = operandMapsOf(op);
      if (maps && mapAt(maps, 0).getNumDims() > at.access.size())
        return false;
      return (maps && !op->hasAttr(axesName)) || visitsAll(op, at);
    }
    return op->getNumRegions() == 0 && frame.kind == Kind::Tensor &&
           linesUpWithRoot(at);
  }

  /// The element of a tensor operand that goes into the element `result`.
  Element tensorOperand(mlir::Operation *op, unsigned index,
                        const Access &result) const {
    mlir::Value value = op->getOperand(index);
    if (mlir::ArrayAttr maps = operandMapsOf(op)) {
      detail::Indices own = indices();
      return detail::readThrough(
                 mapAt(maps, index), value,
                 op == frame.op ? Access::identity(frame.numAxes()) : result,
                 &own)
          .value_or(Element{value, Access()});
    }
    if (isElementwise(op) || (isNamedOp(op) && index == 0))
      return {value, result.into(detail::shapeOf(value))};
    // The other operands of a named op have a dimension for each of its axes.
    auto axes = op->getAttrOfType<mlir::DenseI64ArrayAttr>(axesName);
    if (!isNamedOp(op) || !axes)
      return {value, Access()};
    Access access = Access::zeros(axes.size());
    for (auto [position, dimension] : llvm::enumerate(axes.asArrayRef()))
      access.set(position, result[dimension]);
    return {value, access.into(detail::shapeOf(value))};
  }

  const Reduction &reductionOf(const Term &term) const {
    static const Reduction none;
    if (term.op || !term.definition.access.isKnown())
      return none;
    return terms.reduction(term,
                           [&] { return findReduction(term).value_or(none); });
  }

  std::optional<detail::Recurrence> recurrenceOf(const Term &term) const {
    const Element &at = term.definition;
    if (term.op || !at.access.isKnown() || !at.isTensor())
      return std::nullopt;
    return detail::Recurrence::of(nests.of(detail::definingOp(at.value)), at,
                                  indices());
  }

  LLVM_ATTRIBUTE_NOINLINE std::optional<Reduction>
  findReduction(const Term &term) const {
    mlir::Value result = term.definition.value;
    detail::Nest nest = nests.of(detail::definingOp(result));
    std::optional<detail::Accumulation> accumulation =
        nest.isTransparent ? detail::accumulationOf(nest, result)
                           : std::nullopt;
    std::optional<detail::Recurrence> recurrence =
        accumulation ? recurrenceOf(term) : std::nullopt;
    if (!recurrence || !accumulation)
      return std::nullopt;
    return Reduction{
        accumulation->combiner,
        recurrence->axes,
        {detail::operandElement(accumulation->value, nest.body(),
                                recurrence->loops),
         {nest.op->getOperand(nest.initOf(result)), recurrence->result}}};
  }

  AxisSet axesOf(const Term &term, unsigned &budget) const {
    const Element &at = term.definition;
    if (!at.access.isKnown())
      return at.isTensor() ? rootAxes() : AxisSet();
    if (foldedOf(*this, term))
      return {};
    if (term.is<mlir::linalg::IndexOp>())
      return indices().axesIn(detail::indexOf(term));
    if (at.isTensor() || !term.op || !isElementwise(term.op) || budget == 0)
      return indices().axesOf(at.access);
    --budget;
    AxisSet axes;
    for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
      axes = axes | axesOf(operand(term, i), budget);
    return axes;
  }

  detail::Frame frame;
  /// The root whose term is the first of `terms`, if there is one.
  mlir::Operation *startedAt = nullptr;
  /// The op whose dimensions are the axes of `terms`, if there is one.
  mlir::Operation *elementsAt = nullptr;
  mutable detail::Terms<Term, Reduction> terms;
  mutable detail::Nests nests;
  mutable detail::Formulas formulas;
  mlir::Operation *formulasAt = nullptr;
};

} // namespace upraise

#endif // UPRAISE_MATCH_ELEMENTVIEW_H
