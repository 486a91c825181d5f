// The steps of the form `structured`, which matches a linalg op as a whole.
//
// Its terms have no access, so every view shows the body as plain SSA: an
// argument is a leaf, and nothing of a producer is seen through it.

#ifndef UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H
#define UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H

#include "upraise/Match/detail/Subscripts.h"

namespace upraise {

/// For `isa`: a linalg op, generic or named, with one output. An encoding, such
/// as a sparse one, gives the loops a meaning that their maps do not show.
struct StructuredOp {
  static bool classof(mlir::Operation *op) {
    mlir::linalg::LinalgOp linalg = detail::asLinalg(op);
    return linalg &&
           (op->getNumResults() > 0 ? op->getNumResults()
                                    : linalg.getNumDpsInits()) == 1 &&
           !op->getParentOfType<mlir::linalg::LinalgOp>() &&
           llvm::none_of(op->getOperandTypes(), [](mlir::Type type) {
             auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
             return tensor && tensor.getEncoding();
           });
  }
};

/// Those that `asNamed` applies to. The others say all that a name can.
struct RenamableOp {
  static bool classof(mlir::Operation *op) {
    namespace linalg = mlir::linalg;
    return op->getNumRegions() == 1 &&
           llvm::isa<linalg::GenericOp, linalg::MapOp, linalg::ContractOp,
                     linalg::ElementwiseOp>(op) &&
           StructuredOp::classof(op);
  }
};

namespace detail {

inline mlir::Block &bodyOf(mlir::Operation *op) {
  return op->getRegion(0).front();
}

/// The operand that `value` stands for, if it is an argument of a linalg body.
inline mlir::OpOperand *operandBehind(mlir::Value value) {
  auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
  mlir::Operation *op = argument ? argument.getOwner()->getParentOp() : nullptr;
  return isOp<mlir::linalg::GenericOp>(op) || asLinalg(op)
             ? &op->getOpOperand(argument.getArgNumber())
             : nullptr;
}

} // namespace detail

/// Whether the body of `op` computes `value`, and not as a constant.
inline bool isComputedIn(mlir::Operation *op, mlir::Value value) {
  mlir::Operation *source = detail::definingOp(value);
  return source && source->getBlock() == &detail::bodyOf(op) &&
         !matchPattern(value, mlir::m_Constant());
}

/// The whole value that `term` is an element of.
template <typename View, typename Term>
Term wholeOf(View &view, const Term &term) {
  mlir::Value value = term.element().value;
  if (!value)
    return term;
  mlir::OpOperand *operand = detail::operandBehind(value);
  return view.resolve({operand ? operand->get() : value, Access()});
}

template <typename View, typename Term>
Term yieldedBy(View &view, const Term &op) {
  return view.resolve(
      {detail::bodyOf(op.op).getTerminator()->getOperand(0), Access()});
}

template <typename Term>
unsigned numInputsOf(const Term &op) {
  return op.op->getNumOperands() - 1;
}

/// The body's argument for the operand `number`. The output of a map has none
/// in MLIR 21, and stands for itself.
template <typename View, typename Term>
Term argumentOf(View &view, const Term &op, unsigned number) {
  mlir::Block &body = detail::bodyOf(op.op);
  return view.resolve({number < body.getNumArguments()
                           ? body.getArgument(number)
                           : op.op->getOperand(number),
                       Access()});
}

template <typename View, typename Term>
Term accumulatorOf(View &view, const Term &op) {
  return argumentOf(view, op, numInputsOf(op));
}

/// The maps of `elements`, if they are inputs of `op` or scalars from outside
/// it, then its output, and are indexed as `spelling` says. Null otherwise.
/// If `readsNoOthers`, the body may use no other argument.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE mlir::Attribute
matchIndexing(View &view, llvm::StringRef spelling, mlir::Operation *op,
              llvm::ArrayRef<mlir::Value> elements, bool readsNoOthers) {
  if (readsNoOthers)
    for (mlir::Value argument : detail::bodyOf(op).getArguments())
      if (!argument.use_empty() && !llvm::is_contained(elements, argument))
        return {};
  llvm::SmallVector<mlir::OpOperand *, 4> operands;
  for (mlir::Value element : elements) {
    if (isComputedIn(op, element))
      return {};
    operands.push_back(detail::operandBehind(element));
  }
  if (elements.back() == op->getOperands().back())
    operands.back() = &op->getOpOperands().back();
  if (llvm::count(operands, operands.back()) > 1)
    return {};
  detail::Nest nest = view.nestOf(op);
  return view.indexings.of(spelling, nest, operands, [&] {
    return detail::SubscriptMatcher(nest, operands).match(spelling);
  });
}

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H
