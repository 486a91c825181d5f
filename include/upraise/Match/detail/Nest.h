// What the element view needs of linalg ops, in a form that is quick to ask.

#ifndef UPRAISE_MATCH_DETAIL_NEST_H
#define UPRAISE_MATCH_DETAIL_NEST_H

#include "upraise/Match/detail/Memo.h"
#include "upraise/Match/detail/OpKinds.h"
#include "upraise/Match/detail/Types.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace upraise::detail {

inline mlir::linalg::LinalgOp asLinalg(mlir::Operation *op) {
  if (!op || op->getNumRegions() != 1 || op->getNumOperands() == 0)
    return nullptr;
  return llvm::dyn_cast<mlir::linalg::LinalgOp>(op);
}

/// The loops of a linalg op. For any other op, `maps` is empty.
struct Nest {
  mlir::Operation *op;
  llvm::ArrayRef<mlir::Attribute> maps = {};
  unsigned numInputs = 0, numLoops = 0;
  /// Whether the view can step into its body.
  bool isTransparent = false;
  /// A bit for each operand whose map is known to be the identity.
  uint32_t identities = 0;

  static Nest of(mlir::Operation *op, mlir::ArrayAttr maps,
                 unsigned numInputs) {
    Nest nest{op, maps.getValue(), numInputs};
    nest.numLoops = nest ? nest.map(0).getNumDims() : 0;
    nest.isTransparent = op->getNumResults() > 0 &&
                         nest.numLoops <= Access::maxRank &&
                         nest.hasPlainOperands();
    return nest;
  }

  static Nest of(mlir::Operation *op) {
    if (isOp<mlir::linalg::GenericOp>(op)) {
      auto &properties =
          llvm::cast<mlir::linalg::GenericOp>(op).getProperties();
      return of(op, properties.indexing_maps,
                properties.operandSegmentSizes[0]);
    }
    mlir::linalg::LinalgOp linalg = asLinalg(op);
    if (!linalg)
      return {op};
    // On tensors, each output has a result.
    return of(op, linalg.getIndexingMaps(),
              op->getNumResults() > 0
                  ? op->getNumOperands() - op->getNumResults()
                  : linalg.getNumDpsInputs());
  }

  explicit operator bool() const { return !maps.empty(); }
  mlir::AffineMap map(unsigned operand) const {
    return llvm::cast<mlir::AffineMapAttr>(maps[operand]).getValue();
  }
  bool isIdentity(unsigned operand) const {
    return operand < 32 && (identities >> operand & 1) != 0;
  }
  mlir::Block *body() const { return &op->getRegion(0).front(); }
  /// The operand that is the initial value of `result`.
  unsigned initOf(mlir::Value result) const {
    return numInputs + llvm::cast<mlir::OpResult>(result).getResultNumber();
  }
  mlir::Value yieldedFor(mlir::Value result) const {
    return body()->back().getOperand(initOf(result) - numInputs);
  }

private:
  /// A sparse tensor has to be read in the order in which it is stored.
  bool hasPlainOperands() const {
    for (auto [number, type] : llvm::enumerate(op->getOperandTypes()))
      if (!isPlainTensor(type) && isShaped(type) &&
          !(isSparse(type) && map(number).isIdentity() &&
            map(maps.size() - 1).isPermutation()))
        return false;
    return true;
  }
};

/// Valid while the IR stays as it is.
class Nests {
public:
  Nest of(mlir::Operation *op) {
    if (!op || op->getNumRegions() != 1)
      return {op};
    const Nest *known = memo.find(op);
    return known && known->op == op ? *known : add(op);
  }
  void clear() { memo.clear(); }

private:
  LLVM_ATTRIBUTE_NOINLINE Nest add(mlir::Operation *op) {
    Nest nest = describe(op);
    const void *key = nest.maps.data();
    const Identities *known = identities.find(key);
    if (!known || known->maps != key) {
      uint32_t bits = 0;
      for (size_t i = 0; i < std::min<size_t>(nest.maps.size(), 32); ++i)
        bits |= uint32_t(nest.map(i).isIdentity()) << i;
      known = &identities.put(key, {key, bits});
    }
    nest.identities = known->bits;
    return memo.put(op, nest);
  }

  /// What settles the maps of `op`, given its ranks, if one pointer can say.
  static const void *sourceOfMaps(mlir::Operation *op) {
    namespace linalg = mlir::linalg;
    if (isOp<linalg::TransposeOp>(op))
      return llvm::cast<linalg::TransposeOp>(op)
          .getPermutationAttr()
          .getAsOpaquePointer();
    llvm::ArrayRef<mlir::StringAttr> names = op->getName().getAttributeNames();
    return names.size() == 1 && names[0] == "operandSegmentSizes" &&
                   llvm::isa<linalg::LinalgDialect>(op->getDialect())
               ? op->getName().getAsOpaquePointer()
               : nullptr;
  }

  /// Most named ops make their maps anew each time that they are asked.
  Nest describe(mlir::Operation *op) {
    const void *source = op->getNumResults() == 1 && op->getNumOperands() <= 4
                             ? sourceOfMaps(op)
                             : nullptr;
    if (!source)
      return Nest::of(op);
    uint64_t ranks = 0;
    for (mlir::Value operand : op->getOperands())
      ranks = ranks << 16 |
              (isShaped(operand.getType()) ? shapeOf(operand).size() + 2 : 1);
    uintptr_t place = reinterpret_cast<uintptr_t>(source) + ranks;
    const Maps *known = namedMaps.find(place);
    if (!known || known->source != source || known->ranks != ranks) {
      mlir::linalg::LinalgOp linalg = asLinalg(op);
      if (!linalg)
        return {op};
      known = &namedMaps.put(place, {source, ranks, linalg.getIndexingMaps()});
    }
    return Nest::of(op, known->maps, op->getNumOperands() - 1);
  }

  struct Maps {
    const void *source;
    uint64_t ranks;
    mlir::ArrayAttr maps;
  };

  struct Identities {
    const void *maps;
    uint32_t bits;
  };

  Memo<Maps> namedMaps;
  Memo<Identities> identities;
  Memo<Nest> memo;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_NEST_H
