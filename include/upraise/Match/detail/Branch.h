// The two kinds of scf.if that the element view sees through.

#ifndef UPRAISE_MATCH_DETAIL_BRANCH_H
#define UPRAISE_MATCH_DETAIL_BRANCH_H

#include "upraise/Match/detail/Loads.h"
#include "upraise/Match/detail/OpKinds.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace upraise::detail {

/// Whether the pure `op` may run where a branch would have kept it from
/// running. MLIR also calls some divisions pure, and reads that may be out of
/// bounds.
inline bool cannotTrap(mlir::Operation *op) {
  namespace arith = mlir::arith;
  if (llvm::isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op)) {
    llvm::APInt divisor;
    return matchPattern(op->getOperand(1), mlir::m_ConstantInt(&divisor)) &&
           !divisor.isZero() && !divisor.isAllOnes();
  }
  if (auto extract = llvm::dyn_cast<mlir::tensor::ExtractOp>(op))
    return llvm::all_of(extract.getTensor().getType().getShape(),
                        [](int64_t size) { return size == 1; }) &&
           llvm::all_of(extract.getIndices(), mlir::isZeroInteger);
  // A negative power divides, and tensors may differ in their sizes.
  if (op->hasTrait<mlir::OpTrait::Elementwise>())
    return !llvm::isa<mlir::math::IPowIOp>(op) &&
           llvm::none_of(op->getOperandTypes(),
                         llvm::IsaPred<mlir::TensorType>);
  return op->hasTrait<mlir::OpTrait::ConstantLike>() ||
         llvm::isa<mlir::scf::IfOp, mlir::scf::YieldOp, mlir::linalg::IndexOp,
                   mlir::vector::BroadcastOp>(op);
}

/// Whether `op` chooses between two numbers or vectors, both of which can be
/// computed whatever its condition is.
LLVM_ATTRIBUTE_NOINLINE inline bool isBranchingSelect(mlir::Operation *op) {
  return llvm::isa_and_present<mlir::scf::IfOp>(op) &&
         op->getNumResults() == 1 &&
         getElementTypeOrSelf(op->getResult(0)).isIntOrIndexOrFloat() &&
         !llvm::isa<mlir::TensorType, mlir::BaseMemRefType>(
             op->getResult(0).getType()) &&
         !op->walk([&](mlir::Operation *each) {
              bool isSafe = (cannotTrap(each) &&
                             (each->getNumRegions() > 0 || isPure(each))) ||
                            rereads(each, op);
              return isSafe ? mlir::WalkResult::advance()
                            : mlir::WalkResult::interrupt();
            }).wasInterrupted();
}

/// The operands of a branching select: its condition, and what each arm yields.
inline mlir::Value selectOperand(mlir::scf::IfOp op, unsigned index) {
  return index == 0
             ? op.getCondition()
             : (index == 1 ? op.thenYield() : op.elseYield()).getOperand(0);
}

inline mlir::Value shownOperand(mlir::Operation *op, unsigned index) {
  return index < op->getNumOperands()
             ? op->getOperand(index)
             : selectOperand(llvm::cast<mlir::scf::IfOp>(op), index);
}

/// The block around all the scf.if ops that `block` is in.
inline mlir::Block *outsideBranches(mlir::Block *block) {
  while (llvm::isa_and_present<mlir::scf::IfOp>(block->getParentOp()))
    block = block->getParentOp()->getBlock();
  return block;
}

/// Moves what computes `value` out of the branching selects that do not hold
/// `user`.
inline void hoistFromBranches(mlir::RewriterBase &rewriter, mlir::Value value,
                              mlir::Operation *user) {
  mlir::Operation *op = value.getDefiningOp();
  while (op && !op->getParentRegion()->isAncestor(user->getParentRegion()) &&
         isBranchingSelect(op->getParentOp())) {
    mlir::Operation *branch = op->getParentOp();
    mlir::Block *arm = op->getBlock();
    while (op->getBlock() == arm)
      rewriter.moveOpBefore(&arm->front(), branch);
  }
}

/// `size == 1 ? source, repeated along dimension : source`, which is how TOSA
/// broadcasts a dynamic size.
struct Stretch {
  mlir::Value source, repeated, size;
  unsigned dimension;
};

inline std::optional<Stretch> stretchOf(mlir::scf::IfOp op) {
  if (op->getNumResults() != 1 ||
      !llvm::isa<mlir::RankedTensorType>(op.getType(0)))
    return std::nullopt;
  auto test = op.getCondition().getDefiningOp<mlir::arith::CmpIOp>();
  mlir::Value repeated = selectOperand(op, 1), source = selectOperand(op, 2);
  auto copy = repeated.getDefiningOp<mlir::linalg::GenericOp>();
  if (!test || test.getPredicate() != mlir::arith::CmpIPredicate::eq ||
      getConstantIntValue(test.getRhs()) != 1 || !copy ||
      copy->getNumOperands() != 2 ||
      copy.getInputs() != mlir::ValueRange(source) ||
      copy.getBody()->getTerminator()->getOperand(0) !=
          copy.getBody()->getArgument(0))
    return std::nullopt;
  llvm::SmallVector<mlir::AffineMap> maps = copy.getIndexingMapsArray();
  auto indices = llvm::to_vector(maps[1].getResults());
  for (unsigned dimension = 0; dimension < indices.size(); ++dimension) {
    mlir::AffineExpr loop = std::exchange(
        indices[dimension], getAffineConstantExpr(0, op.getContext()));
    if (maps[1].isIdentity() && maps[0].getResults() == llvm::ArrayRef(indices))
      return Stretch{source, repeated, test.getLhs(), dimension};
    indices[dimension] = loop;
  }
  return std::nullopt;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_BRANCH_H
