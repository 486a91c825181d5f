// What a rule describes its result with. That changes no IR, so the rewrite can
// still be declined afterwards.

#ifndef UPRAISE_MATCH_REPLACEMENT_H
#define UPRAISE_MATCH_REPLACEMENT_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/OperandGroup.h"

namespace upraise {

/// One value of a result.
struct Expr;

/// Builds a value that the rule language cannot describe.
using Hook = mlir::Value (*)(mlir::OpBuilder &, mlir::Location,
                             mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

enum class Calculation { Sum, Difference, Product, Permuted, Inverse, Joined };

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
    bool isProperty = false;
  };

  /// The op that holds a group, and the op that ends it.
  struct GroupOps {
    const char *holder, *terminator;
  };

  virtual ~Replacement() = default;

  virtual mlir::MLIRContext *context() const = 0;
  virtual NewType likeRoot() const = 0;
  virtual NewType like(const Expr *expr) const = 0;
  virtual NewType typeOf(const Expr *expr) const = 0;
  virtual NewType boolType() const = 0;
  virtual NewType twiceAsWide(const Expr *expr) = 0;
  virtual NewType atLeastF32(const Expr *expr) const = 0;
  /// Elements of `format`, such as "i32", in the shape of `shape`.
  virtual NewType typeNamed(llvm::StringRef format, NewType shape) const = 0;

  static NewAttribute property(NewAttribute attribute) {
    attribute.isProperty = true;
    return attribute;
  }
  mlir::Attribute symbol(llvm::StringRef name) const {
    return mlir::FlatSymbolRefAttr::get(context(), name);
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
  virtual mlir::Attribute numbers(llvm::StringRef format,
                                  llvm::ArrayRef<Literal> literals) = 0;
  virtual mlir::Attribute numbers(llvm::StringRef format, const Expr *expr) = 0;
  virtual mlir::Attribute calculate(Calculation what, mlir::Attribute a,
                                    mlir::Attribute b) = 0;
  /// The integers that `calculate` has given.
  virtual mlir::Attribute calculated(llvm::StringRef format,
                                     mlir::Attribute value) = 0;

  virtual const Expr *bound(Element element) = 0;
  virtual const Expr *range(const OperandGroup &group) = 0;
  virtual const Expr *literal(Literal literal, NewType type) = 0;
  virtual const Expr *constant(mlir::Attribute attribute, NewType type) = 0;
  virtual const Expr *limit(Limit limit, const Expr *of, NewType type) = 0;

  /// A variadic group of operands.
  virtual const Expr *list(llvm::ArrayRef<const Expr *> elements) = 0;
  /// A value for each result of the root, and then one for each of `others`,
  /// which are further roots.
  virtual const Expr *results(llvm::ArrayRef<const Expr *> values,
                              llvm::ArrayRef<const Expr *> others = {}) = 0;
  /// A commutative op passes over what is absent. Any other is absent itself.
  virtual const Expr *op(llvm::StringRef name, unsigned numResults,
                         NewType type, llvm::ArrayRef<const Expr *> operands,
                         llvm::ArrayRef<NewAttribute> attributes = {},
                         const Expr *yielded = nullptr) = 0;
  /// The op `name`, which calls `callee`. Among loops, it does for each
  /// element.
  virtual const Expr *call(llvm::StringRef name, llvm::StringRef callee,
                           NewType type,
                           llvm::ArrayRef<const Expr *> operands) = 0;
  virtual const Expr *hook(Hook function, NewType type,
                           llvm::ArrayRef<const Expr *> operands,
                           llvm::ArrayRef<NewAttribute> attributes = {}) = 0;
  virtual const Expr *result(const Expr *of, unsigned number) = 0;

  virtual const Expr *count(AxisSet axes, NewType type) = 0;
  /// The index along `axes`, which are at most one.
  virtual const Expr *index(AxisSet axes) = 0;
  virtual const Expr *reduce(llvm::StringRef combiner, const Expr *value,
                             AxisSet axes, const Expr *init) = 0;
  /// What a recurrence along `axes` has so far for the root's result `number`.
  virtual const Expr *carried(unsigned number, AxisSet axes) = 0;
  /// `values` are the start of each carried value, and then the next of each.
  virtual const Expr *recurrence(AxisSet axes,
                                 llvm::ArrayRef<const Expr *> values) = 0;
  /// One of `pieces`, by the position along `axes`. They lie as those of the
  /// splice `model` do, or without one, are of equal size.
  virtual const Expr *splice(Arrangement arrangement, AxisSet axes,
                             llvm::ArrayRef<const Expr *> pieces,
                             Element model = {}) = 0;
  /// `value` at the position in that half of `axes` which stands for this one.
  virtual const Expr *half(Arrangement arrangement, unsigned number,
                           const Expr *value, AxisSet axes) = 0;
  /// As an operand, `value` with one dimension for each of `axes`. Of a whole
  /// tensor with those dimensions, its element.
  virtual const Expr *along(AxisSet axes, const Expr *value) = 0;

  /// The root as the named linalg op `name`. Its output is the last operand.
  virtual const Expr *named(llvm::StringRef name, mlir::Attribute maps,
                            llvm::ArrayRef<const Expr *> operands,
                            llvm::ArrayRef<NewAttribute> attributes = {}) = 0;
  /// A group of the ops that define `members`.
  virtual const Expr *group(GroupOps ops, const char *kind,
                            llvm::ArrayRef<const Expr *> members) = 0;
  /// A group of all that lies between the root and `leaves`.
  virtual const Expr *wrap(GroupOps ops, const char *kind,
                           llvm::ArrayRef<const Expr *> leaves) = 0;
  virtual const Expr *kernel(const char *name,
                             llvm::ArrayRef<int64_t> parameters) = 0;
  /// The root, run on the stored entries of sparse tensors only.
  virtual const Expr *stored() = 0;
};

} // namespace upraise

#endif // UPRAISE_MATCH_REPLACEMENT_H
