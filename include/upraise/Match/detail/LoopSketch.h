// The parts of a rule's result that need the element view.

#ifndef UPRAISE_MATCH_DETAIL_LOOPSKETCH_H
#define UPRAISE_MATCH_DETAIL_LOOPSKETCH_H

#include "upraise/Match/detail/Pieces.h"
#include "upraise/Match/detail/Sketch.h"
#include "upraise/Match/detail/Sparse.h"
#include "upraise/Match/detail/StructuredSteps.h"
#include "upraise/Match/detail/Wrap.h"

namespace upraise::detail {

class LoopSketch : public Sketch {
public:
  /// `view` must have been started at `root`, or at nothing.
  LoopSketch(const Elements &view, mlir::Operation *root, ConvertType convert)
      : Sketch(root, convert, view.loopOp()), view(view) {}

  const Expr *bound(Element element) override {
    if (!element.value)
      return absent();
    if (isInOtherRegion(element) &&
        !isBranchingSelect(element.value.getParentRegion()->getParentOp())) {
      // Of another op's region, only operands and constants exist outside.
      mlir::OpOperand *operand = operandBehind(element.value);
      return operand ? bound({operand->get(), Access()})
                     : fromOtherRegion(element);
    }
    Elements::Term term = view.resolve(element);
    bool isOwnConstant =
        term.op && term.op->getNumOperands() == 0 && term.source() == element;
    if (view.loopOp() &&
        (element.access.isKnown() || (!element.isTensor() && !isOwnConstant)))
      if (std::optional<Constant> known = constantOf(view, term))
        return constantExpr(known, {element.type()});
    // A broadcast scalar is used as the scalar that it is.
    if (element.access.isKnown() && !term.source().access.isKnown())
      element = term.source();
    Expr &expr = addBound(skipCopies(element));
    expr.varies = view.axesOf(term);
    return &expr;
  }

  const Expr *count(AxisSet axes, NewType type) override {
    if (requireLoops())
      if (std::optional<int64_t> known = view.staticCount(axes))
        return literal(Literal::integer(*known), type);
    Expr &expr = add(Expr::Kind::Count, type);
    expr.axes = axes;
    return &expr;
  }

  const Expr *carried(unsigned number, AxisSet axes) override {
    bool exists = require(number < resultTypes.size(),
                          "it carries more values than the root has results");
    Expr &expr = add(Expr::Kind::Carried,
                     exists ? NewType{getElementTypeOrSelf(resultTypes[number])}
                            : likeRoot());
    expr.results = number;
    expr.axes = expr.varies = view.rootAxes() | axes;
    return &expr;
  }

  const Expr *recurrence(AxisSet axes, Exprs values) override {
    require(view.loopOp() == root && (axes & view.rootAxes()).empty(),
            "a recurrence needs a root on tensors, with loops of its own");
    Expr &expr = add(Expr::Kind::Recurrence, likeRoot(), values);
    require(!expr.needsTensors, "a recurrence cannot have a reduction in it");
    expr.results = values.size() / 2;
    for (auto [number, type] : llvm::enumerate(resultTypes))
      require(expr.results == resultTypes.size() &&
                  values[number]->type == getElementTypeOrSelf(type) &&
                  values[number + expr.results]->type == values[number]->type &&
                  (values[number]->varies & axes).empty(),
              "what it carries does not fit the root's results");
    expr.axes = axes;
    expr.varies = view.rootAxes();
    expr.needsTensors = true;
    return &expr;
  }

  const Expr *splice(Arrangement arrangement, AxisSet axes, Exprs pieces,
                     Element model) override {
    Expr splice{Expr::Kind::Splice, pieces[0]->type};
    splice.arrangement = arrangement;
    splice.axes = splice.varies = axes;
    splice.needsTensors = true;
    if (requireLoops())
      splice.windows = windowsOf(arrangement, axes, pieces.size(), model);
    require(splice.windows.size() == pieces.size(),
            "its pieces need one axis, with a static size that they divide");
    for (auto [piece, windows] : llvm::zip(pieces, splice.windows)) {
      const Expr *moved = intoWindows(piece, windows, view, exprs);
      require(moved != nullptr, cannotMove);
      require(piece->type == splice.type, "its pieces differ in their types");
      require(!windows.empty() || isScalar(piece),
              "the fill of a pad is no scalar");
      splice.operands.push_back(moved ? moved : piece);
      splice.varies = splice.varies | piece->varies;
    }
    return &exprs.emplace_back(std::move(splice));
  }

  const Expr *half(Arrangement arrangement, unsigned number, const Expr *value,
                   AxisSet axes) override {
    std::optional<Window> half = requireLoops()
                                     ? view.partOf(axes, arrangement, number, 2)
                                     : std::nullopt;
    if (!require(half.has_value(), "a half needs one axis of an even size"))
      return value;
    const Expr *moved = Mover(exprs, half->axis, half->at(half->place()),
                              view.indices(), view.indices())
                            .move(value);
    return require(moved != nullptr, cannotMove) ? moved : value;
  }

  const Expr *along(AxisSet axes, const Expr *value) override {
    if (value->isWholeTensor() && view.loopOp()) {
      mlir::Value tensor = value->element.value;
      if (require(isPlainTensor(tensor.getType()) &&
                      shapeOf(tensor).size() == axes.list().size(),
                  "'along' is given a tensor of another rank"))
        value = bound({tensor, Access::of(axes.list()).into(shapeOf(tensor))});
    }
    return Sketch::along(axes, value);
  }

  const Expr *named(llvm::StringRef name, mlir::Attribute maps, Exprs operands,
                    llvm::ArrayRef<NewAttribute> attributes) override {
    Expr &expr = addOp(likeRoot(), operands, attributes);
    expr.kind = Expr::Kind::Named;
    require(expr.name.emplace(name, context()).isRegistered(),
            "the named op is of a dialect that has not been loaded");
    require(llvm::all_of(operands,
                         [](const Expr *operand) {
                           return operand->constant ||
                                  operand->is(Expr::Kind::Bound);
                         }),
            "'asNamed' takes only values that exist already");
    expr.maps = llvm::cast<mlir::ArrayAttr>(maps);
    return &expr;
  }

  const Expr *group(GroupOps ops, const char *kind, Exprs members) override {
    Expr &expr = addGroup(Expr::Kind::Group, ops, kind, {});
    for (const Expr *member : members) {
      // The view may have made a constant of it, or have stepped into a body.
      bool isOp = member->is(Expr::Kind::Bound) &&
                  member->element.value.getDefiningOp();
      if (require(isOp && (member->element.isTensor() ||
                           !member->element.access.isKnown()),
                  "a member of its group is no whole op"))
        expr.members.push_back(member->element.value.getDefiningOp());
    }
    require(isPossible() && expr.members.back() == root &&
                root->getNumResults() == 1,
            "a group has to end with the root, and to have one result");
    return &expr;
  }

  const Expr *wrap(GroupOps ops, const char *kind, Exprs leaves) override {
    llvm::SmallVector<const Expr *> inputs;
    llvm::SmallVector<Element> elements;
    for (const Expr *leaf : leaves) {
      if (leaf->is(Expr::Kind::Bound)) {
        inputs.push_back(leaf);
        elements.push_back(leaf->element);
      }
    }
    Wrapper wrapper(view, root, elements);
    auto members = wrapper.wholeOps();
    if (!members.empty() ||
        !require(view.loopOp() != nullptr,
                 "what it matches cannot be cut out as whole ops")) {
      Expr &expr = addGroup(Expr::Kind::Group, ops, kind, {});
      expr.members = members;
      wraps = true;
      return &expr;
    }
    Expr &expr = addGroup(Expr::Kind::Op, ops, kind, inputs);
    expr.region = &contents;
    require(wrapper.copyScalarOps(contents.emplaceBlock(), ops.terminator),
            "its group would hold only part of a linalg op, and in that a "
            "reduction, an index or a side effect");
    return &expr;
  }

  const Expr *stored() override {
    require(isSparseCode(root) && StoredBuilder(view, root).isPossible(),
            "the root cannot run on stored entries alone");
    return &add(Expr::Kind::Stored, likeRoot());
  }

  /// Whether the result is a group of whole ops that the rule did not list.
  bool wrapsWholeOps() const { return wraps; }

private:
  std::optional<Constant> constantAt(const Element &element) const override {
    return view.constantOf(view.resolve(element));
  }
  Element sourceOf(const Element &element) const override {
    return view.resolve(element).source();
  }

  /// An op along `named` has the root's shape, unless it is in a reduction.
  void span(Expr &op, AxisSet named) override {
    if (op.hasOperandMaps)
      return spanWithMaps(op, named);
    op.needsTensors = true;
    op.axes = op.varies | named;
    if ((op.axes - view.rootAxes()).empty())
      op.axes = op.axes | view.liveAxes();
    op.varies = op.axes;
  }

  /// An op with operand maps has the root's loops, and loops along `named`. Its
  /// operands give them all their extents.
  void spanWithMaps(Expr &op, AxisSet named) {
    op.axes = view.liveAxes() | named;
    require((op.varies - op.axes).empty(),
            "an operand varies along an axis that its op does not have");
    for (Axis axis : (op.axes - op.varies).list())
      require(axis < view.numAxes() && isUnit(view.extentsOf(axis)),
              "no operand varies along one axis of its op");
    op.varies = op.axes & view.rootAxes();
  }

  static constexpr const char *cannotMove =
      "a part of its result needs the whole axis, so it cannot be in a piece";

  /// Whether `expr` can be computed outside all loops.
  static bool isScalar(const Expr *expr) {
    return expr->varies.empty() && !expr->needsTensors &&
           !expr->element.isTensor() && !expr->element.access.isKnown() &&
           !expr->is(Expr::Kind::Result) &&
           llvm::all_of(expr->operands, isScalar);
  }

  decltype(Expr::windows) windowsOf(Arrangement arrangement, AxisSet axes,
                                    unsigned count,
                                    const Element &model) const {
    decltype(Expr::windows) windows;
    if (model.value) {
      Splice splice = view.spliceOf(view.resolve(model)).value();
      for (const Piece &piece : splice.pieces)
        windows.push_back(piece.windows);
      return windows;
    }
    for (unsigned i = 0; i < count; ++i)
      if (auto part = view.partOf(axes, arrangement, i, count))
        windows.push_back({*part});
    return windows;
  }

  /// `element`, or the tensor that its own is a plain copy of.
  Element skipCopies(const Element &element) const {
    if (!element.isTensor() && !llvm::isa<mlir::BlockArgument>(element.value))
      return element;
    auto tensors = view.tensorsOf(element);
    for (const Element &source : llvm::reverse(tensors))
      if (source.value != tensors[0].value &&
          source.access == tensors[0].access &&
          source.value.getType() == tensors[0].value.getType())
        return source;
    return element;
  }

  Expr &addGroup(Expr::Kind as, GroupOps ops, const char *kind, Exprs inputs) {
    for (mlir::Operation *op = root->getParentOp(); op; op = op->getParentOp())
      require(
          !isGroup(op),
          "the root is in a group already, as it is once the rule has fired");
    Expr &expr = add(as, likeRoot(), inputs);
    expr.name.emplace(ops.holder, context());
    expr.terminator = ops.terminator;
    expr.attributes.append("kind", mlir::StringAttr::get(context(), kind));
    return expr;
  }

  const Elements &view;
  mlir::Region contents;
  bool wraps = false;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOOPSKETCH_H
