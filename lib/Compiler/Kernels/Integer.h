// Integer arithmetic on scalars and vectors, written with operators.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_INTEGER_H
#define UPRAISE_LIB_COMPILER_KERNELS_INTEGER_H

#include "Kernels/Emitter.h"
#include "Kernels/Math.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace upraise::compiler {

/// It is signed, and wraps around. The right operand may be a constant, a size,
/// or a scalar that stands for all lanes. A comparison gives an i1.
class Integer {
  using Predicate = mlir::arith::CmpIPredicate;

public:
  Integer(Emitter &emit, mlir::Value value) : emit(&emit), value(value) {}
  operator mlir::Value() const { return value; }

  /// `other`, in the type of this.
  Integer like(mlir::Value other) const {
    auto vector = llvm::dyn_cast<mlir::VectorType>(value.getType());
    other = Integer(*emit, other).as(element());
    return {*emit, emit->spread(other, vector ? vector.getNumElements() : 1)};
  }
  Integer like(const Poly &other) const { return like(emit->index(other)); }
  Integer like(int64_t other) const { return like(Poly(other)); }
  /// With the same lanes, and other elements. An i1 counts as 0 or 1.
  Integer as(mlir::Type to) const {
    if (element() == to)
      return *this;
    if (element().isIndex() || to.isIndex())
      return element().isInteger(1) ? cast<mlir::arith::IndexCastUIOp>(to)
                                    : cast<mlir::arith::IndexCastOp>(to);
    if (element().getIntOrFloatBitWidth() > to.getIntOrFloatBitWidth())
      return cast<mlir::arith::TruncIOp>(to);
    return element().isInteger(1) ? cast<mlir::arith::ExtUIOp>(to)
                                  : cast<mlir::arith::ExtSIOp>(to);
  }
  /// For a scalar from zero to `most`.
  Poly upTo(const Poly &most) const {
    return emit->bind(as(emit->builder.getIndexType()), most + 1);
  }

#define UPRAISE_BINARY(name, Op, ...)                                          \
  template <typename T>                                                        \
  Integer name(const T &other) const {                                         \
    return {*emit, mlir::arith::Op::create(__VA_ARGS__, value, like(other))};  \
  }
  UPRAISE_BINARY(operator+, AddIOp, emit->builder)
  UPRAISE_BINARY(operator-, SubIOp, emit->builder)
  UPRAISE_BINARY(operator*, MulIOp, emit->builder)
  /// Both count as unsigned.
  UPRAISE_BINARY(operator/, DivUIOp, emit->builder)
  UPRAISE_BINARY(operator&, AndIOp, emit->builder)
  UPRAISE_BINARY(operator|, OrIOp, emit->builder)
  UPRAISE_BINARY(operator^, XOrIOp, emit->builder)
  UPRAISE_BINARY(operator<<, ShLIOp, emit->builder)
  /// It shifts zeros in.
  UPRAISE_BINARY(operator>>, ShRUIOp, emit->builder)
  UPRAISE_BINARY(min, MinSIOp, emit->builder)
  UPRAISE_BINARY(max, MaxSIOp, emit->builder)
  UPRAISE_BINARY(operator<, CmpIOp, emit->builder, Predicate::slt)
  UPRAISE_BINARY(operator<=, CmpIOp, emit->builder, Predicate::sle)
  UPRAISE_BINARY(operator>, CmpIOp, emit->builder, Predicate::sgt)
  UPRAISE_BINARY(operator>=, CmpIOp, emit->builder, Predicate::sge)
  UPRAISE_BINARY(operator==, CmpIOp, emit->builder, Predicate::eq)
#undef UPRAISE_BINARY

  /// For an i1: `a` where it is true, and `b` elsewhere.
  Integer select(mlir::Value a, mlir::Value b) const {
    return {*emit, mlir::arith::SelectOp::create(emit->builder, value, a, b)};
  }
  /// Combines the lanes of a vector.
  Integer reduce(mlir::vector::CombiningKind kind) const {
    return {*emit,
            mlir::vector::ReductionOp::create(emit->builder, kind, value)};
  }
  template <typename OpTy>
  Integer apply() const {
    return {*emit, OpTy::create(emit->builder, value)};
  }
  template <typename OpTy>
  Integer cast(mlir::Type to) const {
    return {*emit, OpTy::create(emit->builder, shapedLike(value, to), value)};
  }

private:
  mlir::Type element() const { return mlir::getElementTypeOrSelf(value); }

  Emitter *emit;
  mlir::Value value;
};

/// `number` as an f64.
inline Real asReal(Emitter &emit, const Poly &number) {
  return {emit.builder,
          Integer(emit, emit.index(number))
              .as(emit.builder.getI64Type())
              .cast<mlir::arith::SIToFPOp>(emit.builder.getF64Type())};
}

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_INTEGER_H
