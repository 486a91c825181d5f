// Bounds an integer by the few ops that compute it.

#ifndef UPRAISE_MATCH_DETAIL_RANGE_H
#define UPRAISE_MATCH_DETAIL_RANGE_H

#include "upraise/Match/Constant.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace upraise::detail {

constexpr unsigned maxRangeDepth = 5;

/// The ops of pixel and fixed-point arithmetic. A minimum or maximum is left
/// out, so that half of a clamp is not taken for a range.
inline bool narrowsRange(mlir::Operation *op) {
  namespace arith = mlir::arith;
  return llvm::isa<arith::ExtSIOp, arith::ExtUIOp, arith::AddIOp, arith::SubIOp,
                   arith::MulIOp, arith::AndIOp, arith::ShRSIOp, arith::ShRUIOp,
                   arith::DivUIOp>(op);
}

/// `term` has an integer type.
template <typename View>
mlir::ConstantIntRanges rangeOf(View &view, const typename View::Term &term,
                                unsigned depth = maxRangeDepth) {
  if (std::optional<Constant> known = constantOf(view, term))
    return mlir::ConstantIntRanges::constant(std::get<llvm::APInt>(*known));
  auto range = mlir::ConstantIntRanges::maxRange(widthOf(term.type()));
  auto op = llvm::dyn_cast_if_present<mlir::InferIntRangeInterface>(term.op);
  if (depth == 0 || !op || !narrowsRange(op))
    return range;
  llvm::SmallVector<mlir::ConstantIntRanges, 3> operands;
  for (unsigned i = 0; i < op->getNumOperands(); ++i)
    operands.push_back(rangeOf(view, view.operand(term, i), depth - 1));
  op.inferResultRanges(
      operands, [&](mlir::Value, const mlir::ConstantIntRanges &inferred) {
        range = inferred;
      });
  return range;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_RANGE_H
