// Float arithmetic on scalars and vectors, written with operators.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_MATH_H
#define UPRAISE_LIB_COMPILER_KERNELS_MATH_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace upraise::compiler {

/// The parts of log 2. The first is so short that its multiples are exact in
/// f64.
constexpr double ln2Head = 0x1.62e42feep-1, ln2Tail = 1.9082149292705877e-10;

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
  /// NaN stays.
  Real clamped(double low, double high) const;
  Real withSignOf(const Real &other) const;
  /// The highest power comes first.
  Real polynomial(llvm::ArrayRef<double> factors, double scale = 1) const;

  // These are for f32 and f64.

  /// 2 and e to its power, within 2 ulp.
  Real exp2() const;
  Real exp() const;
  /// The same as exp2, in fewer steps, for a number that is not above zero.
  Real exp2OfNegative() const;
  /// For a number whose exp is a normal one.
  Real expMinusOne() const;
  /// A positive normal number as a fraction from sqrt(1/2) to sqrt(2), and the
  /// exponent of the power of two that is left.
  std::pair<Real, Real> takenApart() const;

  template <typename OpTy>
  Real apply() const {
    return {*builder, OpTy::create(*builder, value)};
  }

private:
  /// 2 to the power of a whole number, if that is a normal number, and zero for
  /// the one below.
  Real powerOfTwo(int bias = 0) const;
  /// This times 2 to the power of a whole number of up to twice that size.
  Real scaled(const Real &exponent) const;
  /// The nearest whole n, and (exp(r) - 1) / r and r, for n log 2 + r.
  std::tuple<Real, Real, Real> reducedByLog2() const;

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
/// In lane i, that of `vectors[i]`. Their number divides that of the lanes.
/// This takes a third of the instructions of doing each alone.
mlir::Value acrossLanesOfEach(
    mlir::ImplicitLocOpBuilder &builder, llvm::ArrayRef<mlir::Value> vectors,
    llvm::function_ref<mlir::Value(mlir::Value, mlir::Value)> combine);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_MATH_H
