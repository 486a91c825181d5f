// Numbers the ops that a driver meets, so that it can keep its facts in arrays.
// Those follow the order of the IR, and a sweep over a large function then
// misses the cache far less often than with a hash table for each fact.

#ifndef UPRAISE_MATCH_DETAIL_OPNUMBERS_H
#define UPRAISE_MATCH_DETAIL_OPNUMBERS_H

#include "mlir/IR/Operation.h"

namespace upraise::detail {

class OpNumbers {
public:
  unsigned of(mlir::Operation *op) {
    auto [entry, isNew] = numbers.try_emplace(op, ops.size());
    if (isNew)
      ops.push_back(op);
    return entry->second;
  }
  /// Null once that op is forgotten.
  mlir::Operation *op(unsigned number) const { return ops[number]; }

  /// Another op at the same address then gets a new number.
  void forget(unsigned number) {
    numbers.erase(std::exchange(ops[number], nullptr));
  }

  void swap(mlir::Operation *a, mlir::Operation *b) {
    unsigned first = of(a), second = of(b);
    std::swap(ops[first], ops[second]);
    numbers[a] = second;
    numbers[b] = first;
  }

private:
  llvm::DenseMap<mlir::Operation *, unsigned> numbers;
  llvm::SmallVector<mlir::Operation *, 0> ops;
};

/// A fact for each number, which starts as `Fact()`.
template <typename Fact>
class ByOp {
public:
  Fact &operator[](unsigned number) {
    if (LLVM_UNLIKELY(number >= facts.size()))
      facts.resize(llvm::NextPowerOf2(number));
    return facts[number];
  }

private:
  llvm::SmallVector<Fact, 0> facts;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_OPNUMBERS_H
