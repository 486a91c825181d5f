// A rule's result as an expression on single elements. Describing it changes no
// IR, so a rewrite can still be declined afterwards.

#ifndef UPRAISE_MATCH_REPLACEMENT_H
#define UPRAISE_MATCH_REPLACEMENT_H

#include "upraise/Match/ElementView.h"

#include <deque>

namespace upraise {

struct Expr {
  enum class Kind { Bound, Constant, Count, Op, Reduce, Along, Group, Kernel };

  Kind kind;
  /// The type of one element.
  mlir::Type type;
  /// The axes along which the value may vary.
  AxisSet varies = {};
  /// The axes of a count, a reduction or an `along`.
  AxisSet axes = {};
  /// Whether a reduction or a whole-tensor op is part of it.
  bool needsTensors = false;
  /// Whether this op has axes, and so works on whole tensors.
  bool hasAxes = false;

  Element element = {};
  mlir::TypedAttr constant = {};
  std::optional<mlir::OperationName> name = std::nullopt;
  llvm::SmallVector<const Expr *, 3> operands = {};
  mlir::NamedAttrList attributes = {};

  bool is(Kind other) const { return kind == other; }
  /// A tensor that was matched as a whole, not element by element.
  bool isWholeTensor() const {
    return is(Kind::Bound) && element.isTensor() && !element.access.isKnown();
  }
};

class Replacement {
public:
  /// An attribute of a new op.
  struct NewAttribute {
    llvm::StringRef name;
    mlir::Attribute value;
    std::optional<AxisSet> axes = std::nullopt;
  };

  /// `view` must have been started at `root`, or at nothing.
  Replacement(const ElementView &view, mlir::Operation *root)
      : view(view), root(root) {}

  static void getDependentDialects(mlir::DialectRegistry &registry) {
    registry.insert<mlir::arith::ArithDialect, mlir::linalg::LinalgDialect,
                    mlir::tensor::TensorDialect>();
  }

  mlir::MLIRContext *context() const { return root->getContext(); }
  mlir::Type rootType() const {
    return getElementTypeOrSelf(root->getResult(0));
  }
  mlir::Type boolType() const { return mlir::IntegerType::get(context(), 1); }
  mlir::Type twiceAsWide(mlir::Type type) {
    possible &= type.isInteger();
    return type.isInteger() ? mlir::IntegerType::get(
                                  context(), 2 * type.getIntOrFloatBitWidth())
                            : type;
  }
  mlir::Type atLeastF32(mlir::Type type) const {
    bool isNarrow = type.isFloat() && type.getIntOrFloatBitWidth() < 32;
    return isNarrow ? mlir::Float32Type::get(context()) : type;
  }

  NewAttribute attribute(llvm::StringRef name, mlir::Attribute value) const {
    return {name, value};
  }
  NewAttribute attribute(llvm::StringRef name, const char *value) const {
    return {name, mlir::StringAttr::get(context(), value)};
  }
  NewAttribute attribute(llvm::StringRef name, AxisSet axes) const {
    auto list = llvm::to_vector_of<int64_t>(axes.list());
    return {name, mlir::DenseI64ArrayAttr::get(context(), list), axes};
  }

  const Expr *bound(Element element) {
    ElementView::Term term = view.resolve(element);
    std::optional<Constant> known = view.loopOp() && element.access.isKnown()
                                        ? constantOf(view, term)
                                        : std::nullopt;
    if (known)
      return constant(known, element.type());
    // A broadcast scalar is used as the scalar that it is.
    if (element.access.isKnown() && !term.definition.access.isKnown())
      element = term.definition;
    Expr &expr = add(Expr::Kind::Bound, element.type());
    expr.element = element;
    expr.varies = view.axesOf(term);
    return &expr;
  }

  const Expr *literal(Literal literal, mlir::Type type) {
    return constant(literal.as(type), type);
  }

  const Expr *limit(Limit limit, const Expr *of, mlir::Type type) {
    return constant(limitAs(limit, of->type, type), type);
  }

  const Expr *count(AxisSet axes, mlir::Type type) {
    possible &= view.loopOp() != nullptr;
    if (std::optional<int64_t> known =
            possible ? view.staticCount(axes) : std::nullopt)
      return literal(Literal::integer(*known), type);
    Expr &expr = add(Expr::Kind::Count, type);
    expr.axes = axes;
    return &expr;
  }

  template <typename OpTy>
  const Expr *op(mlir::Type type, llvm::ArrayRef<const Expr *> operands,
                 llvm::ArrayRef<NewAttribute> attributes = {}) {
    // A definition can then widen to f32, and back, for every type.
    if (std::is_base_of_v<mlir::CastOpInterface::Trait<OpTy>, OpTy> &&
        operands.size() == 1 && operands[0]->type == type)
      return operands[0];
    Expr &expr = add(Expr::Kind::Op, type, operands);
    expr.name.emplace(OpTy::getOperationName(), context());
    for (const NewAttribute &attribute : attributes) {
      expr.attributes.append(attribute.name, attribute.value);
      expr.hasAxes |= attribute.axes.has_value();
    }
    if (expr.hasAxes && view.loopOp()) {
      expr.needsTensors = true;
      expr.varies = AxisSet::firstN(view.numAxes());
    }
    return &expr;
  }

  template <typename OpTy>
  const Expr *reduce(const Expr *value, AxisSet axes, const Expr *init) {
    possible &= view.loopOp() != nullptr;
    Expr &expr = add(Expr::Kind::Reduce, value->type, {value, init});
    expr.name.emplace(OpTy::getOperationName(), context());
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
      if (!hasRank(tensor, axes.list().size()))
        return impossible(value);
      value = bound(
          {tensor, Access::of(axes.list()).into(detail::shapeOf(tensor))});
    }
    possible &= (value->varies - axes).empty();
    Expr &expr = add(Expr::Kind::Along, value->type, {value});
    expr.axes = axes;
    return &expr;
  }

  const Expr *group(const char *kind, llvm::ArrayRef<const Expr *> members) {
    for (const Expr *member : members)
      possible &= member->is(Expr::Kind::Bound) &&
                  !member->element.access.isKnown() &&
                  llvm::isa<mlir::OpResult>(member->element.value);
    possible &= members.back()->element.value == root->getResult(0);
    Expr &expr = add(Expr::Kind::Group, rootType(), members);
    expr.attributes.append("kind", mlir::StringAttr::get(context(), kind));
    return &expr;
  }

  const Expr *kernel(const char *name, llvm::ArrayRef<int64_t> parameters) {
    Expr &expr = add(Expr::Kind::Kernel, rootType());
    expr.attributes.append("kernel", mlir::StringAttr::get(context(), name));
    expr.attributes.append("parameters",
                           mlir::DenseI64ArrayAttr::get(context(), parameters));
    return &expr;
  }

  /// False if some part makes no sense for the matched types.
  bool isPossible() const { return possible; }
  /// Each part, after its operands.
  const std::deque<Expr> &parts() const { return exprs; }

private:
  static bool hasRank(mlir::Value tensor, size_t rank) {
    return detail::isPlainTensor(tensor.getType()) &&
           detail::shapeOf(tensor).size() == rank;
  }

  const Expr *impossible(const Expr *standIn) {
    possible = false;
    return standIn;
  }

  Expr &add(Expr::Kind kind, mlir::Type type,
            llvm::ArrayRef<const Expr *> operands = {}) {
    Expr &expr = exprs.emplace_back(Expr{kind, type});
    expr.operands.assign(operands);
    for (const Expr *operand : operands) {
      expr.varies = expr.varies | operand->varies;
      expr.needsTensors |= operand->needsTensors;
    }
    return expr;
  }

  const Expr *constant(const std::optional<Constant> &value, mlir::Type type) {
    Expr &expr = add(Expr::Kind::Constant, type);
    if (!value)
      return impossible(&expr);
    expr.constant = detail::toAttribute(*value, type);
    return &expr;
  }

  const ElementView &view;
  mlir::Operation *root;
  std::deque<Expr> exprs;
  bool possible = true;
};

} // namespace upraise

#endif // UPRAISE_MATCH_REPLACEMENT_H
