// What the matcher knows of linalg ops and tensors, for passes around it.

#ifndef UPRAISE_MATCH_LINALG_H
#define UPRAISE_MATCH_LINALG_H

#include "upraise/Match/detail/Reduction.h"
#include "upraise/Match/detail/Subscripts.h"

namespace upraise {

/// Turns `op` into a generic with the same body ops. The body gains an argument
/// for the output if it has none, like that of a map in MLIR 21.
inline mlir::linalg::GenericOp
toGeneric(mlir::RewriterBase &rewriter, mlir::linalg::LinalgOp op,
          llvm::ArrayRef<mlir::NamedAttribute> annotations = {}) {
  if (auto generic = llvm::dyn_cast<mlir::linalg::GenericOp>(*op))
    return generic;
  mlir::OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  auto generic = mlir::linalg::GenericOp::create(
      rewriter, op.getLoc(), op->getResultTypes(), op.getDpsInputs(),
      op.getDpsInits(), op.getIndexingMapsArray(), op.getIteratorTypesArray(),
      /*bodyBuild=*/nullptr, annotations);
  rewriter.inlineRegionBefore(op->getRegion(0), generic.getRegion(),
                              generic.getRegion().end());
  if (mlir::Block *body = generic.getBody();
      body->getNumArguments() < generic->getNumOperands())
    body->addArgument(getElementTypeOrSelf(generic.getOutputs().back()),
                      op.getLoc());
  rewriter.replaceOp(op, generic);
  return generic;
}

inline mlir::Value castTo(mlir::OpBuilder &builder, mlir::Value tensor,
                          mlir::Type type) {
  if (tensor.getType() == type)
    return tensor;
  return mlir::tensor::CastOp::create(builder, tensor.getLoc(), type, tensor);
}

inline bool isInLinalgBody(mlir::Operation *op) {
  return bool(detail::asLinalg(op->getParentOp()));
}

/// Whether `op` is a linalg op whose name says nothing about its body.
inline bool isUnnamed(mlir::Operation *op) {
  return llvm::isa<mlir::linalg::GenericOp, mlir::linalg::MapOp>(op);
}

/// Whether `op` is in a region that the sparsifier copies as it is.
inline bool isOnStoredEntries(mlir::Operation *op) {
  mlir::Operation *parent = op->getParentOp();
  return parent && !detail::isOp<mlir::linalg::GenericOp>(parent) &&
         parent->getName().getDialectNamespace() == "sparse_tensor";
}

/// The commutative op with which a linalg op accumulates `result`, or null.
inline mlir::Operation *combinerOf(mlir::OpResult result) {
  auto found =
      detail::accumulationOf(detail::Nest::of(result.getOwner()), result);
  return found ? found->combiner : nullptr;
}

/// The letter that `spelling`, which has a term for each operand in turn, gives
/// each loop of `op`. It is empty if they do not fit.
inline std::string lettersOf(mlir::linalg::LinalgOp op,
                             llvm::StringRef spelling) {
  detail::Nest nest = detail::Nest::of(op);
  auto operands =
      llvm::to_vector(llvm::make_pointer_range(op->getOpOperands()));
  detail::SubscriptMatcher matcher(nest, operands);
  if (!matcher.match(spelling))
    return {};
  return {matcher.lettersOfLoops().begin(), matcher.lettersOfLoops().end()};
}

/// The letter by which `spellIndexing` knows a loop.
inline char letterOf(unsigned loop) { return char('a' + loop % 26); }

/// The op's maps in the notation of the form `structured`.
inline std::string spellIndexing(mlir::linalg::LinalgOp op) {
  std::string text;
  for (auto [position, map] : llvm::enumerate(op.getIndexingMapsArray())) {
    bool isOutput = position + 1 == op->getNumOperands();
    text += isOutput ? "->" : position > 0 ? "," : "";
    for (mlir::AffineExpr index : map.getResults()) {
      detail::Subscript sum = detail::subscriptOf(index);
      if (sum.size() == 2)
        text += {'(', letterOf(sum[0].loop), '+', letterOf(sum[1].loop), ')'};
      else if (sum.size() == 1)
        text += letterOf(sum[0].loop);
      else
        text += detail::isZero(index) ? '0' : '?';
    }
  }
  return text;
}

} // namespace upraise

#endif // UPRAISE_MATCH_LINALG_H
