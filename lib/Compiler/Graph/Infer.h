// Works out the sizes of tensors, and the integers that follow from them.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_INFER_H
#define UPRAISE_LIB_COMPILER_GRAPH_INFER_H

#include "IR/Sizes.h"
#include "Sizes/Symbols.h"

namespace upraise::compiler {

class SizeInference {
public:
  explicit SizeInference(Symbols &symbols) : symbols(symbols) {}

  /// Records the sizes of the results of `op`, or learns their value. The ops
  /// that it uses come first.
  void visit(mlir::Operation *op);

  /// The value of an index or i64, or of an i1 as 0 or 1.
  std::optional<Poly> numberOf(mlir::OpFoldResult value) const;

private:
  std::optional<Sizes> numbersOf(llvm::ArrayRef<mlir::OpFoldResult> all) const;
  std::optional<Poly> evaluate(mlir::Operation *op);
  std::optional<Poly> arithmetic(mlir::Operation *op, const Poly &a,
                                 const Poly &b);
  std::optional<Poly> compare(mlir::arith::CmpIOp op, const Poly &a,
                              const Poly &b);
  std::optional<Poly> testOf(mlir::Value bit) const;
  void combineTests(mlir::Operation *op);
  std::optional<Formula> formulaOf(mlir::Operation *op) const;
  std::optional<Sizes> infer(mlir::OpResult result);

  Symbols &symbols;
  llvm::DenseMap<mlir::Value, Poly> numbers;
  /// For an i1 that depends on the call, what is not negative if it is true.
  llvm::DenseMap<mlir::Value, Poly> tests;
  /// For an f64 that follows from the sizes.
  llvm::DenseMap<mlir::Value, Formula> formulas;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_INFER_H
