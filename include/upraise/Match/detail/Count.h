// Terms that count: the number of iterations along axes, and the index of one.

#ifndef UPRAISE_MATCH_DETAIL_COUNT_H
#define UPRAISE_MATCH_DETAIL_COUNT_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Frame.h"

namespace upraise::detail {

inline std::optional<int64_t> staticCount(const Frame &frame, AxisSet axes) {
  int64_t count = 1;
  for (Axis axis : axes.list()) {
    Extent extent = frame.extentsOf(axis).front();
    if (!extent.isStatic() || llvm::MulOverflow(count, extent.constant, count))
      return std::nullopt;
  }
  return count;
}

/// Sizes and indices are taken to fit 32 bits.
inline bool holdsSizes(mlir::Type type) {
  return !type.isInteger() || type.getIntOrFloatBitWidth() >= 32;
}

/// Reads `term` as a product of sizes. Removes from `axes` each whose extent it
/// meets, and multiplies `factor` by the constants.
template <typename View>
bool takeExtents(const View &view, const typename View::Term &term,
                 AxisSet &axes, int64_t &factor, unsigned &budget) {
  namespace arith = mlir::arith;
  if (budget == 0)
    return false;
  --budget;
  if (holdsSizes(term.type()) &&
      llvm::isa_and_present<arith::SIToFPOp, arith::UIToFPOp, arith::TruncIOp,
                            arith::IndexCastOp, arith::MulIOp>(term.op)) {
    for (unsigned i = 0; i < term.op->getNumOperands(); ++i)
      if (!takeExtents(view, view.operand(term, i), axes, factor, budget))
        return false;
    return true;
  }
  mlir::Value value = term.source().value;
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return !llvm::MulOverflow(factor, *constant, factor);
  if (!value.getType().isIndex())
    return false;
  Extents own{traceExtent(extentOf(value))};
  for (Axis axis : axes.list()) {
    if (agree(own, view.extentsOf(axis))) {
      axes = axes - AxisSet::of({axis});
      return true;
    }
  }
  return false;
}

template <typename View>
bool isCount(const View &view, const typename View::Term &term, AxisSet axes) {
  if (std::optional<int64_t> count = view.staticCount(axes))
    if (isLiteral(view, term, Literal::integer(*count)))
      return true;
  int64_t factor = 1;
  unsigned budget = 32;
  return takeExtents(view, term, axes, factor, budget) &&
         view.staticCount(axes) == factor;
}

/// The index that the term of a linalg.index stands for.
template <typename Term>
Axis indexOf(const Term &term) {
  return term.source()
      .access[llvm::cast<mlir::linalg::IndexOp>(term.op).getDim()];
}

/// The index that an element of a constant 0, 1, 2, ... stands for.
inline std::optional<Axis> indexOfIota(const Element &element) {
  mlir::DenseIntElementsAttr values;
  if (!matchPattern(element.value, mlir::m_Constant(&values)))
    return std::nullopt;
  llvm::ArrayRef<int64_t> shape = values.getType().getShape();
  const int64_t *longest = llvm::find(shape, values.size());
  if (longest == shape.end())
    return std::nullopt;
  for (auto [position, value] : llvm::enumerate(values))
    if (value != position)
      return std::nullopt;
  return element.access[longest - shape.begin()];
}

template <typename View>
bool isIndex(const View &view, typename View::Term term, AxisSet &axes) {
  namespace arith = mlir::arith;
  constexpr unsigned maxSteps = 8;
  auto isNeutral = [&](unsigned operand) {
    return (term.template is<arith::AddIOp>() ||
            term.template is<arith::MulIOp>()) &&
           isLiteral(view, view.operand(term, operand),
                     Literal::integer(term.template is<arith::MulIOp>()));
  };
  for (unsigned step = 0; step < maxSteps; ++step) {
    if (!term.type().isIntOrIndex() || !holdsSizes(term.type()))
      return false;
    if (llvm::isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp,
                              arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(
            term.op) ||
        isNeutral(1))
      term = view.operand(term, 0);
    else if (isNeutral(0))
      term = view.operand(term, 1);
    else
      break;
  }
  std::optional<Axis> index;
  if (isLiteral(view, term, Literal::integer(0)))
    index = Access::zero;
  else if (term.source().access.isKnown())
    index = term.template is<mlir::linalg::IndexOp>()
                ? indexOf(term)
                : indexOfIota(term.source());
  if (!index || !(*index == Access::zero || Access::isAxis(*index)))
    return false;
  axes = Access::axesIn(*index);
  return true;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_COUNT_H
