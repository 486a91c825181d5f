// Writes loops, and vector loads and stores at symbolic indices.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H
#define UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H

#include "IR/Path.h"

#include "mlir/IR/Builders.h"

#include <map>
#include <set>

namespace upraise::compiler {

/// A tensor, or a part of one, in a flat memref.
struct StoredTensor {
  mlir::Value memory;
  mlir::Type element;
  Sizes sizes;
  Layout layout;
  /// For a part, the indices of its first element.
  Sizes origin = {};

  /// Gives `body` an argument that holds `tensor`.
  static StoredTensor addTo(mlir::Block &body, mlir::Value tensor);
  /// If its elements share words, the tensor of those. Otherwise itself.
  StoredTensor words() const;
};

/// Buffers pass as bare pointers, so their types need only say that they are
/// large.
mlir::MemRefType flatMemory(mlir::Type element);

/// The type of `element` in memory.
mlir::Type storedType(mlir::Type element);

/// `element`, or a vector of it if `value` is a vector.
mlir::Type shapedLike(mlir::Value value, mlir::Type element);

/// Neighbouring iterations that run as the lanes of one vector.
struct Lanes {
  Index index;
  int64_t count;

  static Lanes from(const Poly &first, int64_t count) {
    return {{first, count > 1}, count};
  }
};

/// The iterations [begin, end).
struct Interval {
  Poly begin, end;
};

/// A value with several lanes is a vector, or a scalar if all lanes agree.
class Emitter {
public:
  using Values = llvm::SmallVector<mlir::Value>;
  using Body = llvm::function_ref<void(const Poly &)>;
  using CarryingBody =
      llvm::function_ref<Values(const Poly &, mlir::ValueRange)>;

  /// Gives `body`, after its buffers, the arguments that each kernel has.
  Emitter(mlir::Block &body, mlir::Location loc, const Symbols &symbols);

  // Numbers. A variable that one of these returns is defined from here on.

  mlir::Value index(const Poly &number);
  /// `value` is in [0, extent).
  Poly bind(mlir::Value value, const Poly &extent);
  /// Best with the simpler one second, which then is the result's bound.
  Poly min(const Poly &a, const Poly &b);
  Poly max(const Poly &a, const Poly &b);
  Poly ceilDiv(const Poly &number, const Poly &divisor);
  /// The value of a size in a typical call.
  int64_t typical(const Poly &size) const {
    return std::max<int64_t>(1, symbols.typical(space.highest(size)));
  }

  // Control flow. Conditions that are known leave no code.

  mlir::Value isAtMost(const Poly &a, const Poly &b);
  mlir::Value both(mlir::Value a, mlir::Value b);
  mlir::Value either(mlir::Value a, mlir::Value b);
  /// Whether each lane meets all of `bounds`.
  mlir::Value isWithin(llvm::ArrayRef<Bound> bounds, int64_t lanes);
  Values choose(mlir::Value condition, llvm::function_ref<Values()> ifTrue,
                llvm::function_ref<Values()> ifFalse);
  void when(mlir::Value condition, llvm::function_ref<void()> ifTrue,
            llvm::function_ref<void()> ifFalse = nullptr);

  /// Passes `carried` from each iteration to the next.
  Values loop(const Interval &range, mlir::ValueRange carried,
              CarryingBody body);
  /// The first of `range` for which `test` holds, or else its end.
  Poly find(const Interval &range,
            llvm::function_ref<mlir::Value(const Poly &)> test);
  void loop(const Interval &range, Body body);
  void loop(const Poly &count, Body body) { loop(Interval{0, count}, body); }
  /// Cuts [0, extent) into runs of `width` lanes and a shorter last one, and
  /// visits those that have the numbers `which`.
  void runs(const Poly &extent, int64_t width, const Interval &which,
            llvm::function_ref<void(const Lanes &)> body);
  void runs(const Poly &extent, int64_t width,
            llvm::function_ref<void(const Lanes &)> body);
  /// Gives this thread its share of `blocks` times `parts` equal tasks.
  void shareOut(const Poly &blocks, const Poly &parts,
                llvm::function_ref<void(const Poly &, const Interval &)> body);

  // Vectors.

  /// `value` as a vector, unless there is only one lane.
  mlir::Value spread(mlir::Value value, int64_t lanes);
  mlir::Value lane(mlir::Value value, const Poly &lane);
  /// The vector of `scalarAt` for each lane.
  mlir::Value gather(int64_t lanes,
                     llvm::function_ref<mlir::Value(int64_t)> scalarAt);
  /// Whether `code` has lanes go one by one. It leaves nothing behind, and gets
  /// some element of a tensor of `sizes`.
  bool wouldGather(llvm::ArrayRef<Poly> sizes,
                   llvm::function_ref<void(Indices)> code);

  // Memory.

  /// Room that is this thread's alone.
  StoredTensor scratch(mlir::Type element, const Sizes &sizes,
                       const std::optional<Layout> &layout = std::nullopt);
  mlir::Value scratch(mlir::MemRefType type, const Poly &bytes);
  mlir::Value load(const StoredTensor &tensor, llvm::ArrayRef<Index> at,
                   int64_t lanes);
  /// For subscripts of which some are vectors, and a layout with no panels and
  /// no words. It counts as going one by one.
  mlir::Value loadEach(const StoredTensor &tensor, mlir::ValueRange at,
                       int64_t lanes);
  /// The words that hold these elements, whose lanes run along another
  /// dimension than the words do.
  mlir::Value loadWords(const StoredTensor &tensor, llvm::ArrayRef<Index> at,
                        int64_t lanes);
  /// Words are stored by Kernel::fill.
  void store(mlir::Value value, const StoredTensor &tensor,
             llvm::ArrayRef<Index> at, int64_t lanes);
  std::optional<Index> offset(const StoredTensor &tensor,
                              llvm::ArrayRef<Index> at, int64_t lanes);

  /// The vectors that `code` loads from a kernel's inputs are parts of streams
  /// through memory, which are prefetched.
  mlir::Value streaming(llvm::function_ref<mlir::Value()> code);

  /// Whether code that is written now can use `value`.
  bool canUse(mlir::Value value) const;

  mlir::ImplicitLocOpBuilder builder;
  const Symbols &symbols;
  IndexSpace space;
  Poly scratchBytes;
  mlir::Value thread, threads;

private:
  mlir::Value loadFromWords(const StoredTensor &tensor,
                            llvm::ArrayRef<Index> at, int64_t lanes);
  void prefetchBeyond(mlir::Value memory, const Poly &position);
  mlir::Value valueOf(unsigned variable);
  mlir::Value compute(const Poly &number);
  unsigned depthOf(const Poly &number) const;

  mlir::Value scratchMemory, symbolValues;
  llvm::DenseMap<unsigned, mlir::Value> variables;
  std::map<Poly, mlir::Value> numbers;
  unsigned gathers = 0;
  bool isStreaming = false;
  /// The lines that the present block prefetches.
  mlir::Block *prefetching = nullptr;
  std::set<std::pair<unsigned, Poly>> prefetched;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_EMITTER_H
