// A concat or a pad as a choice by position.
//
// A piece is seen at a position that wraps around within it. So its elements
// exist in every iteration, and pieces of one size are seen at the same place.

#ifndef UPRAISE_MATCH_DETAIL_SPLICE_H
#define UPRAISE_MATCH_DETAIL_SPLICE_H

#include "upraise/Match/detail/Step.h"
#include "upraise/Match/detail/Versions.h"

namespace upraise::detail {

struct Piece {
  Element element;
  /// None for the fill of a pad.
  llvm::SmallVector<Window, 2> windows;
};

struct Splice {
  Arrangement arrangement;
  AxisSet axes;
  llvm::SmallVector<Piece, 2> pieces;
};

/// Cuts the dimension or loop `position` of `whole` into pieces of `sizes`. An
/// index counts from its piece's start if `isLocal`.
inline std::optional<Splice> cut(const Access &whole, unsigned position,
                                 llvm::ArrayRef<mlir::Value> values,
                                 llvm::ArrayRef<int64_t> sizes, bool isLocal,
                                 const Indices &indices) {
  std::optional<Formula> formula = indices.formulaOf(whole[position]);
  const Digit *digit = formula ? formula->soleDigit() : nullptr;
  if (!digit || digit->shift != 0 ||
      llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return std::nullopt;
  int64_t total = versions::sumOf(sizes), extent = indices.sizeOf(digit->axis);
  bool takesTurns = digit->modulus != 0;
  if (takesTurns ? digit->divisor != 1 || digit->modulus != total ||
                       total != int64_t(sizes.size()) || extent % total != 0
                 : extent != total * digit->divisor)
    return std::nullopt;

  Splice splice{takesTurns ? Arrangement::Interleave : Arrangement::Concat,
                AxisSet::only(digit->axis),
                {}};
  int64_t start = 0;
  for (auto [value, size] : llvm::zip(values, sizes)) {
    Window window = takesTurns ? Window::part(splice.arrangement, digit->axis,
                                              extent, start, total)
                               : Window{digit->axis, start * digit->divisor,
                                        size * digit->divisor};
    Digit place{digit->axis, window.place().shift, digit->divisor, size};
    std::optional<Axis> index =
        indices.indexOf(Formula::of(place) + Formula{isLocal ? 0 : start},
                        isLocal ? size : total);
    if (!index)
      return std::nullopt;
    Access access = whole;
    access.set(position, *index);
    splice.pieces.push_back(
        {{value, isLocal ? access.into(shapeOf(value)) : access}, {window}});
    start += size;
  }
  return splice;
}

inline std::optional<Splice> spliceOf(mlir::tensor::ConcatOp op,
                                      const Access &access,
                                      const Indices &indices) {
  llvm::SmallVector<mlir::Value> pieces = op.getInputs();
  auto sizes = llvm::map_to_vector(
      pieces, [&](mlir::Value piece) { return shapeOf(piece)[op.getDim()]; });
  return cut(access, op.getDim(), pieces, sizes, /*isLocal=*/true, indices);
}

inline std::optional<Splice> spliceOf(mlir::tensor::PadOp op, Access access,
                                      const Indices &indices) {
  mlir::Value source = op.getSource(), fill = op.getConstantPaddingValue();
  Splice splice{Arrangement::Pad, {}, {{}, {{fill, Access()}, {}}}};
  for (auto [dimension, low, high] :
       llvm::enumerate(op.getMixedLowPad(), op.getMixedHighPad())) {
    if (isZeroInteger(low) && isZeroInteger(high))
      continue;
    Window window{access[dimension], getConstantIntValue(low).value_or(-1),
                  shapeOf(source)[dimension]};
    if (!Access::isAxis(window.axis) || splice.axes.contains(window.axis) ||
        window.offset < 0 || window.size <= 0 ||
        indices.sizeOf(window.axis) < window.offset + window.size ||
        !setIndex(access, dimension, source, Formula::of(window.place()),
                  indices))
      return std::nullopt;
    splice.axes.insert(window.axis);
    splice.pieces[0].windows.push_back(window);
  }
  splice.pieces[0].element = {source, access.into(shapeOf(source))};
  return fill ? std::optional(splice) : std::nullopt;
}

/// `loop < bound ? below : above`, as a select or a branch.
struct Border {
  unsigned loop;
  int64_t bound;
  mlir::Value below, above;
};

inline std::optional<Border> borderOf(mlir::Value value) {
  using Predicate = mlir::arith::CmpIPredicate;
  mlir::Operation *op = value.getDefiningOp();
  if (!llvm::isa_and_present<mlir::scf::IfOp, mlir::arith::SelectOp>(op) ||
      op->getNumResults() != 1)
    return std::nullopt;
  auto test = op->getOperand(0).getDefiningOp<mlir::arith::CmpIOp>();
  auto index = test ? withoutIndexCasts(test.getLhs())
                          .getDefiningOp<mlir::linalg::IndexOp>()
                    : nullptr;
  int64_t bound = index ? getConstantIntValue(test.getRhs()).value_or(-1) : -1;
  if (!llvm::isUInt<31>(bound) || !isMemoryEffectFree(op))
    return std::nullopt;
  Predicate predicate = test.getPredicate();
  auto is = [&](auto... each) { return ((predicate == each) || ...); };
  // An index is not negative, so to equal 0 is to be at most 0.
  if (is(Predicate::eq, Predicate::ne) && bound != 0)
    return std::nullopt;
  bool isBelow = is(Predicate::ult, Predicate::slt, Predicate::ule,
                    Predicate::sle, Predicate::eq);
  bound += !is(Predicate::ult, Predicate::slt, Predicate::uge, Predicate::sge);
  return Border{unsigned(index.getDim()), bound,
                shownOperand(op, isBelow ? 1 : 2),
                shownOperand(op, isBelow ? 2 : 1)};
}

/// The size of one dimension of a tensor, or of one loop around a scalar.
inline int64_t sizeAt(const Element &element, unsigned position) {
  if (element.isTensor())
    return shapeOf(element.value)[position];
  mlir::Block *body =
      outsideBranches(mlir::Value(element.value).getParentBlock());
  Extents extents = loopExtents(Nest::of(body->getParentOp()), position);
  return extents.empty() ? Indices::unknown : extents.front().constant;
}

/// A concat that has been lowered to tests of a loop's index.
inline std::optional<Splice> spliceOfChoices(const Element &at,
                                             const Indices &indices) {
  llvm::SmallVector<mlir::Value> values{at.value};
  llvm::SmallVector<int64_t> sizes;
  unsigned loop = 0;
  for (std::optional<Border> border; (border = borderOf(values.back())) &&
                                     (sizes.empty() || border->loop == loop);) {
    loop = border->loop;
    sizes.push_back(border->bound - versions::sumOf(sizes));
    values.back() = border->below;
    values.push_back(border->above);
  }
  if (sizes.empty() || sizeAt(at, loop) < 0)
    return std::nullopt;
  sizes.push_back(sizeAt(at, loop) - versions::sumOf(sizes));
  std::optional<Splice> splice =
      cut(at.access, loop, values, sizes, /*isLocal=*/false, indices);
  if (splice)
    for (Piece &piece : splice->pieces)
      piece.element = operandElement(piece.element.value,
                                     mlir::Value(at.value).getParentBlock(),
                                     piece.element.access);
  return splice;
}

LLVM_ATTRIBUTE_NOINLINE inline std::optional<Splice>
spliceAt(const Element &at, const Indices &indices) {
  mlir::Operation *op = at.access.isKnown() ? definingOp(at.value) : nullptr;
  if (!op)
    return std::nullopt;
  if (!at.isTensor())
    return spliceOfChoices(at, indices);
  if (auto concat = llvm::dyn_cast<mlir::tensor::ConcatOp>(op))
    return isOnPlainTensors(op) ? spliceOf(concat, at.access, indices)
                                : std::nullopt;
  auto pad = llvm::dyn_cast<mlir::tensor::PadOp>(op);
  return pad && isOnPlainTensors(op) ? spliceOf(pad, at.access, indices)
                                     : std::nullopt;
}

/// `element`, with `value` in the place of `axis`. `from` reads its indices and
/// `to` makes the new ones.
inline std::optional<Element> moved(Element element, Axis axis,
                                    const Formula &value, const Indices &from,
                                    const Indices &to) {
  for (unsigned i = 0; i < element.access.size(); ++i) {
    if (!from.axesIn(element.access[i]).contains(axis))
      continue;
    std::optional<Formula> formula = from.formulaOf(element.access[i]);
    formula = formula ? to.substitute(*formula, axis, value) : formula;
    auto index =
        formula ? to.indexOf(*formula, sizeAt(element, i)) : std::nullopt;
    if (!index)
      return std::nullopt;
    element.access.set(i, *index);
  }
  return element;
}

/// The element that is `part` when it is moved into `window`, if the tensor of
/// `part` reaches along the whole axis.
inline std::optional<Element> widened(Element part, const Window &window,
                                      const Indices &indices) {
  Digit place = window.place();
  for (unsigned i = 0; i < part.access.size(); ++i) {
    std::optional<Formula> formula = Access::isDerived(part.access[i])
                                         ? indices.formulaOf(part.access[i])
                                         : std::nullopt;
    if (!formula)
      continue;
    for (Digit &digit : formula->digits) {
      place.scale = digit.scale;
      if (!(digit == place) || digit.scale % window.stride != 0)
        continue;
      digit = {window.axis, 0, 1, 0, digit.scale / window.stride};
      formula->offset -= window.offset * digit.scale;
      break;
    }
    if (!(*formula == indices.formulaOf(part.access[i])) &&
        indices.staysBelow(*formula, shapeOf(part.value)[i]) &&
        setIndex(part.access, i, part.value, *formula, indices))
      return part;
  }
  return std::nullopt;
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_SPLICE_H
