// One value of a rule's result, before it is built.

#ifndef UPRAISE_MATCH_DETAIL_EXPR_H
#define UPRAISE_MATCH_DETAIL_EXPR_H

#include "upraise/Match/Replacement.h"
#include "upraise/Match/detail/Formula.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"

namespace upraise {

struct Expr {
  enum class Kind {
    Bound,
    Constant,
    Count,
    Index,
    Op,
    Result,
    List,
    Reduce,
    Along,
    Group,
    Kernel,
    Stored,
    Named,
    Splice,
    Recurrence,
    Carried,
    Together
  };

  Kind kind;
  /// The type of one element.
  mlir::Type type;
  /// Outside loops, the value whose shape this one has. Null for the root's.
  const Expr *like = nullptr;
  /// Whether the rule has asked for that shape, so that the op has no say.
  bool hasGivenType = false;

  /// The axes along which the value may vary.
  AxisSet varies = {};
  /// The axes of a count, an index, a reduction or an `along`. For an op with
  /// axes, all those that it has a dimension or a loop for.
  AxisSet axes = {};
  /// Whether a reduction or a whole-tensor op is part of it.
  bool needsTensors = false;
  /// Whether this op has axes, and so works on whole tensors.
  bool hasAxes = false;
  /// Whether it also takes a map for each operand.
  bool hasOperandMaps = false;
  /// Whether this op calls a function, which may have to be declared.
  bool isCall = false;
  /// Whether it runs on single elements, though its name does not say so.
  bool takesElements = false;
  /// What a name is that its alternative has gone without.
  bool isAbsent = false;

  Element element = {};
  mlir::TypedAttr constant = {};
  /// An op has a name or a hook.
  std::optional<mlir::OperationName> name = std::nullopt;
  Hook hook = nullptr;
  /// How many results an op has, or which result or carried value this is.
  unsigned results = 1;
  /// For an op with several results, the types of the roots that they replace.
  llvm::SmallVector<mlir::Type, 0> givenTypes = {};
  llvm::SmallVector<const Expr *, 3> operands = {};
  mlir::NamedAttrList attributes = {};
  mlir::NamedAttrList properties = {};
  /// The contents of a group that is built like an elementwise op.
  mlir::Region *region = nullptr;
  /// The name of the op that ends a group.
  llvm::StringRef terminator = {};
  /// An op like the root has a region like the root's, which yields this.
  const Expr *yielded = nullptr;
  /// The ops of any other group, in order, of which it replaces the last. Or
  /// the roots that are replaced together.
  llvm::SmallVector<mlir::Operation *, 2> members = {};
  /// How a named linalg op indexes each of its operands.
  mlir::ArrayAttr maps = {};
  /// Where each operand of a splice lies.
  Arrangement arrangement = Arrangement::Concat;
  llvm::SmallVector<llvm::SmallVector<detail::Window, 2>, 0> windows = {};

  bool is(Kind other) const { return kind == other; }
  /// A tensor that was matched as a whole, not element by element.
  bool isWholeTensor() const {
    return is(Kind::Bound) && element.isTensor() && !element.access.isKnown();
  }
  /// Whether this is an op that can run on single elements of its operands.
  bool isElementwise() const {
    return hook || region || takesElements ||
           (name && name->hasTrait<mlir::OpTrait::Elementwise>());
  }
  /// Whether this op gets an operand as the tensor that it is, in a body too.
  bool takesWhole(unsigned operand) const {
    return operands[operand]->isWholeTensor() && (!isElementwise() || region);
  }
};

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_EXPR_H
