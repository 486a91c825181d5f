// Evaluates constant subtrees. MLIR's own folders would create attributes, and
// may change the op that they fold.

#ifndef UPRAISE_MATCH_DETAIL_FOLD_H
#define UPRAISE_MATCH_DETAIL_FOLD_H

#include "upraise/Match/detail/IndexWidth.h"
#include "upraise/Match/detail/OpKinds.h"
#include "upraise/Match/detail/Quiet.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

#include <cmath>
#include <optional>
#include <variant>

namespace upraise {

using Constant = std::variant<llvm::APInt, llvm::APFloat>;

namespace detail {

constexpr unsigned maxFoldDepth = 4;
constexpr llvm::RoundingMode toNearest = llvm::APFloat::rmNearestTiesToEven;

/// False for the few small formats in which `value` rounds to nothing.
inline bool canRound(const llvm::APFloat &value,
                     const llvm::fltSemantics &semantics) {
  return llvm::APFloat::semanticsHasZero(semantics) &&
         (value.isFinite() || llvm::APFloat::semanticsHasNaN(semantics));
}

inline llvm::APFloat roundTo(llvm::APFloat value,
                             const llvm::fltSemantics &semantics) {
  bool losesInfo = false;
  value.convert(semantics, toNearest, &losesInfo);
  return value;
}

inline llvm::APFloat roundTo(double value,
                             const llvm::fltSemantics &semantics) {
  return roundTo(llvm::APFloat(value), semantics);
}

inline double toDouble(const llvm::APFloat &value) {
  if (&value.getSemantics() == &llvm::APFloat::IEEEsingle())
    if (float native = value.convertToFloat(); std::isnormal(native))
      return native;
  return roundTo(value, llvm::APFloat::IEEEdouble()).convertToDouble();
}

/// False for most numbers of f80 and f128.
inline bool isDouble(const llvm::APFloat &value) {
  return llvm::APFloat::semanticsSizeInBits(value.getSemantics()) <= 64 ||
         value.isNaN() ||
         roundTo(toDouble(value), value.getSemantics()).bitwiseIsEqual(value);
}

/// `value`, rounded to `semantics`, or NaN. APFloat takes hundreds of
/// instructions.
inline double nearestIn(const llvm::fltSemantics &semantics, double value) {
  if (&semantics == &llvm::APFloat::IEEEsingle() && std::abs(value) > 1e-37 &&
      std::abs(value) < 1e38)
    return float(value);
  return canRound(llvm::APFloat(value), semantics)
             ? toDouble(roundTo(value, semantics))
             : NAN;
}

/// Null if `type` is no float.
inline const llvm::fltSemantics *semanticsOf(mlir::Type type) {
  if (llvm::isa<mlir::Float32Type>(type))
    return &llvm::APFloat::IEEEsingle();
  auto real = llvm::dyn_cast<mlir::FloatType>(type);
  return real ? &real.getFloatSemantics() : nullptr;
}

inline unsigned widthOf(mlir::Type type) {
  return type.isIndex() ? mlir::IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

inline bool haveSameBits(const Constant &a, const Constant &b) {
  const auto *x = std::get_if<llvm::APFloat>(&a);
  const auto *y = std::get_if<llvm::APFloat>(&b);
  if (x || y)
    return x && y && x->bitwiseIsEqual(*y);
  return llvm::APInt::isSameValue(std::get<llvm::APInt>(a),
                                  std::get<llvm::APInt>(b));
}

inline mlir::TypedAttr toAttribute(const Constant &constant, mlir::Type type) {
  if (const auto *real = std::get_if<llvm::APFloat>(&constant))
    return mlir::FloatAttr::get(type, *real);
  return mlir::IntegerAttr::get(type, std::get<llvm::APInt>(constant));
}

inline std::optional<Constant> readConstant(mlir::Attribute attribute) {
  if (!attribute)
    return std::nullopt;
  if (auto real = llvm::dyn_cast<mlir::FloatAttr>(attribute))
    return real.getValue();
  if (auto integer = llvm::dyn_cast<mlir::IntegerAttr>(attribute))
    return integer.getValue();
  auto splat = llvm::dyn_cast<mlir::SplatElementsAttr>(attribute);
  if (splat && splat.getElementType().isFloat())
    return splat.getSplatValue<llvm::APFloat>();
  if (splat && splat.getElementType().isIntOrIndex())
    return splat.getSplatValue<llvm::APInt>();
  return std::nullopt;
}

inline std::optional<Constant> readConstant(mlir::Operation *op) {
  mlir::Attribute attribute;
  if (auto constant = llvm::dyn_cast<mlir::arith::ConstantOp>(op))
    attribute = constant.getValue();
  else
    matchPattern(op, mlir::m_Constant(&attribute));
  return readConstant(inLayoutOf(op, attribute));
}

template <typename... OpTys>
bool isOneOf(mlir::OperationName name) {
  return ((name.getTypeID() == mlir::TypeID::get<OpTys>()) || ...);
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

/// How a function takes a term: in registers, if it fits.
template <typename View, typename Term = typename View::Term>
using Passed =
    std::conditional_t<sizeof(Term) <= 2 * sizeof(void *), Term, const Term &>;

/// False if `start`, whose op can fold, is sure not to. Nearly all terms are,
/// and one path toward their leaves shows it.
template <typename View>
LLVM_ATTRIBUTE_ALWAYS_INLINE bool mayFold(View &view, Passed<View> start) {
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

} // namespace detail
} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_FOLD_H
