// Float arithmetic on scalars and vectors, written with operators.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_MATH_H
#define UPRAISE_LIB_COMPILER_KERNELS_MATH_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace upraise::compiler {

/// A scalar or a constant beside a vector stands for all its lanes. A product
/// and the sum after it may become one FMA.
class Real {
public:
  Real(mlir::ImplicitLocOpBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}
  operator mlir::Value() const { return value; }

  /// `other`, in the type of this.
  Real like(double other) const;
  Real like(mlir::Value other) const;
  /// With the same lanes, and other elements.
  Real as(mlir::Type element) const;

  template <typename T>
  Real operator+(const T &other) const {
    return apply<mlir::arith::AddFOp>(like(other));
  }
  template <typename T>
  Real operator-(const T &other) const {
    return apply<mlir::arith::SubFOp>(like(other));
  }
  template <typename T>
  Real operator*(const T &other) const {
    return apply<mlir::arith::MulFOp>(like(other));
  }
  template <typename T>
  Real operator/(const T &other) const {
    return apply<mlir::arith::DivFOp>(like(other));
  }

  /// `a` where this compares so with `other`, and `b` elsewhere.
  Real select(mlir::arith::CmpFPredicate predicate, const Real &other,
              const Real &a, const Real &b) const;
  /// This, if either is NaN. It is one instruction.
  Real atLeast(const Real &other) const {
    return select(mlir::arith::CmpFPredicate::OLT, other, other, *this);
  }
  /// For an f32 that is at most 128: 2 to its power, within 2 ulp. Results
  /// below the normal numbers are zero.
  Real exp2() const;

  template <typename OpTy>
  Real apply() const {
    return {*builder, OpTy::create(*builder, value)};
  }

private:
  template <typename OpTy>
  Real apply(const Real &other) const {
    return {*builder, OpTy::create(*builder, value, other.value,
                                   mlir::arith::FastMathFlags::contract)};
  }

  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
};

/// Combines the lanes of `vector`, whose number is a power of two.
mlir::Value
acrossLanes(mlir::ImplicitLocOpBuilder &builder, mlir::Value vector,
            llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> combine);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_MATH_H
