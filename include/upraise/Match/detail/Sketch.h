// A rule's result as an expression, where the root is a plain value.

#ifndef UPRAISE_MATCH_DETAIL_SKETCH_H
#define UPRAISE_MATCH_DETAIL_SKETCH_H

#include "upraise/Match/Traits.h"
#include "upraise/Match/detail/ExprBuilder.h"
#include "upraise/Match/detail/Fold.h"

#include "mlir/Interfaces/CastInterfaces.h"

namespace upraise::detail {

class Sketch : public ExprBuilder {
public:
  using Exprs = llvm::ArrayRef<const Expr *>;
  using ExprBuilder::ExprBuilder;

  const Expr *bound(Element element) override {
    if (!element.value)
      return absent();
    return isInOtherRegion(element) ? fromOtherRegion(element)
                                    : &addBound(element);
  }

  const Expr *literal(Literal literal, NewType type) override {
    return constantExpr(literal.as(type.element), type);
  }

  const Expr *constant(mlir::Attribute attribute, NewType type) override {
    if (!attribute)
      return absent();
    std::optional<Constant> value = readConstant(attribute);
    return constantExpr(value ? convertTo(*value, type.element) : value, type);
  }

  const Expr *limit(Limit limit, const Expr *of, NewType type) override {
    return constantExpr(limitAs(limit, of->type, type.element), type);
  }

  const Expr *index(AxisSet axes) override {
    NewType type{mlir::IndexType::get(context())};
    if (axes.empty() || !requireLoops() ||
        !require(axes.list().size() == 1,
                 "'index' needs one axis, but has several"))
      return literal(Literal::integer(0), type);
    Expr &expr = add(Expr::Kind::Index, type);
    expr.axes = expr.varies = axes;
    return &expr;
  }

  const Expr *list(Exprs elements) override {
    return &add(Expr::Kind::List,
                elements.empty() ? likeRoot() : like(elements[0]), elements);
  }

  const Expr *results(Exprs values, Exprs others) override {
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

  const Expr *range(const OperandGroup &group) override {
    return list(llvm::map_to_vector(group.values(), [&](mlir::Value value) {
      return bound({value, Access()});
    }));
  }

  const Expr *op(llvm::StringRef name, unsigned numResults, NewType type,
                 Exprs operands, llvm::ArrayRef<NewAttribute> attributes,
                 const Expr *yielded) override {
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
    require(!yielded ||
                (kind == root->getName() && !loopOp && yieldsValue(root)),
            "only an op like the root, outside all loops, can get a region");
    if (!yielded && kind == root->getName() && root->getNumRegions() > 0 &&
        require(root->getNumRegions() == 1 && !loopOp,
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

  const Expr *call(llvm::StringRef name, llvm::StringRef callee, NewType type,
                   Exprs operands) override {
    Expr &expr = addOp(type, operands, attribute("callee", symbol(callee)));
    require(expr.name.emplace(name, context()).isRegistered(),
            "the func dialect has not been loaded");
    expr.isCall = true;
    expr.takesElements = loopOp != nullptr;
    return &expr;
  }

  const Expr *hook(Hook function, NewType type, Exprs operands,
                   llvm::ArrayRef<NewAttribute> attributes) override {
    for (const NewAttribute &attribute : attributes)
      require(bool(attribute.value), "an attribute for its hook is absent");
    Expr &expr = addOp(type, operands, attributes);
    expr.hook = function;
    return &expr;
  }

  const Expr *result(const Expr *of, unsigned number) override {
    constexpr const char *noSuchResult = "the op has no result of that number";
    if (of->is(Expr::Kind::Bound)) {
      Element first = sourceOf(of->element);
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
                     const Expr *init) override {
    requireLoops();
    Expr &expr = add(Expr::Kind::Reduce, like(value), {value, init});
    expr.name.emplace(combiner, context());
    expr.axes = axes;
    expr.varies = expr.varies - axes;
    expr.needsTensors = true;
    return &expr;
  }

  const Expr *along(AxisSet axes, const Expr *value) override {
    require((value->varies - axes).empty(),
            "'along' is given a value that varies along other axes");
    Expr &expr = add(Expr::Kind::Along, like(value), value);
    expr.axes = axes;
    return &expr;
  }

  const Expr *kernel(const char *name,
                     llvm::ArrayRef<int64_t> parameters) override {
    require(isGroup(root), "only a group has a kernel");
    Expr &expr = add(Expr::Kind::Kernel, likeRoot());
    expr.attributes.append("kernel", mlir::StringAttr::get(context(), name));
    expr.attributes.append("parameters",
                           mlir::DenseI64ArrayAttr::get(context(), parameters));
    return &expr;
  }

  // The rest makes no sense on plain values.
  const Expr *count(AxisSet, NewType) override { return withoutLoops(); }
  const Expr *carried(unsigned, AxisSet) override { return withoutLoops(); }
  const Expr *recurrence(AxisSet, Exprs) override { return withoutLoops(); }
  const Expr *splice(Arrangement, AxisSet, Exprs, Element) override {
    return withoutLoops();
  }
  const Expr *half(Arrangement, unsigned, const Expr *, AxisSet) override {
    return withoutLoops();
  }
  // A rule set with one of these gets a LoopSketch in any view.
  const Expr *named(llvm::StringRef, mlir::Attribute, Exprs,
                    llvm::ArrayRef<NewAttribute>) override {
    return withoutLoops();
  }
  const Expr *group(GroupOps, const char *, Exprs) override {
    return withoutLoops();
  }
  const Expr *wrap(GroupOps, const char *, Exprs) override {
    return withoutLoops();
  }
  const Expr *stored() override { return withoutLoops(); }

protected:
  /// Where the steps of the view from `element` end.
  virtual Element sourceOf(const Element &element) const { return element; }

  bool isInOtherRegion(const Element &element) const {
    // A conversion takes the blocks that it replaces out of their region.
    mlir::Region *home = mlir::Value(element.value).getParentRegion();
    return home && !element.access.isKnown() &&
           !home->isAncestor(root->getParentRegion());
  }

  const Expr *fromOtherRegion(const Element &element) {
    std::optional<Constant> known = constantAt(element);
    require(known.has_value(),
            "a value that it needs exists only inside another op's region");
    return constantExpr(known, {element.type()});
  }

  Expr &addBound(const Element &element) {
    Expr &expr =
        add(Expr::Kind::Bound,
            {getElementTypeOrSelf(converted(element.value.getType()))});
    expr.element = element;
    return expr;
  }

private:
  const Expr *withoutLoops() {
    requireLoops();
    return &add(Expr::Kind::Count, likeRoot());
  }

  std::optional<Constant> fold(mlir::OperationName kind, NewType type,
                               Exprs operands,
                               llvm::ArrayRef<NewAttribute> attributes) const {
    if (!isPossible() || operands.empty())
      return std::nullopt;
    if (loopOp && attributes.empty() && canFold(kind)) {
      auto lhs = readConstant(operands.front()->constant);
      auto rhs = readConstant(operands.back()->constant);
      return lhs && rhs ? foldOp(kind, type.element, *lhs, *rhs) : std::nullopt;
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
                     !isOneOf<mlir::arith::AddIOp, mlir::arith::SubIOp,
                              mlir::arith::MulIOp>(kind)))
        return std::nullopt;
      values.push_back(detail::toAttribute(*value, operand->type));
    }
    mlir::NamedAttrList given;
    for (const NewAttribute &attribute : attributes)
      if (attribute.value)
        given.append(attribute.name, attribute.value);
    return foldIntegerOp(kind, type.element, values, given);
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

  mlir::Attribute segmentSizes(Exprs groups) const {
    return mlir::DenseI32ArrayAttr::get(
        context(),
        llvm::map_to_vector(groups, [](const Expr *group) -> int32_t {
          return group->is(Expr::Kind::List) ? group->operands.size() : 1;
        }));
  }
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_SKETCH_H
