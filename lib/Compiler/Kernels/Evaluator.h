// Computes elements of the tensors in a group, a vector at a time.
//
// This is where fusion happens: asking for an element of a result writes the
// scalar code of each op on the way to the group's inputs, and stores nothing.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H
#define UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H

#include "IR/Gate.h"
#include "Kernels/Emitter.h"

namespace upraise::compiler {

/// The tensors that are in memory: a group's inputs, and what it has staged.
using Memory = llvm::SmallDenseMap<mlir::Value, StoredTensor, 1>;

/// It remembers what it has loaded, so it must not outlive a change to that.
class Evaluator {
public:
  /// A reduction with one result lane runs `reductionLanes` of its own
  /// iterations at a time.
  Evaluator(Emitter &emit, const Memory &memory, int64_t reductionLanes = 1)
      : emit(emit), memory(memory), reductionLanes(reductionLanes) {}

  mlir::Value element(mlir::Value tensor, llvm::ArrayRef<Index> at,
                      int64_t lanes);
  /// For an operand that `map` indexes, or a scalar one.
  mlir::Value operandElement(mlir::Value operand, mlir::AffineMap map,
                             llvm::ArrayRef<Index> loops, int64_t lanes);
  /// What the body of `op` yields, if its output was `total`. The iteration has
  /// to pass any gate. The elements of its `inputs` may be given.
  mlir::Value iteration(mlir::linalg::LinalgOp op, llvm::ArrayRef<Index> loops,
                        mlir::Value total, int64_t lanes,
                        mlir::ValueRange inputs = {});
  /// The elements of the group's result at the end of `path`, given that those
  /// of `start` are `value`.
  mlir::Value elementAfter(mlir::Value start, mlir::Value value,
                           const Path &path, int64_t lanes);

  mlir::Value indexLanes(const Index &index, int64_t lanes);
  /// A copy of the scalar `op`, on vectors if any operand is one.
  mlir::Value onLanes(mlir::Operation &op, Emitter::Values operands,
                      int64_t lanes);

  /// Whether an f32 that is rounded to bf16 and extended again stays as it is.
  bool skipsRoundings = false;

private:
  /// Some iterations of a reduction loop.
  struct Span {
    unsigned loop;
    Poly first, count;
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

  /// The scalars of one iteration of a body.
  struct Scalars {
    llvm::SmallDenseMap<mlir::Value, mlir::Value, 16> values;
    /// Those that follow from the loops alone.
    llvm::SmallDenseMap<mlir::Value, Index, 2> indices;
  };

  /// Null if the lanes have to go one by one.
  mlir::Value compute(mlir::Value tensor, llvm::ArrayRef<Index> at,
                      int64_t lanes);
  mlir::Value spliced(mlir::Operation *op, llvm::ArrayRef<Index> at,
                      int64_t lanes);
  mlir::Value shiftedIn(mlir::tensor::PadOp pad, Indices inSource,
                        int64_t lanes);
  mlir::Value laneByLane(mlir::Value tensor, llvm::ArrayRef<Index> at,
                         int64_t lanes);
  mlir::Value structured(mlir::linalg::GenericOp op, llvm::ArrayRef<Index> at,
                         int64_t lanes);
  mlir::Value constant(mlir::Value value);
  /// Nothing unless `tensor` is in memory, or is a reshape of what lies there
  /// in row-major order.
  std::optional<StoredTensor> storedAs(mlir::Value tensor) const;
  /// Nothing if the lanes differ in that.
  std::optional<Span> passing(const Gate &gate, llvm::ArrayRef<Index> loops,
                              int64_t lanes);

  mlir::Value valueOf(mlir::Value scalar, const Scalars &scalars);
  mlir::Value lookUp(mlir::tensor::ExtractOp read, const Scalars &scalars,
                     int64_t lanes);

  mlir::Value reduce(mlir::linalg::GenericOp op, Indices loops,
                     llvm::ArrayRef<Span> open, mlir::Value total,
                     int64_t lanes);
  mlir::Value reduceInParts(mlir::linalg::GenericOp op, const Indices &loops,
                            llvm::ArrayRef<Span> open, const Reordering &how,
                            mlir::Value total, int64_t lanes);
  mlir::Value reduceAcrossLanes(mlir::linalg::GenericOp op, Indices loops,
                                llvm::ArrayRef<Span> open,
                                const Reordering &how, mlir::Value total);
  Emitter::Values reduceLine(mlir::linalg::GenericOp op, Indices loops,
                             const Span &span, Emitter::Values partials);
  std::optional<Reordering> reorderingOf(mlir::linalg::GenericOp op);

  Emitter &emit;
  const Memory &memory;
  int64_t reductionLanes;
  llvm::SmallVector<Known, 0> known;
  /// During elementAfter, the one element of each tensor that is asked for.
  llvm::SmallDenseMap<mlir::Value, mlir::Value> onPath;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EVALUATOR_H
