// Writes linalg ops whose sizes may be dynamic. Arithmetic on static ones folds
// as it is written.

#ifndef UPRAISE_LIB_UPSTREAM_SUPPORT_BUILDER_H
#define UPRAISE_LIB_UPSTREAM_SUPPORT_BUILDER_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::tosa {

/// A size or a subscript. It is not negative where it is divided.
class Number {
public:
  Number(mlir::ImplicitLocOpBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}
  operator mlir::Value() const { return value; }
  std::optional<int64_t> constant() const {
    return mlir::getConstantIntValue(value);
  }

  Number like(int64_t other) const {
    return {*builder, mlir::arith::ConstantOp::create(
                          *builder, builder->getIndexAttr(other))};
  }
  template <typename OpTy>
  Number apply(const Number &other) const {
    return {*builder, builder->createOrFold<OpTy>(value, other.value)};
  }
  template <typename OpTy>
  Number apply(int64_t other) const {
    return apply<OpTy>(like(other));
  }
  template <typename T>
  Number operator+(const T &other) const {
    return apply<mlir::arith::AddIOp>(other);
  }
  template <typename T>
  Number operator-(const T &other) const {
    return apply<mlir::arith::SubIOp>(other);
  }
  template <typename T>
  Number operator*(const T &other) const {
    return apply<mlir::arith::MulIOp>(other);
  }
  Number operator/(int64_t other) const {
    return apply<mlir::arith::DivUIOp>(other);
  }
  Number operator%(int64_t other) const {
    return apply<mlir::arith::RemUIOp>(other);
  }

private:
  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
};
using Numbers = llvm::SmallVector<Number>;

class Builder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Number number(int64_t value);
  Numbers sizesOf(mlir::Value tensor);
  mlir::Value zero(mlir::Type type);
  /// Whether 0 <= index < size.
  mlir::Value isBelow(const Number &index, const Number &size);
  mlir::Value both(mlir::Value a, mlir::Value b);
  /// `value` if `condition` holds, and otherwise zero.
  mlir::Value orZero(mlir::Value condition, mlir::Value value);
  mlir::Value read(mlir::Value tensor, llvm::ArrayRef<Number> at);

  mlir::Value empty(llvm::ArrayRef<Number> sizes, mlir::Type element);
  mlir::Value filled(llvm::ArrayRef<Number> sizes, mlir::Value scalar);
  mlir::Value zeros(llvm::ArrayRef<Number> sizes, mlir::Type element);
  mlir::Value transpose(mlir::Value tensor, llvm::ArrayRef<int64_t> order);
  mlir::Value collapse(mlir::Value tensor,
                       llvm::ArrayRef<mlir::ReassociationIndices> groups);

  /// Gets the subscripts, and the element of `source` if there is one.
  using Element = llvm::function_ref<mlir::Value(const Numbers &, mlir::Value)>;
  mlir::Value generate(llvm::ArrayRef<Number> sizes, mlir::Type element,
                       mlir::Value source, Element compute);
  /// Adds up `term` over the further subscripts below `window`.
  mlir::Value sumOver(llvm::ArrayRef<Number> sizes,
                      llvm::ArrayRef<Number> window, mlir::Type element,
                      llvm::function_ref<mlir::Value(const Numbers &)> term);
  mlir::Value add(mlir::Value a, mlir::Value b);
  mlir::Value multiply(mlir::Value a, mlir::Value b);
  /// `tensor` with the type that `op` declares, which may say more or less.
  mlir::Value asResultOf(mlir::Operation *op, mlir::Value tensor);

  /// It reduces the loops that the last of `maps` leaves out.
  mlir::Value
  generic(mlir::ValueRange inputs, mlir::Value init,
          llvm::ArrayRef<mlir::AffineMap> maps,
          llvm::function_ref<mlir::Value(const Numbers &, mlir::ValueRange)>);
};

/// The op that a hook is to replace.
template <typename OpTy>
OpTy opAt(mlir::OpBuilder &builder) {
  return llvm::cast<OpTy>(*builder.getInsertionPoint());
}

llvm::SmallVector<mlir::OpFoldResult> mixed(llvm::ArrayRef<Number> numbers);

} // namespace upraise::tosa

#endif // UPRAISE_LIB_UPSTREAM_SUPPORT_BUILDER_H
