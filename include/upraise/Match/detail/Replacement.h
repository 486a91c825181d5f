// A rule's result as an expression on single elements. Describing it changes no
// IR, so a rewrite can still be declined afterwards.

#ifndef UPRAISE_MATCH_DETAIL_REPLACEMENT_H
#define UPRAISE_MATCH_DETAIL_REPLACEMENT_H

#include "upraise/Match/detail/Arguments.h"
#include "upraise/Match/detail/Expr.h"
#include "upraise/Match/detail/Numbers.h"
#include "upraise/Match/detail/Sparse.h"
#include "upraise/Match/detail/StructuredSteps.h"
#include "upraise/Match/detail/Wrap.h"

#include <deque>

namespace upraise {

class Replacement {
public:
  /// The type of a new value.
  struct NewType {
    mlir::Type element;
    const Expr *like = nullptr;
    bool isGiven = false;
  };

  /// An attribute of a new op. It is left out if `value` is null.
  struct NewAttribute {
    llvm::StringRef name;
    mlir::Attribute value;
    /// In place of `value`.
    std::optional<AxisSet> axes = std::nullopt;
  };

  /// Gives the type that a value has after a dialect conversion, or null.
  using ConvertType = llvm::function_ref<mlir::Type(mlir::Type)>;

  /// `view` must have been started at `root`, or at nothing.
  Replacement(const ElementView &view, mlir::Operation *root,
              ConvertType convert = nullptr)
      : view(view), root(root), convert(convert) {
    for (mlir::Type type : root->getResultTypes())
      resultTypes.push_back(converted(type));
  }

  static void getDependentDialects(mlir::DialectRegistry &registry) {
    registry.insert<mlir::arith::ArithDialect, mlir::linalg::LinalgDialect,
                    mlir::tensor::TensorDialect>();
  }

  mlir::MLIRContext *context() const { return root->getContext(); }
  llvm::ArrayRef<mlir::Type> rootTypes() const { return resultTypes; }
  bool isInConversion() const { return bool(convert); }
  /// Null if there is none.
  mlir::Type typeAfterConversion(mlir::Type type) const {
    return convert ? convert(type) : type;
  }

  NewType likeRoot() const {
    return {resultTypes.empty() ? mlir::NoneType::get(context())
                                : getElementTypeOrSelf(resultTypes[0])};
  }
  static NewType like(const Expr *expr) {
    return expr->is(Expr::Kind::List) ? NewType{expr->type, expr->like}
                                      : NewType{expr->type, expr};
  }
  static NewType typeOf(const Expr *expr) { return {expr->type, expr, true}; }
  NewType boolType() const { return {mlir::IntegerType::get(context(), 1)}; }
  NewType twiceAsWide(const Expr *expr) {
    if (!require(expr->type.isInteger()))
      return typeOf(expr);
    return {mlir::IntegerType::get(context(),
                                   2 * expr->type.getIntOrFloatBitWidth()),
            expr, true};
  }
  NewType atLeastF32(const Expr *expr) const {
    bool isNarrow =
        expr->type.isFloat() && expr->type.getIntOrFloatBitWidth() < 32;
    return {isNarrow ? mlir::Float32Type::get(context()) : expr->type, expr,
            true};
  }

  NewAttribute attribute(llvm::StringRef name, mlir::Attribute value) const {
    return {name, value};
  }
  NewAttribute attribute(llvm::StringRef name, const char *value) const {
    return {name, mlir::StringAttr::get(context(), value)};
  }
  NewAttribute attribute(llvm::StringRef name, AxisSet axes) const {
    return {name, nullptr, axes};
  }

  /// An attribute of `format`, such as "f32" or "array<i64>".
  mlir::Attribute numbers(llvm::StringRef format,
                          llvm::ArrayRef<Literal> literals) {
    mlir::Type type = detail::elementOfFormat(format, context());
    llvm::SmallVector<mlir::Attribute> elements;
    for (const Literal &literal : literals)
      elements.push_back(toAttribute(literal.as(type), type));
    return possible ? detail::inFormat(format, elements, context()) : nullptr;
  }
  mlir::Attribute numbers(llvm::StringRef format, const Expr *expr) {
    mlir::Type type = detail::elementOfFormat(format, context());
    std::optional<Constant> value =
        expr->is(Expr::Kind::Bound)
            ? constantOf(view, view.resolve(expr->element))
            : detail::readConstant(expr->constant);
    return toAttribute(value ? detail::convertTo(*value, type) : value, type);
  }

  const Expr *bound(Element element) {
    if (!require(bool(element.value)))
      return &add(Expr::Kind::Constant, likeRoot());
    ElementView::Term term = view.resolve(element);
    // A conversion takes the blocks that it replaces out of their region.
    if (mlir::Region *home = element.value.getParentRegion();
        home && !element.access.isKnown() &&
        llvm::isa_and_present<mlir::linalg::LinalgOp>(home->getParentOp()) &&
        !home->isAncestor(root->getParentRegion())) {
      // Of a structured op's body, only operands and constants exist outside.
      if (mlir::OpOperand *operand = detail::operandBehind(element.value))
        return bound({operand->get(), Access()});
      return constantExpr(constantOf(view, term), {element.type()});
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
    std::optional<Constant> value = detail::readConstant(attribute);
    return constantExpr(value ? detail::convertTo(*value, type.element) : value,
                        type);
  }

  const Expr *limit(Limit limit, const Expr *of, NewType type) {
    return constantExpr(limitAs(limit, of->type, type.element), type);
  }

  const Expr *count(AxisSet axes, NewType type) {
    if (require(view.loopOp() != nullptr))
      if (std::optional<int64_t> known = view.staticCount(axes))
        return literal(Literal::integer(*known), type);
    Expr &expr = add(Expr::Kind::Count, type);
    expr.axes = axes;
    return &expr;
  }

  /// The index along `axes`, which are at most one.
  const Expr *index(AxisSet axes) {
    NewType type{mlir::IndexType::get(context())};
    if (axes.empty() || !require(view.loopOp() && axes.list().size() == 1))
      return literal(Literal::integer(0), type);
    Expr &expr = add(Expr::Kind::Index, type);
    expr.axes = expr.varies = axes;
    return &expr;
  }

  /// A variadic group of operands, or all results of the root.
  const Expr *list(llvm::ArrayRef<const Expr *> elements) {
    return &add(Expr::Kind::List,
                elements.empty() ? likeRoot() : like(elements[0]), elements);
  }

  const Expr *range(const OperandGroup &group) {
    return list(llvm::map_to_vector(group.values(), [&](mlir::Value value) {
      return bound({value, Access()});
    }));
  }

  const Expr *op(llvm::StringRef name, unsigned numResults, NewType type,
                 llvm::ArrayRef<const Expr *> operands,
                 llvm::ArrayRef<NewAttribute> attributes = {}) {
    mlir::OperationName kind(name, context());
    require(kind.isRegistered());
    auto *cast = kind.getInterface<mlir::CastOpInterface>();
    if (cast && kind.hasTrait<mlir::OpTrait::Elementwise>() &&
        operands.size() == 1) {
      // A definition can then widen to f32, and back, for every type.
      if (operands[0]->type == type.element)
        return operands[0];
      require(cast->areCastCompatible(operands[0]->type, type.element));
    }
    if (std::optional<Constant> value =
            attributes.empty() ? fold(kind, type, operands) : std::nullopt)
      return constantExpr(value, type);
    Expr &expr = addOp(
        type, operands, attributes,
        llvm::is_contained(kind.getAttributeNames(), detail::operandMapsName));
    expr.name = kind;
    expr.results = numResults;
    if (kind.hasTrait<mlir::OpTrait::AttrSizedOperandSegments>())
      expr.attributes.append("operandSegmentSizes", segmentSizes(operands));
    return &expr;
  }

  /// The root as the named linalg op `name`. Its output is the last operand.
  const Expr *named(llvm::StringRef name, mlir::Attribute maps,
                    llvm::ArrayRef<const Expr *> operands,
                    llvm::ArrayRef<NewAttribute> attributes = {}) {
    Expr &expr = addOp(likeRoot(), operands, attributes);
    expr.kind = Expr::Kind::Named;
    require(expr.name.emplace(name, context()).isRegistered());
    expr.maps = llvm::cast<mlir::ArrayAttr>(maps);
    return &expr;
  }

  const Expr *hook(Hook function, NewType type,
                   llvm::ArrayRef<const Expr *> operands,
                   llvm::ArrayRef<NewAttribute> attributes = {}) {
    for (const NewAttribute &attribute : attributes)
      require(bool(attribute.value));
    Expr &expr = addOp(type, operands, attributes);
    expr.hook = function;
    return &expr;
  }

  const Expr *result(const Expr *of, unsigned number) {
    if (of->is(Expr::Kind::Bound)) {
      const Element &first = view.resolve(of->element).definition;
      mlir::Operation *op = first.value.getDefiningOp();
      return require(op && number < op->getNumResults())
                 ? bound({op->getResult(number), first.access})
                 : of;
    }
    require(of->is(Expr::Kind::Op) && number < of->results);
    Expr &expr = add(Expr::Kind::Result, like(of), of);
    expr.results = number;
    return &expr;
  }

  const Expr *reduce(llvm::StringRef combiner, const Expr *value, AxisSet axes,
                     const Expr *init) {
    require(view.loopOp() != nullptr);
    Expr &expr = add(Expr::Kind::Reduce, like(value), {value, init});
    expr.name.emplace(combiner, context());
    expr.axes = axes;
    expr.varies = expr.varies - axes;
    expr.needsTensors = true;
    return &expr;
  }

  /// As an operand, `value` with one dimension for each of `axes`. Of a whole
  /// tensor with those dimensions, its element.
  const Expr *along(AxisSet axes, const Expr *value) {
    if (value->isWholeTensor() && view.loopOp()) {
      mlir::Value tensor = value->element.value;
      if (require(detail::isPlainTensor(tensor.getType()) &&
                  detail::shapeOf(tensor).size() == axes.list().size()))
        value = bound(
            {tensor, Access::of(axes.list()).into(detail::shapeOf(tensor))});
    }
    require((value->varies - axes).empty());
    Expr &expr = add(Expr::Kind::Along, like(value), value);
    expr.axes = axes;
    return &expr;
  }

  /// A group of the ops that define `members`.
  const Expr *group(const char *kind, llvm::ArrayRef<const Expr *> members) {
    Expr &expr = addGroup(Expr::Kind::Group, kind, {});
    for (const Expr *member : members) {
      // The view may have made a constant of it, or have stepped into a body.
      bool isOp = member->is(Expr::Kind::Bound) &&
                  member->element.value.getDefiningOp();
      if (require(isOp && (member->element.isTensor() ||
                           !member->element.access.isKnown())))
        expr.members.push_back(member->element.value.getDefiningOp());
    }
    require(possible && expr.members.back() == root &&
            root->getNumResults() == 1);
    return &expr;
  }

  /// A group of all that lies between the root and `leaves`.
  const Expr *wrap(const char *kind, llvm::ArrayRef<const Expr *> leaves) {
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
    if (!members.empty() || !require(view.loopOp() != nullptr)) {
      Expr &expr = addGroup(Expr::Kind::Group, kind, {});
      expr.members = members;
      wraps = true;
      return &expr;
    }
    Expr &expr = addGroup(Expr::Kind::Op, kind, inputs);
    expr.region = &contents;
    require(wrapper.copyScalarOps(contents.emplaceBlock()));
    return &expr;
  }

  const Expr *kernel(const char *name, llvm::ArrayRef<int64_t> parameters) {
    require(detail::isGroup(root));
    Expr &expr = add(Expr::Kind::Kernel, likeRoot());
    expr.attributes.append("kernel", mlir::StringAttr::get(context(), name));
    expr.attributes.append("parameters",
                           mlir::DenseI64ArrayAttr::get(context(), parameters));
    return &expr;
  }

  /// The root, run on the stored entries of sparse tensors only.
  const Expr *stored() {
    require(detail::isSparseCode(root) &&
            detail::StoredBuilder(view, root).isPossible());
    return &add(Expr::Kind::Stored, likeRoot());
  }

  /// False if some part makes no sense for the matched IR.
  bool isPossible() const { return possible; }
  /// Whether the result is a group of whole ops that the rule did not list.
  bool wrapsWholeOps() const { return wraps; }
  /// Each part, after its operands.
  const std::deque<Expr> &parts() const { return exprs; }

private:
  bool require(bool condition) {
    possible &= condition;
    return condition;
  }

  mlir::Type converted(mlir::Type type) {
    mlir::Type result = typeAfterConversion(type);
    return require(bool(result)) ? result : type;
  }

  mlir::TypedAttr toAttribute(const std::optional<Constant> &value,
                              mlir::Type type) {
    if (!require(value.has_value()))
      return nullptr;
    mlir::TypedAttr attribute = detail::toAttribute(*value, type);
    require(!type.isIndex() || detail::fitsLayoutAt(root, attribute));
    return attribute;
  }

  std::optional<Constant> fold(mlir::OperationName kind, NewType type,
                               llvm::ArrayRef<const Expr *> operands) const {
    if (!possible || !view.loopOp() || !detail::canFold(kind))
      return std::nullopt;
    auto lhs = detail::readConstant(operands.front()->constant);
    auto rhs = detail::readConstant(operands.back()->constant);
    return lhs && rhs ? detail::foldOp(kind, type.element, *lhs, *rhs)
                      : std::nullopt;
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

  /// Lists among `operands` are spliced in.
  Expr &add(Expr::Kind kind, NewType type,
            llvm::ArrayRef<const Expr *> operands = {}) {
    Expr &expr =
        exprs.emplace_back(Expr{kind, type.element, type.like, type.isGiven});
    for (const Expr *operand : operands) {
      if (operand->is(Expr::Kind::List))
        expr.operands.append(operand->operands);
      else
        expr.operands.push_back(operand);
      expr.varies = expr.varies | operand->varies;
      expr.needsTensors |= operand->needsTensors;
    }
    return expr;
  }

  Expr &addOp(NewType type, llvm::ArrayRef<const Expr *> operands,
              llvm::ArrayRef<NewAttribute> attributes,
              bool hasOperandMaps = false) {
    Expr &expr = add(Expr::Kind::Op, type, operands);
    AxisSet named;
    for (const NewAttribute &attribute : attributes) {
      AxisSet axes = attribute.axes.value_or(AxisSet());
      require(!hasOperandMaps || (axes & named).empty());
      named = named | axes;
      expr.hasAxes |= attribute.axes.has_value();
    }
    if (hasOperandMaps)
      spanWithMaps(expr, named);
    else if (expr.hasAxes && view.loopOp())
      span(expr, named);
    for (const NewAttribute &attribute : attributes)
      if (attribute.value || attribute.axes)
        expr.attributes.append(attribute.name,
                               attribute.axes ? positions(*attribute.axes, expr)
                                              : attribute.value);
    return expr;
  }

  /// An op along `named` has the root's shape, unless it is in a reduction.
  void span(Expr &op, AxisSet named) const {
    op.needsTensors = true;
    op.axes = op.varies | named;
    if ((op.axes - view.rootAxes()).empty())
      op.axes = op.axes | view.liveAxes();
    op.varies = op.axes;
  }

  /// An op with operand maps has the root's loops, and loops along `named`. Its
  /// operands give them all their extents.
  void spanWithMaps(Expr &op, AxisSet named) {
    op.hasAxes = op.hasOperandMaps = op.needsTensors = true;
    op.axes = view.rootAxes() | named;
    if (require(view.loopOp() && (op.varies - op.axes).empty()))
      for (Axis axis : (op.axes - op.varies).list())
        require(axis < view.numAxes() && detail::isUnit(view.extentsOf(axis)));
    op.varies = view.rootAxes();
  }

  /// Where `axes` are among the dimensions or loops of `op`.
  mlir::Attribute positions(AxisSet axes, const Expr &op) const {
    return mlir::DenseI64ArrayAttr::get(
        context(), llvm::map_to_vector(axes.list(), [&](Axis axis) -> int64_t {
          return view.loopOp() ? (op.axes & AxisSet::firstN(axis)).list().size()
                               : axis;
        }));
  }

  Expr &addGroup(Expr::Kind as, const char *kind,
                 llvm::ArrayRef<const Expr *> inputs) {
    // What is in a group has its name already.
    for (mlir::Operation *op = root->getParentOp(); op; op = op->getParentOp())
      require(!detail::isGroup(op));
    Expr &expr = add(as, likeRoot(), inputs);
    expr.name.emplace("up.group", context());
    expr.attributes.append("kind", mlir::StringAttr::get(context(), kind));
    return expr;
  }

  const Expr *constantExpr(const std::optional<Constant> &value, NewType type) {
    Expr &expr = add(Expr::Kind::Constant, type);
    expr.constant = toAttribute(value, type.element);
    return &expr;
  }

  const ElementView &view;
  mlir::Operation *root;
  ConvertType convert;
  llvm::SmallVector<mlir::Type, 1> resultTypes;
  std::deque<Expr> exprs;
  mlir::Region contents;
  bool possible = true, wraps = false;
};

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_REPLACEMENT_H
