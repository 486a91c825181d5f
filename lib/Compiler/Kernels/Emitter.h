// Writes loops, and vector loads and stores at symbolic indices.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H
#define UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H

#include "Graph/Index.h"

#include "mlir/IR/Builders.h"

namespace upraise::compiler {

/// A tensor in a flat memref.
struct StoredTensor {
  mlir::Value memory;
  mlir::RankedTensorType type;
  Layout layout;

  static mlir::MemRefType memoryType(mlir::RankedTensorType type,
                                     const Layout &layout);
};

/// Neighbouring iterations that run as the lanes of one vector.
struct Lanes {
  Index index;
  int64_t count;
};

/// A value with several lanes is a vector, or a scalar if all lanes agree.
class Emitter {
public:
  using Values = llvm::SmallVector<mlir::Value>;
  using LoopBody =
      llvm::function_ref<Values(mlir::AffineExpr, mlir::ValueRange)>;

  Emitter(mlir::Block &block, mlir::Location loc);

  /// Runs `body` for i in [0, count), which passes `carried` from each
  /// iteration to the next.
  Values loop(int64_t count, mlir::ValueRange carried, LoopBody body);
  void loop(int64_t count, llvm::function_ref<void(mlir::AffineExpr)> body);
  /// Runs `body` for i in [begin, end), which lies within [0, extent).
  void loop(mlir::Value begin, mlir::Value end, int64_t extent,
            llvm::function_ref<void(mlir::AffineExpr)> body);
  /// Covers [0, extent) with runs of `width` lanes, and a shorter last one.
  void vectorLoop(int64_t extent, int64_t width,
                  llvm::function_ref<void(Lanes)> body);

  mlir::Value index(mlir::AffineExpr expr);
  mlir::Value index(int64_t value);
  /// `value` as a vector, unless there is only one lane.
  mlir::Value spread(mlir::Value value, int64_t lanes);
  mlir::Value lane(mlir::Value value, int64_t lane);
  /// The vector of `scalarAt` for each lane of `at`.
  mlir::Value gather(llvm::ArrayRef<Index> at, int64_t lanes,
                     llvm::function_ref<mlir::Value(const Indices &)> scalarAt);

  mlir::Value load(const StoredTensor &tensor, llvm::ArrayRef<Index> at,
                   int64_t lanes);
  void store(mlir::Value value, const StoredTensor &tensor,
             llvm::ArrayRef<Index> at, int64_t lanes);

  mlir::ImplicitLocOpBuilder builder;
  IndexSpace space;
  /// How often lanes had to go one by one.
  unsigned gathers = 0;

private:
  mlir::Value product(mlir::AffineExpr term);
  Values loop(mlir::Value begin, mlir::Value end, int64_t extent,
              mlir::ValueRange carried, LoopBody body);

  /// The value of each variable of `space`.
  llvm::DenseMap<mlir::AffineExpr, mlir::Value> variables;
};

/// The indices of one lane.
Indices laneOf(llvm::ArrayRef<Index> at, int64_t lane);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H
