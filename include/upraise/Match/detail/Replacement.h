// A rule's result as an expression on single elements. Describing it changes no
// IR, so a rewrite can still be declined afterwards.

#ifndef UPRAISE_MATCH_DETAIL_REPLACEMENT_H
#define UPRAISE_MATCH_DETAIL_REPLACEMENT_H

#include "upraise/Match/detail/Arguments.h"
#include "upraise/Match/detail/ExprBuilder.h"
#include "upraise/Match/detail/Pieces.h"
#include "upraise/Match/detail/Sparse.h"
#include "upraise/Match/detail/StructuredSteps.h"
#include "upraise/Match/detail/Wrap.h"

namespace upraise {

class Replacement : public detail::ExprBuilder {
public:
  /// The op that holds a group, and the op that ends it.
  struct GroupOps {
    const char *holder, *terminator;
  };

  using ExprBuilder::ExprBuilder;

  static void getDependentDialects(mlir::DialectRegistry &registry) {
    registry.insert<mlir::arith::ArithDialect, mlir::linalg::LinalgDialect,
                    mlir::tensor::TensorDialect>();
  }

  const Expr *bound(Element element) {
    if (!element.value)
      return absent();
    ElementView::Term term = view.resolve(element);
    // A conversion takes the blocks that it replaces out of their region.
    if (mlir::Region *home = element.value.getParentRegion();
        home && !element.access.isKnown() &&
        !home->isAncestor(root->getParentRegion()) &&
        !detail::isBranchingSelect(home->getParentOp())) {
      // Of another op's region, only operands and constants exist outside.
      if (mlir::OpOperand *operand = detail::operandBehind(element.value))
        return bound({operand->get(), Access()});
      std::optional<Constant> known = constantOf(view, term);
      require(known.has_value(),
              "a value that it needs exists only inside another op's region");
      return constantExpr(known, {element.type()});
    }
    bool isOwnConstant =
        term.op && term.op->getNumOperands() == 0 && term.definition == element;
    if (view.loopOp() &&
        (element.access.isKnown() || (!element.isTensor() && !isOwnConstant)))
      if (std::optional<Constant> known = constantOf(view, term))
        return constantExpr(known, {element.type()});
    // A broadcast scalar is used as the scalar that it is.
    if (element.access.isKnown() && !term.definition.access.isKnown())
      element = term.definition;
    element = skipCopies(element);
    Expr &expr =
        add(Expr::Kind::Bound,
            {getElementTypeOrSelf(converted(element.value.getType()))});
    expr.element = element;
    expr.varies = view.axesOf(term);
    return &expr;
  }

  const Expr *literal(Literal literal, NewType type) {
    return constantExpr(literal.as(type.element), type);
  }

  const Expr *constant(mlir::Attribute attribute, NewType type) {
    if (!attribute)
      return absent();
    std::optional<Constant> value = detail::readConstant(attribute);
    return constantExpr(value ? detail::convertTo(*value, type.element) : value,
                        type);
  }

  const Expr *limit(Limit limit, const Expr *of, NewType type) {
    return constantExpr(limitAs(limit, of->type, type.element), type);
  }

  const Expr *count(AxisSet axes, NewType type) {
    if (requireLoops())
      if (std::optional<int64_t> known = view.staticCount(axes))
        return literal(Literal::integer(*known), type);
    Expr &expr = add(Expr::Kind::Count, type);
    expr.axes = axes;
    return &expr;
  }

  /// The index along `axes`, which are at most one.
  const Expr *index(AxisSet axes) {
    NewType type{mlir::IndexType::get(context())};
    if (axes.empty() || !requireLoops() ||
        !require(axes.list().size() == 1,
                 "'index' needs one axis, but has several"))
      return literal(Literal::integer(0), type);
    Expr &expr = add(Expr::Kind::Index, type);
    expr.axes = expr.varies = axes;
    return &expr;
  }

  /// A variadic group of operands.
  const Expr *list(llvm::ArrayRef<const Expr *> elements) {
    return &add(Expr::Kind::List,
                elements.empty() ? likeRoot() : like(elements[0]), elements);
  }

  /// A value for each result of the root, and then one for each of `others`,
  /// which are further roots.
  const Expr *results(llvm::ArrayRef<const Expr *> values,
                      llvm::ArrayRef<const Expr *> others = {}) {
    Expr &expr = add(others.empty() ? Expr::Kind::List : Expr::Kind::Together,
                     values.empty() ? likeRoot() : like(values[0]), values);
    expr.members.push_back(root);
    for (const Expr *other : others) {
      mlir::Operation *op = other->element.value.getDefiningOp();
      require(!llvm::is_contained(expr.members, op), "two roots are one op");
      expr.members.push_back(op);
      resultTypes.push_back(converted(other->element.value.getType()));
    }
    for (auto [value, type] : llvm::zip(values, resultTypes))
      giveType(value, type);
    return &expr;
  }

  const Expr *range(const OperandGroup &group) {
    return list(llvm::map_to_vector(group.values(), [&](mlir::Value value) {
      return bound({value, Access()});
    }));
  }

  /// A commutative op passes over what is absent. Any other is absent itself.
  const Expr *op(llvm::StringRef name, unsigned numResults, NewType type,
                 llvm::ArrayRef<const Expr *> operands,
                 llvm::ArrayRef<NewAttribute> attributes = {},
                 const Expr *yielded = nullptr) {
    mlir::OperationName kind(name, context());
    require(kind.isRegistered(), "an op of its result is of a dialect that "
                                 "has not been loaded");
    if (operands.size() == 2 && kind.hasTrait<mlir::OpTrait::IsCommutative>())
      for (unsigned side : {0, 1})
        if (operands[side]->isAbsent)
          return operands[1 - side];
    if (llvm::any_of(operands, [](const Expr *each) { return each->isAbsent; }))
      return absent();
    auto *cast = kind.getInterface<mlir::CastOpInterface>();
    if (cast && kind.hasTrait<mlir::OpTrait::Elementwise>() &&
        operands.size() == 1) {
      // A definition can then widen to f32, and back, for every type.
      if (operands[0]->type == type.element)
        return operands[0];
      require(cast->areCastCompatible(operands[0]->type, type.element),
              "a cast in its result cannot convert between these types");
    }
    if (std::optional<Constant> value =
            numResults == 1 ? fold(kind, type, operands, attributes)
                            : std::nullopt)
      return constantExpr(value, type);
    bool mayBeElementwise = kind.hasTrait<traits::OptionalMaps>();
    bool hasMaps =
        mayBeElementwise
            ? llvm::any_of(attributes, [](auto &each) { return each.axes; })
            : llvm::is_contained(kind.getAttributeNames(), operandMapsName);
    Expr &expr = addOp(type, operands, attributes, hasMaps);
    expr.name = kind;
    expr.results = numResults;
    expr.takesElements = mayBeElementwise && !hasMaps;
    expr.yielded = yielded;
    require(!yielded || (kind == root->getName() && !view.loopOp() &&
                         yieldsValue(root)),
            "only an op like the root, outside all loops, can get a region");
    if (!yielded && kind == root->getName() && root->getNumRegions() > 0 &&
        require(root->getNumRegions() == 1 && !view.loopOp(),
                "only one region, outside all loops, can be kept")) {
      expr.region = &root->getRegion(0);
      expr.results = root->getNumResults();
    }
    if (numResults > 1 && numResults == resultTypes.size() && !type.like)
      expr.givenTypes.assign(resultTypes.begin(), resultTypes.end());
    if (kind.hasTrait<mlir::OpTrait::AttrSizedOperandSegments>())
      expr.attributes.append("operandSegmentSizes", segmentSizes(operands));
    return &expr;
  }

  /// The op `name`, which calls `callee`. Among loops, it does for each
  /// element.
  const Expr *call(llvm::StringRef name, llvm::StringRef callee, NewType type,
                   llvm::ArrayRef<const Expr *> operands) {
    Expr &expr = addOp(type, operands, attribute("callee", symbol(callee)));
    require(expr.name.emplace(name, context()).isRegistered(),
            "the func dialect has not been loaded");
    expr.isCall = true;
    expr.takesElements = view.loopOp() != nullptr;
    return &expr;
  }

  /// The root as the named linalg op `name`. Its output is the last operand.
  const Expr *named(llvm::StringRef name, mlir::Attribute maps,
                    llvm::ArrayRef<const Expr *> operands,
                    llvm::ArrayRef<NewAttribute> attributes = {}) {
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

  const Expr *hook(Hook function, NewType type,
                   llvm::ArrayRef<const Expr *> operands,
                   llvm::ArrayRef<NewAttribute> attributes = {}) {
    for (const NewAttribute &attribute : attributes)
      require(bool(attribute.value), "an attribute for its hook is absent");
    Expr &expr = addOp(type, operands, attributes);
    expr.hook = function;
    return &expr;
  }

  const Expr *result(const Expr *of, unsigned number) {
    constexpr const char *noSuchResult = "the op has no result of that number";
    if (of->is(Expr::Kind::Bound)) {
      const Element &first = view.resolve(of->element).definition;
      mlir::Operation *op = first.value.getDefiningOp();
      return require(op && number < op->getNumResults(), noSuchResult)
                 ? bound({op->getResult(number), first.access})
                 : of;
    }
    require(of->is(Expr::Kind::Op) && number < of->results, noSuchResult);
    Expr &expr = add(Expr::Kind::Result, like(of), of);
    expr.results = number;
    return &expr;
  }

  const Expr *reduce(llvm::StringRef combiner, const Expr *value, AxisSet axes,
                     const Expr *init) {
    requireLoops();
    Expr &expr = add(Expr::Kind::Reduce, like(value), {value, init});
    expr.name.emplace(combiner, context());
    expr.axes = axes;
    expr.varies = expr.varies - axes;
    expr.needsTensors = true;
    return &expr;
  }

  /// What a recurrence along `axes` has so far for the root's result `number`.
  const Expr *carried(unsigned number, AxisSet axes) {
    bool exists = require(number < resultTypes.size(),
                          "it carries more values than the root has results");
    Expr &expr = add(Expr::Kind::Carried,
                     exists ? NewType{getElementTypeOrSelf(resultTypes[number])}
                            : likeRoot());
    expr.results = number;
    expr.axes = expr.varies = view.rootAxes() | axes;
    return &expr;
  }

  /// `values` are the start of each carried value, and then the next of each.
  const Expr *recurrence(AxisSet axes, llvm::ArrayRef<const Expr *> values) {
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

  /// One of `pieces`, by the position along `axes`. They lie as those of the
  /// splice `model` do, or without one, are of equal size.
  const Expr *splice(Arrangement arrangement, AxisSet axes,
                     llvm::ArrayRef<const Expr *> pieces, Element model = {}) {
    Expr splice{Expr::Kind::Splice, pieces[0]->type};
    splice.arrangement = arrangement;
    splice.axes = splice.varies = axes;
    splice.needsTensors = true;
    if (requireLoops())
      splice.windows = windowsOf(arrangement, axes, pieces.size(), model);
    require(splice.windows.size() == pieces.size(),
            "its pieces need one axis, with a static size that they divide");
    for (auto [piece, windows] : llvm::zip(pieces, splice.windows)) {
      const Expr *moved = detail::intoWindows(piece, windows, view, exprs);
      require(moved != nullptr, cannotMove);
      require(piece->type == splice.type, "its pieces differ in their types");
      require(!windows.empty() || isScalar(piece),
              "the fill of a pad is no scalar");
      splice.operands.push_back(moved ? moved : piece);
      splice.varies = splice.varies | piece->varies;
    }
    return &exprs.emplace_back(std::move(splice));
  }

  /// `value` at the position in that half of `axes` which stands for this one.
  const Expr *half(Arrangement arrangement, unsigned number, const Expr *value,
                   AxisSet axes) {
    std::optional<detail::Window> half =
        requireLoops() ? view.partOf(axes, arrangement, number, 2)
                       : std::nullopt;
    if (!require(half.has_value(), "a half needs one axis of an even size"))
      return value;
    const Expr *moved =
        detail::Mover(exprs, half->axis, half->at(half->place()),
                      view.indices(), view.indices())
            .move(value);
    return require(moved != nullptr, cannotMove) ? moved : value;
  }

  /// As an operand, `value` with one dimension for each of `axes`. Of a whole
  /// tensor with those dimensions, its element.
  const Expr *along(AxisSet axes, const Expr *value) {
    if (value->isWholeTensor() && view.loopOp()) {
      mlir::Value tensor = value->element.value;
      if (require(detail::isPlainTensor(tensor.getType()) &&
                      detail::shapeOf(tensor).size() == axes.list().size(),
                  "'along' is given a tensor of another rank"))
        value = bound(
            {tensor, Access::of(axes.list()).into(detail::shapeOf(tensor))});
    }
    require((value->varies - axes).empty(),
            "'along' is given a value that varies along other axes");
    Expr &expr = add(Expr::Kind::Along, like(value), value);
    expr.axes = axes;
    return &expr;
  }

  /// A group of the ops that define `members`.
  const Expr *group(GroupOps ops, const char *kind,
                    llvm::ArrayRef<const Expr *> members) {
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

  /// A group of all that lies between the root and `leaves`.
  const Expr *wrap(GroupOps ops, const char *kind,
                   llvm::ArrayRef<const Expr *> leaves) {
    llvm::SmallVector<const Expr *> inputs;
    llvm::SmallVector<Element> elements;
    for (const Expr *leaf : leaves) {
      if (leaf->is(Expr::Kind::Bound)) {
        inputs.push_back(leaf);
        elements.push_back(leaf->element);
      }
    }
    detail::Wrapper wrapper(view, root, elements);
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

  const Expr *kernel(const char *name, llvm::ArrayRef<int64_t> parameters) {
    require(isGroup(root), "only a group has a kernel");
    Expr &expr = add(Expr::Kind::Kernel, likeRoot());
    expr.attributes.append("kernel", mlir::StringAttr::get(context(), name));
    expr.attributes.append("parameters",
                           mlir::DenseI64ArrayAttr::get(context(), parameters));
    return &expr;
  }

  /// The root, run on the stored entries of sparse tensors only.
  const Expr *stored() {
    require(detail::isSparseCode(root) &&
                detail::StoredBuilder(view, root).isPossible(),
            "the root cannot run on stored entries alone");
    return &add(Expr::Kind::Stored, likeRoot());
  }

  /// Whether the result is a group of whole ops that the rule did not list.
  bool wrapsWholeOps() const { return wraps; }

private:
  static constexpr const char *cannotMove =
      "a part of its result needs the whole axis, so it cannot be in a piece";

  /// Whether `expr` can be computed outside all loops.
  static bool isScalar(const Expr *expr) {
    return expr->varies.empty() && !expr->needsTensors &&
           !expr->element.isTensor() && !expr->element.access.isKnown() &&
           !expr->is(Expr::Kind::Result) &&
           llvm::all_of(expr->operands, isScalar);
  }

  std::optional<Constant> fold(mlir::OperationName kind, NewType type,
                               llvm::ArrayRef<const Expr *> operands,
                               llvm::ArrayRef<NewAttribute> attributes) const {
    if (!isPossible() || operands.empty())
      return std::nullopt;
    if (view.loopOp() && attributes.empty() && detail::canFold(kind)) {
      auto lhs = detail::readConstant(operands.front()->constant);
      auto rhs = detail::readConstant(operands.back()->constant);
      return lhs && rhs ? detail::foldOp(kind, type.element, *lhs, *rhs)
                        : std::nullopt;
    }
    if (!llvm::isa<mlir::arith::ArithDialect>(kind.getDialect()) ||
        !type.element.isIntOrIndex())
      return std::nullopt;
    llvm::SmallVector<mlir::Attribute> values;
    for (const Expr *operand : operands) {
      std::optional<Constant> value =
          operand->type.isIntOrIndex() ? valueOf(operand) : std::nullopt;
      // MLIR folds an index in 64 bits, which only these agree with in 32.
      if (!value || (operand->type.isIndex() &&
                     !detail::isOneOf<mlir::arith::AddIOp, mlir::arith::SubIOp,
                                      mlir::arith::MulIOp>(kind)))
        return std::nullopt;
      values.push_back(detail::toAttribute(*value, operand->type));
    }
    mlir::NamedAttrList given;
    for (const NewAttribute &attribute : attributes)
      if (attribute.value)
        given.append(attribute.name, attribute.value);
    return detail::foldIntegerOp(kind, type.element, values, given);
  }

  /// A result of a new op has the type of the root's that it replaces.
  void giveType(const Expr *value, mlir::Type type) {
    if (!value->is(Expr::Kind::Result) || !isPossible())
      return;
    for (Expr &expr : exprs) {
      if (&expr == value)
        expr.type = getElementTypeOrSelf(type);
      if (&expr != value->operands[0])
        continue;
      expr.givenTypes.resize(expr.results);
      expr.givenTypes[value->results] = type;
    }
  }

  decltype(Expr::windows) windowsOf(Arrangement arrangement, AxisSet axes,
                                    unsigned count,
                                    const Element &model) const {
    decltype(Expr::windows) windows;
    if (model.value) {
      detail::Splice splice = view.spliceOf(view.resolve(model)).value();
      for (const detail::Piece &piece : splice.pieces)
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

  mlir::Attribute segmentSizes(llvm::ArrayRef<const Expr *> groups) const {
    return mlir::DenseI32ArrayAttr::get(
        context(),
        llvm::map_to_vector(groups, [](const Expr *group) -> int32_t {
          return group->is(Expr::Kind::List) ? group->operands.size() : 1;
        }));
  }

  Expr &addGroup(Expr::Kind as, GroupOps ops, const char *kind,
                 llvm::ArrayRef<const Expr *> inputs) {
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

  mlir::Region contents;
  bool wraps = false;
};

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_REPLACEMENT_H
