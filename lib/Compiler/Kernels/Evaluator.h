// Computes elements of the tensors in a group, a vector at a time.
//
// This is where fusion happens: asking for an element of a result writes the
// scalar code of each op on the way to the group's inputs, and stores nothing.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H
#define UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H

#include "Graph/Contraction.h"
#include "Kernels/Emitter.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::compiler {

class Evaluator {
public:
  /// `inputs` holds the arguments of the group's block. A reduction with one
  /// result lane runs `reductionLanes` of its own iterations at a time.
  Evaluator(Emitter &emit, llvm::ArrayRef<StoredTensor> inputs,
            int64_t reductionLanes)
      : emit(emit), inputs(inputs), reductionLanes(reductionLanes) {}

  mlir::Value element(mlir::Value tensor, llvm::ArrayRef<Index> at,
                      int64_t lanes);

  /// The elements of `result` at the end of `path`, given that those of `start`
  /// are `value`.
  mlir::Value elementAfter(mlir::Value start, mlir::Value value,
                           const Path &path, mlir::Value result, int64_t lanes);

private:
  /// Some iterations of a reduction loop.
  struct Span {
    unsigned loop;
    mlir::AffineExpr first;
    int64_t count;
  };

  /// What lets a reduction run in another order.
  struct Reordering {
    mlir::Operation *combiner;
    mlir::TypedAttr neutral;
  };

  struct Known {
    mlir::Value tensor;
    Indices at;
    int64_t lanes;
    mlir::Value value;
  };

  /// Null if the lanes have to go one by one.
  mlir::Value compute(mlir::Value tensor, llvm::ArrayRef<Index> at,
                      int64_t lanes);
  mlir::Value padded(mlir::tensor::PadOp pad, llvm::ArrayRef<Index> at,
                     int64_t lanes);
  mlir::Value structured(mlir::linalg::GenericOp op, llvm::ArrayRef<Index> at,
                         int64_t lanes);
  mlir::Value reduce(mlir::linalg::GenericOp op, Indices loops,
                     llvm::ArrayRef<Span> open, mlir::Value total,
                     int64_t lanes);
  mlir::Value reduceInParts(mlir::linalg::GenericOp op, const Indices &loops,
                            llvm::ArrayRef<Span> open, const Reordering &how,
                            mlir::Value total, int64_t lanes);
  mlir::Value reduceAcrossLanes(mlir::linalg::GenericOp op, Indices loops,
                                Span span, const Reordering &how,
                                mlir::Value total);
  std::optional<Reordering> reorderingOf(mlir::linalg::GenericOp op);
  mlir::Value iteration(mlir::linalg::GenericOp op, llvm::ArrayRef<Index> loops,
                        mlir::Value total, int64_t lanes);
  mlir::Value operandElement(mlir::Value operand, mlir::AffineMap map,
                             llvm::ArrayRef<Index> loops, int64_t lanes);
  mlir::Value indexLanes(Index index, int64_t lanes);
  mlir::Value onLanes(mlir::Operation &op, Emitter::Values operands,
                      int64_t lanes);
  mlir::Value constant(mlir::Value value);

  Emitter &emit;
  llvm::ArrayRef<StoredTensor> inputs;
  int64_t reductionLanes;
  llvm::SmallVector<Known, 0> known;
  /// During elementAfter, the one element of each tensor that is asked for.
  llvm::SmallDenseMap<mlir::Value, mlir::Value> onPath;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H
