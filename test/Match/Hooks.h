// The C++ that Test.td names.

#ifndef UPRAISE_TEST_MATCH_HOOKS_H
#define UPRAISE_TEST_MATCH_HOOKS_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace upraise::test {

template <typename View, typename Term>
bool hasOneUse(View &, const Term &term) {
  return term.element().value.hasOneUse();
}

inline mlir::Value buildCube(mlir::OpBuilder &builder, mlir::Location loc,
                             mlir::ValueRange x,
                             llvm::ArrayRef<mlir::Attribute>) {
  mlir::Value square = mlir::arith::MulFOp::create(builder, loc, x[0], x[0]);
  return mlir::arith::MulFOp::create(builder, loc, square, x[0]);
}

} // namespace upraise::test

#endif // UPRAISE_TEST_MATCH_HOOKS_H
