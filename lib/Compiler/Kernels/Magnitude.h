// The sizes of floats, as integers that are cheap to compare.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_MAGNITUDE_H
#define UPRAISE_LIB_COMPILER_KERNELS_MAGNITUDE_H

#include "Kernels/Math.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace upraise::compiler {

/// The bits of an absolute value, in each lane. NaN is above infinity.
class Magnitude {
public:
  Magnitude(mlir::ImplicitLocOpBuilder &builder, mlir::Value bits)
      : builder(&builder), bits(bits) {}
  operator mlir::Value() const { return bits; }

  static Magnitude zero(mlir::ImplicitLocOpBuilder &builder,
                        unsigned width = 32) {
    return {builder, mlir::arith::ConstantIntOp::create(builder, 0, width)};
  }
  static Magnitude of(mlir::ImplicitLocOpBuilder &builder, mlir::Value number) {
    mlir::Type type = builder.getIntegerType(
        mlir::getElementTypeOrSelf(number).getIntOrFloatBitWidth());
    if (auto vector = mlir::dyn_cast<mlir::VectorType>(number.getType()))
      type = vector.clone(type);
    return {builder,
            mlir::arith::BitcastOp::create(
                builder, type, mlir::math::AbsFOp::create(builder, number))};
  }

  Magnitude max(mlir::Value other) const {
    return {*builder, mlir::arith::MaxSIOp::create(*builder, bits, other)};
  }
  Magnitude min(mlir::Value other) const {
    return {*builder, mlir::arith::MinSIOp::create(*builder, bits, other)};
  }
  /// The largest.
  Magnitude ofAllLanes() const {
    if (!mlir::isa<mlir::VectorType>(bits.getType()))
      return *this;
    return {*builder, mlir::vector::ReductionOp::create(
                          *builder, mlir::vector::CombiningKind::MAXSI, bits)};
  }
  /// In lane i, the largest of `each[i]`. There is one, or as many as lanes, a
  /// power of two.
  static Magnitude ofAllLanes(llvm::ArrayRef<Magnitude> each) {
    if (each.size() == 1)
      return each[0].ofAllLanes();
    mlir::ImplicitLocOpBuilder &builder = *each[0].builder;
    return {builder,
            acrossLanesOfEach(builder, llvm::to_vector_of<mlir::Value>(each),
                              [&](mlir::Value a, mlir::Value b) -> mlir::Value {
                                return Magnitude(builder, a).max(b);
                              })};
  }
  /// For one lane.
  Real real() const {
    mlir::Type type = bits.getType().isInteger(64) ? builder->getF64Type()
                                                   : builder->getF32Type();
    return {*builder, mlir::arith::BitcastOp::create(*builder, type, bits)};
  }

private:
  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value bits;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_MAGNITUDE_H
