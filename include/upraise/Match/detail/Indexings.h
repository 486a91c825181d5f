// Remembers which spellings, such as "mk,kn->mn", have fitted which linalg ops.
// A model has hundreds of such ops, but only a few ways of indexing.

#ifndef UPRAISE_MATCH_DETAIL_INDEXINGS_H
#define UPRAISE_MATCH_DETAIL_INDEXINGS_H

#include "upraise/Match/detail/Nest.h"

namespace upraise::detail {

/// It holds no op or value, so it stays true while the IR changes.
class Indexings {
public:
  /// What `find` gives. `spelling` has to outlive this object.
  template <typename Find>
  mlir::Attribute of(llvm::StringRef spelling, const Nest &nest,
                     llvm::ArrayRef<mlir::OpOperand *> listed, Find find) {
    const void *iterators = iteratorsOf(nest.op);
    std::optional<uint64_t> operands = describe(nest, listed);
    if (!iterators || !operands)
      return find();
    auto [entry, isNew] = known.try_emplace(
        {spelling.data(), nest.maps.data(), iterators, *operands});
    if (isNew)
      entry->second = find();
    return entry->second;
  }

private:
  /// What, with the maps, settles which loops are reductions.
  static const void *iteratorsOf(mlir::Operation *op) {
    if (isOp<mlir::linalg::GenericOp>(op))
      return llvm::cast<mlir::linalg::GenericOp>(op)
          .getProperties()
          .iterator_types.getAsOpaquePointer();
    return llvm::isa<mlir::linalg::LinalgDialect>(op->getDialect())
               ? op->getName().getAsOpaquePointer()
               : nullptr;
  }

  /// Which dimensions have size one, and which operands are listed, if that
  /// fits a word. The maps give the ranks, and the spelling the list's length.
  static std::optional<uint64_t>
  describe(const Nest &nest, llvm::ArrayRef<mlir::OpOperand *> listed) {
    mlir::Operation *op = nest.op;
    constexpr unsigned numberBits = 4;
    uint64_t bits = 0;
    size_t width = numberBits * listed.size();
    for (mlir::OpOperand *operand : listed)
      bits =
          bits << numberBits | (operand ? operand->getOperandNumber() + 1 : 0);
    for (auto [number, operand] : llvm::enumerate(op->getOperands())) {
      if (nest.map(number).getNumResults() == 0)
        continue;
      llvm::ArrayRef<int64_t> shape = shapeOf(operand);
      width += shape.size();
      for (int64_t size : shape)
        bits = bits << 1 | uint64_t(size == 1);
    }
    if (width > 64 || op->getNumOperands() >= 1U << numberBits)
      return std::nullopt;
    return bits;
  }

  using Key = std::tuple<const void *, const void *, const void *, uint64_t>;
  llvm::DenseMap<Key, mlir::Attribute> known;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_INDEXINGS_H
