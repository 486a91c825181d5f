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
  /// The float that is `steps` further from zero.
  Real stepped(int64_t steps) const;
  /// For an f32: 2 and e to its power, within 2 ulp.
  Real exp2() const;
  Real exp() const;
  /// The same as exp2, in fewer steps, for an f32 that is not above zero.
  Real exp2OfNegative() const;

  template <typename OpTy>
  Real apply() const {
    return {*builder, OpTy::create(*builder, value)};
  }

private:
  /// 2 to the power of a whole number from -126 to 127, and zero for -127.
  Real powerOfTwo(int bias = 0) const;
  /// This times 2 to the power of a whole number from -252 to 254.
  Real scaled(const Real &exponent) const;
  Real clamped(double low, double high) const;
  Real polynomial(llvm::ArrayRef<double> factors, double scale = 1) const;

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
/// In lane i, that of `vectors[i]`. There are as many as lanes. This takes a
/// third of the instructions of doing each alone.
mlir::Value acrossLanesOfEach(
    mlir::ImplicitLocOpBuilder &builder, llvm::ArrayRef<mlir::Value> vectors,
    llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> combine);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_MATH_H
