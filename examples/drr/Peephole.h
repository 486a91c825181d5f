// The C++ that the patterns call.

#ifndef PEEPHOLE_H
#define PEEPHOLE_H

#include "mlir/Dialect/Arith/IR/Arith.h"

inline mlir::IntegerAttr sum(mlir::Attribute left, mlir::Attribute right) {
  auto a = llvm::cast<mlir::IntegerAttr>(left);
  auto b = llvm::cast<mlir::IntegerAttr>(right);
  return mlir::IntegerAttr::get(a.getType(), a.getValue() + b.getValue());
}

#endif // PEEPHOLE_H
