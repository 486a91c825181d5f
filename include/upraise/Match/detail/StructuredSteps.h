// The steps of the form `structured`, which matches a linalg op as a whole.
//
// Its terms have no access, so every view shows the body as plain SSA: an
// argument is a leaf, and nothing of a producer is seen through it.

#ifndef UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H
#define UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H

#include "upraise/Match/ElementView.h"
#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Elements.h"
#include "upraise/Match/detail/Subscripts.h"

namespace upraise {

/// For `isa`: a linalg op, generic or named, with one output. An encoding, such
/// as a sparse one, gives the loops a meaning that their maps do not show.
struct StructuredOp {
  static bool classof(mlir::Operation *op) {
    for (mlir::Operation *around = op; (around = around->getParentOp());)
      if (detail::asLinalg(around))
        return false;
    mlir::linalg::LinalgOp linalg = detail::asLinalg(op);
    return linalg &&
           (op->getNumResults() > 0 ? op->getNumResults()
                                    : linalg.getNumDpsInits()) == 1 &&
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

/// What, with the maps, settles which loops are reductions.
inline const void *iteratorsOf(mlir::Operation *op) {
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
inline std::optional<uint64_t>
describeOperands(const Nest &nest, llvm::ArrayRef<mlir::OpOperand *> listed) {
  mlir::Operation *op = nest.op;
  constexpr unsigned numberBits = 4;
  uint64_t bits = 0;
  size_t width = numberBits * listed.size();
  for (mlir::OpOperand *operand : listed)
    bits = bits << numberBits | (operand ? operand->getOperandNumber() + 1 : 0);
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

inline Nest nestOf(SsaView &, mlir::Operation *op) { return Nest::of(op); }
inline Nest nestOf(ElementView &view, mlir::Operation *op) {
  return view.inside().nestOf(op);
}

} // namespace detail

/// Whether the body of `op` computes `value`, and not as a constant.
inline bool isComputedIn(mlir::Operation *op, mlir::Value value) {
  mlir::Operation *source = detail::definingOp(value);
  return source && source->getBlock() == &detail::bodyOf(op) &&
         (source->getNumOperands() > 0 ||
          !source->hasTrait<mlir::OpTrait::ConstantLike>());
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
/// If `readsNoOthers`, the body may use no other argument. `spelling` has to
/// outlive the view.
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
  detail::Nest nest = detail::nestOf(view, op);
  auto find = [&] {
    return detail::SubscriptMatcher(nest, operands).match(spelling);
  };
  const void *iterators = detail::iteratorsOf(op);
  std::optional<uint64_t> listed = detail::describeOperands(nest, operands);
  if (!iterators || !listed)
    return find();
  auto [entry, isNew] = view.indexings.try_emplace(
      {spelling.data(), nest.maps.data(), iterators, *listed});
  if (isNew)
    entry->second = find();
  return entry->second;
}

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_STRUCTUREDSTEPS_H
