// How the IR records the sizes that its types leave open.

#ifndef UPRAISE_LIB_COMPILER_SIZES_SIZES_H
#define UPRAISE_LIB_COMPILER_SIZES_SIZES_H

#include "Sizes/Poly.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace upraise::compiler {

/// On an op, the sizes of each result; on a function's argument, its sizes.
constexpr llvm::StringLiteral shapeAttrName = "up.shape";

/// An index that is a polynomial in the program's symbols. It has no operands,
/// so any group or function can have a copy.
class SizeOp
    : public mlir::Op<SizeOp, mlir::OpTrait::ZeroOperands,
                      mlir::OpTrait::OneResult, mlir::OpTrait::ZeroRegions,
                      mlir::ConditionallySpeculatable::Trait,
                      mlir::OpTrait::AlwaysSpeculatableImplTrait,
                      mlir::MemoryEffectOpInterface::Trait> {
public:
  using Op::Op;
  static llvm::StringRef getOperationName() { return "symbolic.size"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  void
  getEffects(llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &) {}

  Poly size();
};

/// Fails unless its two operands, the expected and the actual size, are equal.
/// Unlike a comparison, it keeps them when they become constants.
class ExpectOp : public mlir::Op<ExpectOp, mlir::OpTrait::ZeroResults,
                                 mlir::OpTrait::ZeroRegions> {
public:
  using Op::Op;
  static llvm::StringRef getOperationName() { return "symbolic.expect"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
};

void loadSymbolicDialect(mlir::MLIRContext *context);

/// A constant, or a SizeOp.
mlir::Value buildSize(mlir::OpBuilder &builder, mlir::Location loc,
                      const Poly &size);
/// The reverse.
std::optional<Poly> asSize(mlir::OpFoldResult index);
/// Empty unless each is a size.
std::optional<Sizes> asSizes(llvm::ArrayRef<mlir::OpFoldResult> indices);

/// Whether `value` is a tensor whose sizes are static or recorded.
bool hasSizes(mlir::Value value);
Sizes sizesOf(mlir::Value tensor);
/// For the result of an op, or an argument of a function.
void setSizes(mlir::Value tensor, llvm::ArrayRef<Poly> sizes);

Sizes sizesOfResult(mlir::FunctionOpInterface function, unsigned number);
void setSizesOfResult(mlir::FunctionOpInterface function, unsigned number,
                      llvm::ArrayRef<Poly> sizes);

mlir::RankedTensorType tensorType(llvm::ArrayRef<Poly> sizes,
                                  mlir::Type element);
mlir::Value buildEmpty(mlir::OpBuilder &builder, mlir::Location loc,
                       llvm::ArrayRef<Poly> sizes, mlir::Type element);

/// The extents of the loops that `maps` lead from to `operands`.
Sizes loopSizes(mlir::ValueRange operands,
                llvm::ArrayRef<mlir::AffineMap> maps);
Sizes loopSizes(mlir::linalg::LinalgOp op);

} // namespace upraise::compiler

MLIR_DECLARE_EXPLICIT_TYPE_ID(upraise::compiler::SizeOp)
MLIR_DECLARE_EXPLICIT_TYPE_ID(upraise::compiler::ExpectOp)

#endif // UPRAISE_LIB_COMPILER_SIZES_SIZES_H
