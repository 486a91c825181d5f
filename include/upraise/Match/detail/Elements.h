// The inside of the element view, which building a result needs too. What
// ElementView.h declares is described there.

#ifndef UPRAISE_MATCH_DETAIL_ELEMENTS_H
#define UPRAISE_MATCH_DETAIL_ELEMENTS_H

#include "upraise/Match/detail/Count.h"
#include "upraise/Match/detail/Fold.h"
#include "upraise/Match/detail/Footprint.h"
#include "upraise/Match/detail/Reduction.h"
#include "upraise/Match/detail/Regroup.h"
#include "upraise/Match/detail/Same.h"
#include "upraise/Match/detail/Splice.h"
#include "upraise/Match/detail/Terms.h"

namespace upraise::detail {

class Elements {
public:
  using Term = ElementTerm;

  LLVM_ATTRIBUTE_ALWAYS_INLINE Term root(mlir::Operation *op) {
    if (!isIrFixed)
      nests.clear();
    if (op->getNumResults() != 1 || frame.op || !terms.empty() ||
        isShaped(op->getResult(0).getType()) || mayBeInBody(op))
      return rootInLoops(op);
    return {op->getResult(0), op};
  }

  std::optional<Term> elementRoot(mlir::Operation *op) {
    namespace tensor = mlir::tensor;
    if (!isIrFixed)
      nests.clear();
    bool needsPieces =
        llvm::isa<tensor::CollapseShapeOp, tensor::ConcatOp, tensor::PadOp>(op);
    if (!(needsPieces || nests.of(op) || isOp<tensor::ExpandShapeOp>(op)) ||
        !startAtElements(op))
      return std::nullopt;
    Term term = rootTerm(op);
    mlir::Operation *source = term.source().value.getDefiningOp();
    if (!source || (op->getNumRegions() > 0 && !op->isAncestor(source)) ||
        (needsPieces && !spliceOf(term)))
      return std::nullopt;
    return term;
  }

  std::optional<Term> regroupedRoot(mlir::Operation *op) {
    if (!isIrFixed)
      nests.clear();
    bool isStarted = isIrFixed && op == elementsAt;
    if (!mayRegroup(op, nests) || op->getNumResults() != 1 ||
        !mayReadAlongAxes(op, nests, footprint) ||
        !(isStarted || startAtElements(op)))
      return std::nullopt;
    std::optional<Digit> groups = findGroups(*this, rootTerm(op), 3);
    if (!groups || frame.rank == Access::maxRank ||
        !Access::merge(AxisSet::of({groups->axis, groups->axis + 1})))
      return std::nullopt;
    restore(frame.split(groups->axis, groups->divisor));
    return rootTerm(op);
  }

  /// The term that the match at `op` has started from.
  Term rootTerm(mlir::Operation *op) const {
    mlir::Value result = op->getNumResults() > 0 ? op->getResult(0) : nullptr;
    if (!frame.op)
      return {result, op};
    Element element{result, frame.kind == Kind::Body
                                ? Access::identity(frame.rank)
                                : frame.resultAccess()};
    return frame.kind == Kind::Element ? resolve(element)
                                       : terms.add(element, element, op);
  }

  /// Starts a match at what the body of `op` yields first.
  Term yielded(mlir::Operation *op) {
    nests.clear();
    start(op, frameOfBody(op));
    mlir::Block *body = &op->getRegion(0).front();
    return resolve(
        operandElement(body->getTerminator()->getOperand(0), body,
                       frame.op ? Access::identity(frame.rank) : Access()));
  }

  std::optional<Element> stepBack(const Element &element) const {
    return detail::stepBack(element, indices(), nests);
  }

  Indices indices() const { return indicesIn(frame); }
  Indices indicesIn(const Frame &other) const { return {other, formulas}; }

  Term resolve(const Element &use) const {
    return use.access.isKnown() ? resolveInFull(use) : resolveWhole(use.value);
  }

  Term adopt(Term term) const {
    return term.trail() ? terms.add(term.element(), term.source(), term.op)
                        : term;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE const Folded &folded(Term term) const {
    return term.trail() ? foldedOnTrail(term) : foldAnew(*this, term);
  }

  std::optional<Constant> constantOf(Term term) const {
    return fold(*this, term, maxFoldDepth);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE bool isLiteral(Term term,
                                              const Literal &literal) const {
    if (!term.op)
      return false;
    const Folded &constant = folded(term);
    return constant && literal.matches(constant);
  }

  Nest nestOf(mlir::Operation *op) const { return nests.of(op); }

  /// The axes of the current match, to come back to after another.
  const Frame &save() const { return frame; }
  void restore(Frame saved) {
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
  /// If set, gets what a match looks at.
  Footprint *footprint = nullptr;
  /// Set by a guard on users, of which the footprint says nothing.
  mutable bool hasReadUsers = false;
  /// If this is false, matches start outside all loops, and so stay on values.
  bool seesLoops = true;
  mutable FoldedAttributes attributes;
  /// For a matcher of elements, the axes of the best match so far.
  Frame kept;

  /// The plain tensors that hold `element`, from where it is used to where it
  /// is computed.
  llvm::SmallVector<Element, 4> tensorsOf(const Element &element) const {
    llvm::SmallVector<Element, 4> tensors;
    std::optional<Element> at = element;
    for (unsigned step = 0; step < maxSteps && at && at->access.isKnown();
         ++step, at = stepBack(*at))
      if (isPlainTensor(at->value.getType()))
        tensors.push_back(*at);
    return tensors;
  }

  unsigned numOperands(const Term &term) const {
    if (!term.op)
      return isReduction(term) ? 2 : 0;
    return isBranchingSelect(term.op) ? 3 : term.op->getNumOperands();
  }

  llvm::SmallVector<Term, 4> partsOf(const Term &term) const {
    llvm::SmallVector<Term, 4> parts;
    if (std::optional<Splice> splice = spliceOf(term))
      for (const Piece &piece : splice->pieces)
        parts.push_back(resolve(piece.element));
    else
      for (unsigned i = 0; i < numOperands(term); ++i)
        parts.push_back(operand(term, i));
    return parts;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE Term operand(Term term, unsigned index) const {
    if (term.trail() || index >= term.op->getNumOperands())
      return operandInFull(term, index);
    return resolveWhole(term.op->getOperand(index));
  }

  bool isUsedOnce(Term term) const {
    std::optional<Element> at = term.element();
    while (at && at->value.hasOneUse() && !(*at == term.source()))
      at = stepBack(*at);
    return at && at->value && at->value.hasOneUse();
  }

  AxisSet axesAt(const Term &term, llvm::ArrayRef<int64_t> dimensions) const {
    const Element &at = term.source();
    if (!at.access.isKnown() || term.op == frame.op || linesUpWithRoot(at))
      return AxisSet::of(dimensions);
    AxisSet axes;
    for (int64_t dimension : dimensions)
      axes = axes | indices().axesIn(at.access[dimension]);
    return axes;
  }

  bool same(Term a, Term b) const {
    if (!a.trail() && !b.trail() && (!a.op || !b.op || a.whole() == b.whole()))
      return a.whole() == b.whole();
    return sameInFull(a, b);
  }

  LLVM_ATTRIBUTE_NOINLINE mlir::Operation *combinerOf(const Term &term,
                                                      AxisSet &axes) const {
    const Reduction &reduction = reductionOf(term);
    axes = reduction.axes;
    return reduction.combiner;
  }

  bool isReduction(const Term &term) const {
    return reductionOf(term).combiner != nullptr;
  }

  LLVM_ATTRIBUTE_NOINLINE bool isRecurrence(const Term &term, unsigned count,
                                            AxisSet &axes) const {
    std::optional<Recurrence> recurrence = recurrenceOf(term);
    if (!recurrence || recurrence->nest.op->getNumResults() != count ||
        recurrence->nest.op->getResult(0) != term.source().value ||
        !recurrence->carriesAlike())
      return false;
    axes = recurrence->axes;
    return true;
  }

  LLVM_ATTRIBUTE_NOINLINE Term carried(const Term &term, unsigned number,
                                       Carried side) const {
    return resolve(recurrenceOf(term).value().carried(number, side));
  }

  std::optional<Splice> spliceOf(const Term &term) const {
    return spliceAt(term.source(), indices());
  }

  LLVM_ATTRIBUTE_NOINLINE bool isSplice(const Term &term,
                                        Arrangement arrangement, unsigned count,
                                        bool ofOneSize, AxisSet &axes) const {
    std::optional<Splice> splice = spliceOf(term);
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
  std::optional<Window> partOf(AxisSet axes, Arrangement arrangement,
                               unsigned number, unsigned count) const {
    int64_t size = axes.list().size() == 1 ? staticCount(axes).value_or(0) : 0;
    if (size <= 0 || size % count != 0)
      return std::nullopt;
    return Window::part(arrangement, axes.list()[0], size, number, count);
  }

  LLVM_ATTRIBUTE_NOINLINE bool isHalf(const Term &term, AxisSet axes,
                                      Arrangement arrangement, unsigned number,
                                      Term &whole) const {
    std::optional<Window> half = partOf(axes, arrangement, number, 2);
    if (!half)
      return false;
    for (const Element &at : tensorsOf(term.element())) {
      if (std::optional<Element> wide = widened(at, *half, indices())) {
        whole = resolve(*wide);
        return true;
      }
    }
    return false;
  }

  std::optional<int64_t> staticCount(AxisSet axes) const {
    return detail::staticCount(frame, axes);
  }

  bool isCount(const Term &term, AxisSet axes) const {
    return detail::isCount(*this, term, axes);
  }

  bool isIndex(const Term &term, AxisSet &axes) const {
    return detail::isIndex(*this, term, axes);
  }

  AxisSet axesOf(const Term &term) const {
    unsigned budget = 16;
    Facts *facts = factsOf(term);
    if (!facts)
      return axesOf(term, budget);
    if (!facts->axes)
      facts->axes = axesOf(term, budget);
    return *facts->axes;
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
  Extents extentsOf(Axis axis) const { return frame.extentsOf(axis); }

private:
  using Kind = Frame::Kind;

  /// A chain of copies is as long as the program, and would make each match so.
  static constexpr unsigned maxSteps = 64;

  static bool mayBeInBody(mlir::Operation *op) {
    mlir::Operation *parent = op->getParentOp();
    return parent && parent->getNumOperands() > 0 &&
           parent->getNumResults() > 0;
  }

  LLVM_ATTRIBUTE_NOINLINE Term rootInLoops(mlir::Operation *op) {
    // An op may be the root of several groups of rules, one after the other.
    // What the earlier ones have bound needs the axes that they have added.
    if (op == startedAt) {
      if (isIrFixed)
        return firstTerm;
      if (frame.numAxes() > frame.rank) {
        terms.clear();
        return firstTerm = rootTerm(op);
      }
    }
    start(op, seesLoops ? frameOf(op) : Frame());
    frame.root = op;
    if (frame.op && operandMapsOf(op))
      addOwnLoops(op);
    startedAt = op;
    return firstTerm = rootTerm(op);
  }

  /// What earlier rules have bound at `op` may refer to the formulas.
  void start(mlir::Operation *op, Frame first) {
    if (std::exchange(formulasAt, op) != op)
      formulas.clear();
    restore(std::move(first));
  }

  bool startAtElements(mlir::Operation *op) {
    if (!seesLoops || !hasResultsOfOneShape(op))
      return false;
    start(op, {Kind::Element, op, unsigned(shapeOf(op->getResult(0)).size())});
    elementsAt = op;
    return true;
  }

  static bool hasResultsOfOneShape(mlir::Operation *op) {
    return op->getNumResults() > 0 &&
           llvm::all_of(op->getResults(), [&](mlir::Value result) {
             return isPlainTensor(result.getType()) &&
                    shapeOf(result) == shapeOf(op->getResult(0));
           });
  }

  static Access identityInto(mlir::Value tensor) {
    llvm::ArrayRef<int64_t> shape = shapeOf(tensor);
    return Access::identity(shape.size()).into(shape);
  }

  /// Only through these is there a step from a value as a whole.
  static bool changesShape(mlir::Operation *op) {
    return isOneOf<mlir::vector::BroadcastOp, mlir::tensor::ExtractOp>(
        op->getName());
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE Term resolveWhole(mlir::Value value) const {
    mlir::Operation *op = definingOp(value);
    if (op && LLVM_UNLIKELY(footprint || changesShape(op)))
      return resolveWatched(value, op);
    return {value, op};
  }

  LLVM_ATTRIBUTE_NOINLINE Term resolveWatched(mlir::Value value,
                                              mlir::Operation *op) const {
    if (changesShape(op))
      return resolveInFull({value, Access()});
    footprint->addWhole(op);
    return {value, op};
  }

  LLVM_ATTRIBUTE_NOINLINE Term resolveInFull(const Element &use) const {
    return terms.resolve(use, [&] { return follow(use); });
  }

  LLVM_ATTRIBUTE_NOINLINE const Folded &foldedOnTrail(Term term) const {
    Facts &facts = *factsOf(term);
    if (!facts.folded)
      facts.folded = &terms.keep(foldAnew(*this, term));
    return *facts.folded;
  }

  LLVM_ATTRIBUTE_NOINLINE bool sameInFull(Term a, Term b) const {
    unsigned budget = 64;
    return areSame(*this, a, b, budget);
  }

  LLVM_ATTRIBUTE_NOINLINE Term operandInFull(Term term, unsigned index) const {
    Facts *facts = factsOf(term);
    if (!facts || index >= facts->operands.size())
      return findOperand(term, index);
    Term &known = facts->operands[index];
    if (!known)
      known = findOperand(term, index);
    return known;
  }

  LLVM_ATTRIBUTE_NOINLINE Term findOperand(Term term, unsigned index) const {
    if (!term.op)
      return resolve(reductionOf(term).operands[index]);
    mlir::Value value = shownOperand(term.op, index);
    if (!term.trail() || !term.trail()->definition.access.isKnown())
      return resolveWhole(value);
    const Element &user = term.trail()->definition;
    if (!user.isTensor())
      return resolve(operandElement(value, term.op->getBlock(), user.access));
    if (!isPlainTensor(value.getType()))
      return resolveWhole(value);
    return resolve(tensorOperand(term.op, index, user.access));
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
    mlir::Operation *op = definingOp(at.value);
    return terms.add(use, at, op && showsOp(op, at) ? op : nullptr);
  }

  void leaveFootprint(const Element &at) const {
    // A body is the root's, or has been entered through a result.
    if (at.access.isKnown() && !at.isTensor())
      return;
    if (mlir::Operation *op = definingOp(at.value))
      at.access.isKnown() ? footprint->add(op) : footprint->addWhole(op);
  }

  Frame frameOfBody(mlir::Operation *op) const {
    Nest nest = nests.of(op);
    return nest.isTransparent ? Frame(nest) : Frame();
  }

  Frame frameOf(mlir::Operation *root) const {
    if (root->getNumResults() == 0 ||
        (root->getNumResults() > 1 && !operandMapsOf(root)))
      return {};
    mlir::Value result = root->getResult(0);
    if (!isShaped(result.getType()))
      return frameOfBody(root->getParentOp());
    if (!(isElementwise(root) || isNamedOp(root)) ||
        nests.of(root->getParentOp()) || !hasResultsOfOneShape(root) ||
        !isOnPlainTensors(root))
      return {};
    return {Kind::Tensor, root, unsigned(shapeOf(result).size())};
  }

  /// The loops of a root with operand maps are its axes, under their numbers.
  void addOwnLoops(mlir::Operation *root) {
    unsigned loops = mapAt(operandMapsOf(root), 0).getNumDims();
    for (unsigned loop = frame.rank; frame.op && loop < loops; ++loop) {
      auto along = dimensionAlong(root, loop);
      Extent extent = along ? extentOf(along->first, along->second) : Extent{1};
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
    for (auto [dimension, size] : llvm::enumerate(shapeOf(at.value))) {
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
      return isOnPlainTensors(op);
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
      Indices own = indices();
      return readThrough(mapAt(maps, index), value,
                         op == frame.op ? Access::identity(frame.numAxes())
                                        : result,
                         &own)
          .value_or(Element{value, Access()});
    }
    if (isElementwise(op) || (isNamedOp(op) && index == 0))
      return {value, result.into(shapeOf(value))};
    // The other operands of a named op have a dimension for each of its axes.
    auto axes = op->getAttrOfType<mlir::DenseI64ArrayAttr>(axesName);
    if (!isNamedOp(op) || !axes)
      return {value, Access()};
    Access access = Access::zeros(axes.size());
    for (auto [position, dimension] : llvm::enumerate(axes.asArrayRef()))
      access.set(position, result[dimension]);
    return {value, access.into(shapeOf(value))};
  }

  const Reduction &reductionOf(const Term &term) const {
    static const Reduction none;
    if (term.op || !term.source().access.isKnown())
      return none;
    Facts &facts = *factsOf(term);
    if (!facts.reduction) {
      std::optional<Reduction> found = findReduction(term);
      facts.reduction = found ? &terms.keep(*found) : &none;
    }
    return *facts.reduction;
  }

  std::optional<Recurrence> recurrenceOf(const Term &term) const {
    const Element &at = term.source();
    if (term.op || !at.access.isKnown() || !at.isTensor())
      return std::nullopt;
    return Recurrence::of(nests.of(definingOp(at.value)), at, indices());
  }

  LLVM_ATTRIBUTE_NOINLINE std::optional<Reduction>
  findReduction(const Term &term) const {
    mlir::Value result = term.source().value;
    Nest nest = nests.of(definingOp(result));
    std::optional<Accumulation> accumulation =
        nest.isTransparent ? accumulationOf(nest, result) : std::nullopt;
    std::optional<Recurrence> recurrence =
        accumulation ? recurrenceOf(term) : std::nullopt;
    if (!recurrence || !accumulation)
      return std::nullopt;
    return Reduction{
        accumulation->combiner,
        recurrence->axes,
        {operandElement(accumulation->value, nest.body(), recurrence->loops),
         {nest.op->getOperand(nest.initOf(result)), recurrence->result}}};
  }

  AxisSet axesOf(const Term &term, unsigned &budget) const {
    const Element &at = term.source();
    if (!at.access.isKnown())
      return at.isTensor() ? rootAxes() : AxisSet();
    if (foldedOf(*this, term))
      return {};
    if (term.is<mlir::linalg::IndexOp>())
      return indices().axesIn(indexOf(term));
    if (at.isTensor() || !term.op || !isElementwise(term.op) || budget == 0)
      return indices().axesOf(at.access);
    --budget;
    AxisSet axes, most = indices().axesOf(at.access);
    for (unsigned i = 0; i < term.op->getNumOperands() && axes != most; ++i)
      axes = axes | axesOf(operand(term, i), budget);
    return axes;
  }

  Frame frame;
  /// The root of `firstTerm`, while that is among `terms`.
  mlir::Operation *startedAt = nullptr;
  Term firstTerm;
  /// The op whose dimensions are the axes of `terms`, if there is one.
  mlir::Operation *elementsAt = nullptr;
  mutable Terms terms;
  mutable Nests nests;
  mutable Formulas formulas;
  mlir::Operation *formulasAt = nullptr;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_ELEMENTS_H
