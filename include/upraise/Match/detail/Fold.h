// Evaluates constant subtrees. MLIR's own folders would create attributes, and
// may change the op that they fold.

#ifndef UPRAISE_MATCH_DETAIL_FOLD_H
#define UPRAISE_MATCH_DETAIL_FOLD_H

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
  return roundTo(value, llvm::APFloat::IEEEdouble()).convertToDouble();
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
  return readConstant(attribute);
}

inline bool canFold(mlir::Operation *op) {
  namespace arith = mlir::arith;
  if (auto truncation = llvm::dyn_cast<arith::TruncFOp>(op))
    return !truncation.getRoundingmodeAttr();
  return llvm::isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
                   arith::NegFOp, arith::ExtFOp, arith::SIToFPOp,
                   arith::UIToFPOp, arith::ExtSIOp, arith::ExtUIOp,
                   arith::TruncIOp, mlir::math::SqrtOp>(op);
}

inline std::optional<Constant> foldUnary(mlir::Operation *op, mlir::Type type,
                                         const Constant &operand) {
  namespace arith = mlir::arith;
  if (const auto *integer = std::get_if<llvm::APInt>(&operand)) {
    bool isSigned = llvm::isa<arith::SIToFPOp, arith::ExtSIOp>(op);
    auto real = llvm::dyn_cast<mlir::FloatType>(type);
    if (!real)
      return isSigned ? integer->sext(widthOf(type))
                      : integer->zextOrTrunc(widthOf(type));
    llvm::APFloat result(real.getFloatSemantics());
    result.convertFromAPInt(*integer, isSigned, toNearest);
    return result;
  }
  const auto &value = std::get<llvm::APFloat>(operand);
  const auto &semantics = llvm::cast<mlir::FloatType>(type).getFloatSemantics();
  if (llvm::isa<arith::NegFOp>(op))
    return -value;
  if (!llvm::isa<mlir::math::SqrtOp>(op))
    return roundTo(value, semantics);
  if (widthOf(type) > 64 || value.isNegative())
    return std::nullopt;
  return roundTo(std::sqrt(toDouble(value)), semantics);
}

template <typename View>
std::optional<Constant> fold(View &view, const typename View::Term &term,
                             unsigned depth) {
  namespace arith = mlir::arith;
  mlir::Operation *op = term.op;
  if (!op)
    return std::nullopt;
  if (op->getNumOperands() == 0)
    return readConstant(op);
  if (depth == 0 || !canFold(op))
    return std::nullopt;

  std::optional<Constant> lhs = fold(view, view.operand(term, 0), depth - 1);
  if (!lhs)
    return std::nullopt;
  if (op->getNumOperands() == 1)
    return foldUnary(op, term.type(), *lhs);
  std::optional<Constant> rhs = fold(view, view.operand(term, 1), depth - 1);
  if (!rhs)
    return std::nullopt;
  const auto &a = std::get<llvm::APFloat>(*lhs);
  const auto &b = std::get<llvm::APFloat>(*rhs);
  return llvm::isa<arith::AddFOp>(op)   ? a + b
         : llvm::isa<arith::SubFOp>(op) ? a - b
         : llvm::isa<arith::MulFOp>(op) ? a * b
                                        : a / b;
}

} // namespace detail
} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_FOLD_H
