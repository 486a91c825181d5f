// The element view's steps through ops that move elements: reshapes, slices,
// concats, pads and extracts.

#ifndef UPRAISE_MATCH_DETAIL_MOVES_H
#define UPRAISE_MATCH_DETAIL_MOVES_H

#include "upraise/Match/detail/Indices.h"

#include "llvm/ADT/TypeSwitch.h"

namespace upraise::detail {

/// The dimensions of `shape` in a group of a reshape whose size is not one.
inline llvm::SmallVector<unsigned, 4>
widerThanOne(mlir::Attribute group, llvm::ArrayRef<int64_t> shape) {
  llvm::SmallVector<unsigned, 4> dimensions;
  for (auto member :
       llvm::cast<mlir::ArrayAttr>(group).getAsRange<mlir::IntegerAttr>())
    if (shape[member.getInt()] != 1)
      dimensions.push_back(member.getInt());
  return dimensions;
}

/// Makes `formula` the index into one dimension of `tensor`, if it can be one.
inline bool setIndex(Access &access, unsigned dimension, mlir::Value tensor,
                     const Formula &formula, const Indices &indices,
                     bool isOnto = false) {
  std::optional<Axis> index =
      indices.indexOf(formula, shapeOf(tensor)[dimension], isOnto);
  if (index)
    access.set(dimension, *index);
  return index.has_value();
}

/// Ascending axes as one index. Unlike a formula, that allows dynamic sizes.
inline std::optional<Axis> mergeAxes(llvm::ArrayRef<unsigned> dimensions,
                                     const Access &access) {
  if (dimensions.size() == 1)
    return access[dimensions[0]];
  AxisSet all;
  for (unsigned dimension : dimensions) {
    Axis index = access[dimension];
    AxisSet next = Access::axesIn(index);
    if (index == Access::zero || Access::isDerived(index) ||
        (!all.empty() && all.list().back() >= next.list().front()))
      return std::nullopt;
    all = all | next;
  }
  return Access::merge(all);
}

inline std::optional<Element> stepThrough(mlir::tensor::ExpandShapeOp op,
                                          const Access &access,
                                          const Indices &indices) {
  mlir::Value source = op.getSrc();
  Access result = Access::zeros(op.getSrcType().getRank());
  for (auto [narrow, group] : llvm::enumerate(op.getReassociation())) {
    auto dimensions = widerThanOne(group, shapeOf(op));
    if (std::optional<Axis> index = mergeAxes(dimensions, access)) {
      result.set(narrow, *index);
      continue;
    }
    Formula whole;
    for (unsigned dimension : dimensions) {
      int64_t size = dimension == dimensions[0] ? 1 : shapeOf(op)[dimension];
      std::optional<Formula> part = indices.formulaOf(access[dimension]);
      if (!part || size <= 0)
        return std::nullopt;
      whole = whole * size + *part;
    }
    if (!setIndex(result, narrow, source, whole, indices))
      return std::nullopt;
  }
  return Element{source, result.into(shapeOf(source))};
}

/// Whether `index` was merged from one axis for each of `dimensions`.
inline bool splitsIntoAxes(Axis index, mlir::Value source,
                           llvm::ArrayRef<unsigned> dimensions,
                           const Frame &frame) {
  // The products of the sizes agree, so one size follows from positive others.
  bool isImplied = llvm::count_if(dimensions, [&](unsigned dimension) {
                     return shapeOf(source)[dimension] <= 0;
                   }) == 1;
  return Access::isMerged(index) &&
         llvm::equal(dimensions, Access::axesIn(index).list(),
                     [&](unsigned dimension, Axis axis) {
                       return (isImplied && shapeOf(source)[dimension] < 0) ||
                              agree({extentOf(source, dimension)},
                                    frame.extentsOf(axis));
                     });
}

inline std::optional<Element> stepThrough(mlir::tensor::CollapseShapeOp op,
                                          const Access &access,
                                          const Indices &indices) {
  mlir::Value source = op.getSrc();
  Access result = Access::zeros(shapeOf(source).size());
  for (auto [narrow, group] : llvm::enumerate(op.getReassociation())) {
    auto dimensions = widerThanOne(group, shapeOf(source));
    Axis index = access[narrow];
    if (dimensions.size() == 1)
      result.set(dimensions[0], index);
    if (dimensions.size() <= 1)
      continue;
    if (splitsIntoAxes(index, source, dimensions, indices.frame)) {
      for (auto [dimension, axis] :
           llvm::zip(dimensions, Access::axesIn(index).list()))
        result.set(dimension, axis);
      continue;
    }
    std::optional<Formula> rest = indices.formulaOf(index);
    for (unsigned dimension : llvm::reverse(llvm::drop_begin(dimensions))) {
      auto parts = rest ? indices.divide(*rest, shapeOf(source)[dimension])
                        : std::nullopt;
      if (!parts ||
          !setIndex(result, dimension, source, parts->remainder, indices))
        return std::nullopt;
      rest = parts->quotient;
    }
    if (!rest || !setIndex(result, dimensions[0], source, *rest, indices,
                           /*isOnto=*/!Access::isDerived(index)))
      return std::nullopt;
  }
  return Element{source, result};
}

inline std::optional<Element> stepThrough(mlir::tensor::ExtractSliceOp op,
                                          const Access &access,
                                          const Indices &indices) {
  mlir::Value source = op.getSource();
  llvm::SmallBitVector dropped = op.getDroppedDims();
  Access result = Access::zeros(dropped.size());
  unsigned own = 0;
  for (auto [dimension, start, size, step] : llvm::enumerate(
           op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())) {
    Axis index = dropped[dimension] ? Access::zero : access[own++];
    int64_t offset = getConstantIntValue(start).value_or(-1),
            stride = getConstantIntValue(step).value_or(0);
    if (!llvm::isUInt<31>(offset) || !llvm::isUInt<31>(stride) || stride == 0)
      return std::nullopt;
    if (offset == 0 && stride == 1 &&
        agree({traceExtent(extentOf(size))}, {extentOf(source, dimension)})) {
      result.set(dimension, index);
      continue;
    }
    std::optional<Formula> formula = indices.formulaOf(index);
    if (!formula || !setIndex(result, dimension, source,
                              *formula * stride + Formula{offset}, indices))
      return std::nullopt;
  }
  return Element{source, result.into(shapeOf(source))};
}

/// Makes an index one into `part`, which starts at `start`, if it stays there.
inline bool narrowTo(Access &access, unsigned dimension, mlir::Value part,
                     int64_t start, const Indices &indices) {
  Axis index = access[dimension];
  if (index != Access::zero && !Access::isDerived(index))
    return false;
  std::optional<Formula> formula = indices.formulaOf(index);
  if (formula)
    formula->offset -= start;
  return formula && indices.staysBelow(*formula, shapeOf(part)[dimension]) &&
         setIndex(access, dimension, part, *formula, indices);
}

/// Only where all iterations fall into one piece.
inline std::optional<Element>
stepThrough(mlir::tensor::ConcatOp op, Access access, const Indices &indices) {
  int64_t start = 0;
  for (mlir::Value piece : op.getInputs()) {
    int64_t size = shapeOf(piece)[op.getDim()];
    if (op.getInputs().size() == 1 ||
        narrowTo(access, op.getDim(), piece, start, indices))
      return Element{piece, access.into(shapeOf(piece))};
    if (size < 0)
      break;
    start += size;
  }
  return std::nullopt;
}

/// Only where no iteration falls into the padding.
inline std::optional<Element> stepThrough(mlir::tensor::PadOp op, Access access,
                                          const Indices &indices) {
  mlir::Value source = op.getSource();
  for (auto [dimension, low, high] :
       llvm::enumerate(op.getMixedLowPad(), op.getMixedHighPad())) {
    int64_t start = getConstantIntValue(low).value_or(-1);
    if (start < 0 || ((start > 0 || !isZeroInteger(high)) &&
                      !narrowTo(access, dimension, source, start, indices)))
      return std::nullopt;
  }
  return Element{source, access.into(shapeOf(source))};
}

LLVM_ATTRIBUTE_NOINLINE inline std::optional<Element>
stepThroughMove(mlir::Operation *op, const Access &access,
                const Indices &indices) {
  namespace tensor = mlir::tensor;
  if (!isOnPlainTensors(op))
    return std::nullopt;
  return llvm::TypeSwitch<mlir::Operation *, std::optional<Element>>(op)
      .Case<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
            tensor::ExtractSliceOp, tensor::ConcatOp, tensor::PadOp>(
          [&](auto move) { return stepThrough(move, access, indices); })
      .Default(std::optional<Element>());
}

/// `value`, without the casts that keep each index.
inline mlir::Value withoutIndexCasts(mlir::Value value) {
  while (auto cast = value.getDefiningOp<mlir::arith::IndexCastOp>()) {
    if (cast.getType().isInteger() && !cast.getType().isInteger(64))
      break;
    value = cast.getIn();
  }
  return value;
}

/// What the scalar `value` is in the iteration `loops` of the body around it.
inline std::optional<Formula> formulaOf(mlir::Value value, const Access &loops,
                                        const Indices &indices,
                                        unsigned depth = 6) {
  namespace arith = mlir::arith;
  using Kind = mlir::AffineExprKind;
  value = withoutIndexCasts(value);
  mlir::Operation *op = value.getDefiningOp();
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return Formula{*constant};
  if (auto index = llvm::dyn_cast_if_present<mlir::linalg::IndexOp>(op))
    return indices.formulaOf(loops[index.getDim()]);
  if (!op || op->getNumOperands() != 2 || depth == 0 ||
      !(value.getType().isIndex() || value.getType().isInteger(64)))
    return std::nullopt;
  auto a = formulaOf(op->getOperand(0), loops, indices, depth - 1);
  auto b = a ? formulaOf(op->getOperand(1), loops, indices, depth - 1) : a;
  if (!a || !b)
    return std::nullopt;
  if (llvm::isa<arith::SubIOp>(op) && b->digits.empty() && b->offset >= 0)
    return indices.combine(Kind::Add, *a, Formula{-b->offset});
  if (llvm::isa<arith::AddIOp, arith::MulIOp>(op))
    return indices.combine(llvm::isa<arith::AddIOp>(op) ? Kind::Add : Kind::Mul,
                           *a, *b);
  // These agree, since only what is not negative is divided.
  if (llvm::isa<arith::DivUIOp, arith::DivSIOp, arith::FloorDivSIOp>(op))
    return indices.combine(Kind::FloorDiv, *a, *b);
  if (llvm::isa<arith::RemUIOp, arith::RemSIOp>(op))
    return indices.combine(Kind::Mod, *a, *b);
  return std::nullopt;
}

/// For an extract in a linalg body, if it reads within the tensor in every
/// iteration, whatever branch it is in.
LLVM_ATTRIBUTE_NOINLINE inline std::optional<Element>
stepThrough(mlir::tensor::ExtractOp op, const Access &loops,
            const Indices &indices) {
  mlir::Value source = op.getTensor();
  if (!isPlainTensor(source.getType()) ||
      outsideBranches(source.getParentBlock()) ==
          outsideBranches(op->getBlock()))
    return std::nullopt;
  Access access = Access::zeros(op.getIndices().size());
  for (auto [dimension, index] : llvm::enumerate(op.getIndices())) {
    std::optional<Formula> formula = formulaOf(index, loops, indices);
    if (!formula)
      return std::nullopt;
    const Digit *digit = formula->soleDigit();
    bool isOnto = digit && digit->isWholeAxis() &&
                  agree({extentOf(source, dimension)},
                        indices.frame.extentsOf(digit->axis));
    if (!(isOnto || indices.staysBelow(*formula, shapeOf(source)[dimension])) ||
        !setIndex(access, dimension, source, *formula, indices, isOnto))
      return std::nullopt;
  }
  return Element{source, access};
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_MOVES_H
