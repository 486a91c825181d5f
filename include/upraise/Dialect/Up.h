// The `up` dialect: named ops for idioms that front ends spell out.

#ifndef UPRAISE_DIALECT_UP_H
#define UPRAISE_DIALECT_UP_H

#include "upraise/Match/Traits.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "upraise/Dialect/UpDialect.h.inc"
#include "upraise/Dialect/UpEnums.h.inc"

namespace upraise::up {
namespace detail {
mlir::LogicalResult verifyComputesWide(mlir::Operation *op);
mlir::LogicalResult verifyOrder(mlir::Operation *op, Order order);
} // namespace detail

template <typename Op>
struct ComputesWide : mlir::OpTrait::TraitBase<Op, ComputesWide> {
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) {
    return detail::verifyComputesWide(op);
  }
};
} // namespace upraise::up

// What mlir-tblgen writes is not clean under -Wextra.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define GET_OP_CLASSES
#include "upraise/Dialect/UpOps.h.inc"
#pragma GCC diagnostic pop

#endif // UPRAISE_DIALECT_UP_H
