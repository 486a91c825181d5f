// The parts of a replacement: their types, attributes and axes, and why they
// may not be possible.

#ifndef UPRAISE_MATCH_DETAIL_EXPRBUILDER_H
#define UPRAISE_MATCH_DETAIL_EXPRBUILDER_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Arguments.h"
#include "upraise/Match/detail/Expr.h"
#include "upraise/Match/detail/Numbers.h"

#include <deque>

namespace upraise::detail {

class ExprBuilder : public Replacement {
public:
  /// Gives the type that a value has after a dialect conversion, or null.
  using ConvertType = llvm::function_ref<mlir::Type(mlir::Type)>;

  ExprBuilder(mlir::Operation *root, ConvertType convert,
              mlir::Operation *loopOp = nullptr)
      : root(root), loopOp(loopOp), convert(convert) {
    for (mlir::Type type : root->getResultTypes())
      resultTypes.push_back(converted(type));
  }

  mlir::MLIRContext *context() const override { return root->getContext(); }
  llvm::ArrayRef<mlir::Type> rootTypes() const { return resultTypes; }
  bool isInConversion() const { return bool(convert); }
  /// Null if there is none.
  mlir::Type typeAfterConversion(mlir::Type type) const {
    return convert ? convert(type) : type;
  }

  NewType likeRoot() const override {
    return {resultTypes.empty() ? mlir::NoneType::get(context())
                                : getElementTypeOrSelf(resultTypes[0])};
  }
  NewType like(const Expr *expr) const override {
    return expr->is(Expr::Kind::List) ? NewType{expr->type, expr->like}
                                      : NewType{expr->type, expr};
  }
  NewType typeOf(const Expr *expr) const override {
    return {expr->type, expr, true};
  }
  NewType boolType() const override {
    return {mlir::IntegerType::get(context(), 1)};
  }
  NewType twiceAsWide(const Expr *expr) override {
    if (!require(expr->type.isInteger(), "'twiceAsWide' needs an integer"))
      return typeOf(expr);
    return {mlir::IntegerType::get(context(),
                                   2 * expr->type.getIntOrFloatBitWidth()),
            expr, true};
  }
  NewType atLeastF32(const Expr *expr) const override {
    bool isNarrow =
        expr->type.isFloat() && expr->type.getIntOrFloatBitWidth() < 32;
    return {isNarrow ? mlir::Float32Type::get(context()) : expr->type, expr,
            true};
  }

  NewType typeNamed(llvm::StringRef format, NewType shape) const override {
    return {elementOfFormat(format, context()), shape.like, true};
  }

  mlir::Attribute numbers(llvm::StringRef format,
                          llvm::ArrayRef<Literal> literals) override {
    mlir::Type type = elementOfFormat(format, context());
    llvm::SmallVector<mlir::Attribute> elements;
    for (const Literal &literal : literals)
      elements.push_back(toAttribute(literal.as(type), type));
    return isPossible() ? inFormat(format, elements, context()) : nullptr;
  }
  mlir::Attribute numbers(llvm::StringRef format, const Expr *expr) override {
    if (expr->isAbsent)
      return nullptr;
    mlir::Type type = elementOfFormat(format, context());
    std::optional<Constant> value = valueOf(expr);
    return toAttribute(value ? convertTo(*value, type) : value, type);
  }
  mlir::Attribute calculated(llvm::StringRef format,
                             mlir::Attribute value) override {
    std::optional<Integers> integers = Integers::in(value);
    if (!require(integers && integers->isList == isListFormat(format),
                 "a calculation gives a list for a number, or the reverse"))
      return nullptr;
    return numbers(format,
                   llvm::map_to_vector(integers->values, Literal::integer));
  }

  mlir::Attribute calculate(Calculation what, mlir::Attribute a,
                            mlir::Attribute b) override {
    auto x = Integers::in(a), y = Integers::in(b);
    auto result = x && y ? detail::calculate(what, *x, *y) : std::nullopt;
    if (!require(result.has_value(),
                 "a calculation on attributes needs static integers, in lists "
                 "that fit each other"))
      return nullptr;
    mlir::Builder builder(context());
    if (result->isList)
      return builder.getDenseI64ArrayAttr(result->values);
    return builder.getI64IntegerAttr(result->values[0]);
  }

  /// False if some part makes no sense for the matched IR.
  bool isPossible() const { return !obstacle; }
  /// Why not, or null.
  const char *objection() const { return obstacle; }
  /// Each part, after its operands.
  const std::deque<Expr> &parts() const { return exprs; }

  mlir::Operation *const root;
  /// The op whose loops the axes are. Null if the root is in none.
  mlir::Operation *const loopOp;

protected:
  virtual std::optional<Constant> constantAt(const Element &element) const {
    return SsaView().constantOf(SsaView::resolve(element));
  }
  /// Gives an op along the axes `named` its own axes, among loops.
  virtual void span(Expr &, AxisSet /*named*/) {}

  bool require(bool condition, const char *otherwise) {
    if (!condition && !obstacle)
      obstacle = otherwise;
    return condition;
  }

  bool requireLoops() {
    return require(loopOp != nullptr,
                   "its result needs axes, but the root is in no loops");
  }

  /// What `without` has left out.
  const Expr *absent() {
    Expr &expr = add(Expr::Kind::List, likeRoot());
    expr.isAbsent = true;
    return &expr;
  }

  mlir::Type converted(mlir::Type type) {
    mlir::Type result = typeAfterConversion(type);
    return require(bool(result), "a type has no conversion") ? result : type;
  }

  mlir::TypedAttr toAttribute(const std::optional<Constant> &value,
                              mlir::Type type) {
    constexpr const char *misfit =
        "a number in its result is no constant that its type can hold";
    if (!require(value.has_value(), misfit))
      return nullptr;
    mlir::TypedAttr attribute = detail::toAttribute(*value, type);
    require(!type.isIndex() || fitsLayoutAt(root, attribute), misfit);
    return attribute;
  }

  std::optional<Constant> valueOf(const Expr *expr) const {
    return expr->is(Expr::Kind::Bound) ? constantAt(expr->element)
                                       : readConstant(expr->constant);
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
      require(!hasOperandMaps || (axes & named).empty(),
              "two sets of axes of one op overlap");
      named = named | axes;
      expr.hasAxes |= attribute.axes.has_value();
    }
    if (hasOperandMaps) {
      expr.hasAxes = expr.hasOperandMaps = expr.needsTensors = true;
      requireLoops();
    }
    if (expr.hasAxes && loopOp)
      span(expr, named);
    for (const NewAttribute &attribute : attributes)
      if (attribute.value || attribute.axes)
        (attribute.isProperty ? expr.properties : expr.attributes)
            .append(attribute.name, attribute.axes
                                        ? positions(*attribute.axes, expr)
                                        : attribute.value);
    return expr;
  }

  /// Where `axes` are among the dimensions or loops of `op`.
  mlir::Attribute positions(AxisSet axes, const Expr &op) const {
    return mlir::DenseI64ArrayAttr::get(
        context(), llvm::map_to_vector(axes.list(), [&](Axis axis) -> int64_t {
          return loopOp ? op.axes.positionOf(axis) : axis;
        }));
  }

  const Expr *constantExpr(const std::optional<Constant> &value, NewType type) {
    Expr &expr = add(Expr::Kind::Constant, type);
    expr.constant = toAttribute(value, type.element);
    return &expr;
  }

  ConvertType convert;
  llvm::SmallVector<mlir::Type, 1> resultTypes;
  std::deque<Expr> exprs;
  const char *obstacle = nullptr;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_EXPRBUILDER_H
