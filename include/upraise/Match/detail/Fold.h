// Evaluates constant subtrees. MLIR's own folders would create attributes, and
// may change the op that they fold.

#ifndef UPRAISE_MATCH_DETAIL_FOLD_H
#define UPRAISE_MATCH_DETAIL_FOLD_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/IndexWidth.h"
#include "upraise/Match/detail/OpKinds.h"
#include "upraise/Match/detail/Quiet.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

namespace upraise::detail {

constexpr unsigned maxFoldDepth = 4;

inline std::optional<Constant> readConstant(mlir::Operation *op) {
  mlir::Attribute attribute;
  if (auto constant = llvm::dyn_cast<mlir::arith::ConstantOp>(op))
    attribute = constant.getValue();
  else
    matchPattern(op, mlir::m_Constant(&attribute));
  return readConstant(inLayoutOf(op, attribute));
}

inline const OpKinds<
    mlir::arith::AddFOp, mlir::arith::SubFOp, mlir::arith::MulFOp,
    mlir::arith::DivFOp, mlir::arith::NegFOp, mlir::arith::ExtFOp,
    mlir::arith::TruncFOp, mlir::arith::SIToFPOp, mlir::arith::UIToFPOp,
    mlir::arith::ExtSIOp, mlir::arith::ExtUIOp, mlir::arith::TruncIOp,
    mlir::math::SqrtOp, mlir::math::RsqrtOp, mlir::math::PowFOp,
    mlir::arith::CmpFOp>
    foldableOps;

inline bool canFold(mlir::OperationName name) {
  return foldableOps.contains(name);
}

inline bool canFold(mlir::Operation *op) {
  if (isOp<mlir::arith::TruncFOp>(op))
    return !llvm::cast<mlir::arith::TruncFOp>(op).getRoundingmodeAttr();
  return canFold(op->getName());
}

inline Constant foldInteger(mlir::OperationName name, mlir::Type type,
                            const llvm::APInt &value) {
  bool isSigned = isOneOf<mlir::arith::SIToFPOp, mlir::arith::ExtSIOp>(name);
  auto real = llvm::dyn_cast<mlir::FloatType>(type);
  if (!real)
    return isSigned ? value.sext(widthOf(type))
                    : value.zextOrTrunc(widthOf(type));
  llvm::APFloat result(real.getFloatSemantics());
  result.convertFromAPInt(value, isSigned, toNearest);
  return result;
}

/// The result of an op that can fold. One with a single operand gets it twice.
inline std::optional<Constant> foldOp(mlir::OperationName name, mlir::Type type,
                                      const Constant &lhs,
                                      const Constant &rhs) {
  namespace arith = mlir::arith;
  namespace math = mlir::math;
  if (const llvm::fltSemantics *format = semanticsOf(type);
      format && !canRound(llvm::APFloat(NAN), *format))
    return std::nullopt;
  if (const auto *integer = std::get_if<llvm::APInt>(&lhs))
    return foldInteger(name, type, *integer);
  const auto &a = std::get<llvm::APFloat>(lhs);
  const auto &b = std::get<llvm::APFloat>(rhs);
  auto floatType = llvm::cast<mlir::FloatType>(type);
  const auto &semantics = floatType.getFloatSemantics();
  if (isOneOf<math::SqrtOp, math::RsqrtOp, math::PowFOp>(name)) {
    if (widthOf(type) > 64 || a.isNegative())
      return std::nullopt;
    double root = std::sqrt(toDouble(a));
    return roundTo(isOneOf<math::PowFOp>(name)
                       ? std::pow(toDouble(a), toDouble(b))
                   : isOneOf<math::SqrtOp>(name) ? root
                                                 : 1 / root,
                   semantics);
  }
  return isOneOf<arith::AddFOp>(name)   ? a + b
         : isOneOf<arith::SubFOp>(name) ? a - b
         : isOneOf<arith::MulFOp>(name) ? a * b
         : isOneOf<arith::DivFOp>(name) ? a / b
         : isOneOf<arith::NegFOp>(name) ? -a
                                        : roundTo(a, semantics);
}

/// What MLIR folds an integer op of arith to, given `operands`.
inline std::optional<Constant>
foldIntegerOp(mlir::OperationName name, mlir::Type type,
              llvm::ArrayRef<mlir::Attribute> operands,
              llvm::ArrayRef<mlir::NamedAttribute> attributes) {
  mlir::OperationState state(mlir::UnknownLoc::get(type.getContext()), name);
  mlir::Block block;
  for (mlir::Attribute operand : operands)
    state.addOperands(block.addArgument(
        llvm::cast<mlir::TypedAttr>(operand).getType(), state.location));
  state.addTypes(type);
  state.addAttributes(attributes);
  block.push_back(mlir::Operation::create(state));
  mlir::Operation &op = block.front();
  Quiet quiet(type.getContext());
  llvm::SmallVector<mlir::OpFoldResult> results;
  if (failed(name.verifyInvariants(&op)) ||
      failed(op.fold(operands, results)) || results.empty())
    return std::nullopt;
  auto same = llvm::dyn_cast<mlir::Value>(results[0]);
  return readConstant(
      same ? operands[llvm::cast<mlir::BlockArgument>(same).getArgNumber()]
           : llvm::cast<mlir::Attribute>(results[0]));
}

/// False if `start`, whose op can fold, is sure not to. Nearly all terms are,
/// and one path toward their leaves shows it.
template <typename View>
LLVM_ATTRIBUTE_ALWAYS_INLINE bool mayFold(View &view,
                                          typename View::Term start) {
  typename View::Term term = start;
  for (unsigned depth = 0; depth < maxFoldDepth; ++depth) {
    typename View::Term next = view.operand(term, 0);
    if (next.op && next.op->getNumOperands() == 0)
      next = view.operand(term, term.op->getNumOperands() - 1);
    if (!next.op || next.op->getNumOperands() == 0)
      return next.op != nullptr;
    if (!canFold(next.op->getName()))
      return false;
    term = next;
  }
  return false;
}

template <typename View>
std::optional<Constant> fold(View &view, const typename View::Term &term,
                             unsigned depth) {
  mlir::Operation *op = term.op;
  if (!op)
    return std::nullopt;
  if (op->getNumOperands() == 0)
    return readConstant(op);
  if (depth == 0 || !canFold(op))
    return std::nullopt;

  std::optional<Constant> lhs = fold(view, view.operand(term, 0), depth - 1);
  std::optional<Constant> rhs =
      lhs && op->getNumOperands() == 2
          ? fold(view, view.operand(term, 1), depth - 1)
          : lhs;
  if (!lhs || !rhs)
    return std::nullopt;
  if (auto compare = llvm::dyn_cast<mlir::arith::CmpFOp>(op))
    return llvm::APInt(
        1, mlir::arith::applyCmpPredicate(compare.getPredicate(),
                                          std::get<llvm::APFloat>(*lhs),
                                          std::get<llvm::APFloat>(*rhs)));
  return foldOp(op->getName(), term.type(), *lhs, *rhs);
}

/// Valid until the next use of `known`, as is all that follows.
LLVM_ATTRIBUTE_NOINLINE inline const Folded &
foldNewConstant(FoldedAttributes &known, mlir::arith::ConstantOp op) {
  mlir::Attribute attribute = op.getValue();
  // Another layout may read this one otherwise.
  if (largeIndexIn(attribute))
    return known.computed = Folded::of(readConstant(op.getOperation()));
  return known.memo
      .put(attribute.getAsOpaquePointer(),
           {attribute, Folded::of(readConstant(attribute))})
      .folded;
}

inline const Folded &foldConstant(FoldedAttributes &known,
                                  mlir::arith::ConstantOp op) {
  mlir::Attribute attribute = op.getProperties().value;
  const auto *entry = known.memo.find(attribute.getAsOpaquePointer());
  return entry && entry->attribute == attribute ? entry->folded
                                                : foldNewConstant(known, op);
}

inline constexpr Folded notConstant;

template <typename View>
LLVM_ATTRIBUTE_NOINLINE const Folded &foldInFull(View &view,
                                                 typename View::Term term) {
  return view.attributes.computed = Folded::of(fold(view, term, maxFoldDepth));
}

/// For an op that can fold.
template <typename View>
LLVM_ATTRIBUTE_NOINLINE const Folded &foldTree(View &view,
                                               typename View::Term term) {
  return mayFold(view, term) ? foldInFull(view, term) : notConstant;
}

/// What `term`, which has an op, folds to.
template <typename View>
LLVM_ATTRIBUTE_ALWAYS_INLINE const Folded &foldAnew(View &view,
                                                    typename View::Term term) {
  if (isOp<mlir::arith::ConstantOp>(term.op))
    return foldConstant(view.attributes,
                        llvm::cast<mlir::arith::ConstantOp>(term.op));
  if (canFold(term.op->getName()))
    return foldTree(view, term);
  return term.op->getNumOperands() == 0 ? foldInFull(view, term) : notConstant;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_FOLD_H
