// A linalg.generic whose body is being written.

#ifndef UPRAISE_MATCH_DETAIL_LOOPBODY_H
#define UPRAISE_MATCH_DETAIL_LOOPBODY_H

#include "upraise/Match/Linalg.h"
#include "upraise/Match/detail/DeadCode.h"
#include "upraise/Match/detail/Step.h"

#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace upraise::detail {

/// Whether the tensor of `element` has `shape`, given that its loops have. An
/// index of zero says nothing about a dimension's size.
inline bool spans(const Element &element, llvm::ArrayRef<int64_t> shape) {
  llvm::ArrayRef<int64_t> own = shapeOf(element.value);
  return succeeded(mlir::verifyCompatibleShape(own, shape)) &&
         llvm::all_of(llvm::seq<unsigned>(own.size()), [&](unsigned i) {
           return element.access[i] != Access::zero || own[i] == 1;
         });
}

/// `element` in a tensor that has a dimension for each axis that is merged in
/// it.
inline Element unmerged(mlir::OpBuilder &builder, const Element &element,
                        llvm::ArrayRef<Extent> extents) {
  if (!element.access.hasMerged())
    return element;
  mlir::Location loc = element.value.getLoc();
  llvm::SmallVector<mlir::ReassociationIndices> groups(element.access.size());
  llvm::SmallVector<mlir::OpFoldResult> sizes;
  llvm::SmallVector<int64_t> shape;
  llvm::SmallVector<Axis> indices;
  for (auto [dimension, group] : llvm::enumerate(groups)) {
    auto add = [&, &group = group](Axis index, const Extent &extent) {
      group.push_back(indices.size());
      indices.push_back(index);
      shape.push_back(extent.constant);
      sizes.push_back(extent.buildFolded(builder, loc));
    };
    Axis index = element.access[dimension];
    if (!Access::isMerged(index))
      add(index, ExtentTracer::dimensionOf(element.value, dimension));
    else
      for (Axis axis : Access::axesIn(index).list())
        add(axis, extents[axis]);
  }
  auto type = mlir::RankedTensorType::get(shape, element.type());
  mlir::Value source =
      castTo(builder, element.value,
             mlir::tensor::CollapseShapeOp::inferCollapsedType(type, groups));
  return {mlir::tensor::ExpandShapeOp::create(builder, loc, type, source,
                                              groups, sizes),
          Access::of(indices)};
}

/// `element` in a slice of its tensor, in which an axis with an offset or a
/// stride is a plain axis. No map can say that a loop is shorter than its
/// dimension.
inline Element sliced(mlir::OpBuilder &builder, Element element,
                      const Indices &indices, llvm::ArrayRef<Extent> extents) {
  mlir::Location loc = element.value.getLoc();
  unsigned rank = element.access.size();
  llvm::SmallVector<mlir::OpFoldResult> offsets(rank, builder.getIndexAttr(0)),
      strides(rank, builder.getIndexAttr(1)), sizes(rank);
  for (unsigned i = 0; i < rank; ++i) {
    if (!Access::isDerived(element.access[i]))
      continue;
    Formula formula = indices.formulaOf(element.access[i]).value();
    offsets[i] = builder.getIndexAttr(formula.offset);
    if (formula.digits.empty()) {
      sizes[i] = builder.getIndexAttr(1);
      element.access.set(i, Access::zero);
    } else if (const Digit &digit = formula.digits[0];
               formula.digits.size() == 1 && digit.isWholeAxis()) {
      sizes[i] = extents[digit.axis].buildFolded(builder, loc);
      strides[i] = builder.getIndexAttr(digit.scale);
      element.access.set(i, digit.axis);
    } else {
      offsets[i] = builder.getIndexAttr(0);
    }
  }
  if (llvm::count(sizes, mlir::OpFoldResult()) == rank)
    return element;
  for (auto [dimension, size] : llvm::enumerate(sizes))
    if (!size)
      size = extentOf(element.value, dimension).buildFolded(builder, loc);
  element.value = mlir::tensor::ExtractSliceOp::create(
      builder, loc, element.value, offsets, sizes, strides);
  return element;
}

class LoopBody {
public:
  /// Loop i of `generic` runs along `loops[i]`.
  LoopBody(mlir::RewriterBase &rewriter, mlir::linalg::GenericOp generic,
           llvm::ArrayRef<Axis> loops, Indices indices)
      : rewriter(rewriter), generic(generic), loops(loops), indices(indices) {}

  mlir::linalg::GenericOp op() const { return generic; }
  AxisSet axes() const { return indices.axesOf(Access::of(loops)); }

  /// The loop that runs along `axis`. An axis without one stays at zero.
  std::optional<unsigned> loopAlong(Axis axis) const {
    const Axis *found = llvm::find(loops, axis);
    if (found == loops.end())
      return std::nullopt;
    return found - loops.begin();
  }

  /// The block argument for an element of a tensor, added if need be.
  mlir::Value read(const Element &element) {
    mlir::AffineMap map = mapFor(element);
    for (mlir::OpOperand *input : generic.getDpsInputOperands())
      if (input->get() == element.value &&
          generic.getMatchingIndexingMap(input) == map)
        return generic.getMatchingBlockArgument(input);

    unsigned position = generic.getNumDpsInputs();
    llvm::SmallVector<mlir::AffineMap> maps = generic.getIndexingMapsArray();
    maps.insert(maps.begin() + position, map);
    rewriter.modifyOpInPlace(generic, [&] {
      generic.getInputsMutable().append(element.value);
      generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
      generic.getBody()->insertArgument(position, element.type(),
                                        element.value.getLoc());
    });
    return generic.getBody()->getArgument(position);
  }

  /// Drops unused inputs. If only a copy or one named op is left, that takes
  /// the generic's place, if it may go. Returns what now holds the first
  /// result.
  mlir::Value finish(DeadCode &dead) {
    dropUnusedInputs(dead);
    mlir::Value simpler =
        dead.mayErase(generic) && isPointwise() ? simplify() : mlir::Value();
    if (!simpler)
      return generic->getResult(0);
    dead.replace(generic, simpler);
    return simpler;
  }

private:
  mlir::AffineMap mapFor(const Element &element) {
    const Access &access = element.access;
    auto results = llvm::to_vector(
        indices.mapOf(access, loops, generic.getContext()).getResults());
    // A unit loop reads as well as a zero, and can keep the map an identity.
    for (auto [i, index] : llvm::enumerate(results))
      if (isZero(index) && access.size() == loops.size() &&
          shapeOf(element.value)[i] == 1 &&
          isUnit(loopExtents(Nest::of(generic), i)))
        index = rewriter.getAffineDimExpr(i);
    return mlir::AffineMap::get(loops.size(), 0, results, generic.getContext());
  }

  void dropUnusedInputs(DeadCode &dead) {
    for (unsigned i = generic.getNumDpsInputs(); i-- > 0;) {
      if (!generic.getBody()->getArgument(i).use_empty())
        continue;
      llvm::SmallVector<mlir::AffineMap> maps = generic.getIndexingMapsArray();
      maps.erase(maps.begin() + i);
      // An input may be all that gives a loop its extent.
      if (!inversePermutation(concatAffineMaps(maps, generic.getContext())))
        continue;
      dead.suspect(generic->getOperand(i));
      rewriter.modifyOpInPlace(generic, [&] {
        generic.getInputsMutable().erase(i);
        generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
        generic.getBody()->eraseArgument(i);
      });
    }
  }

  bool isPointwise() {
    return generic->getNumResults() == 1 && isOnPlainTensors(generic) &&
           generic.getMatchingIndexingMap(generic.getDpsInitOperand(0))
               .isIdentity();
  }

  /// What `scalar` is outside the body, if it needs no indexing there.
  mlir::Value outside(mlir::Value scalar) {
    if (scalar.getParentBlock() != generic.getBody())
      return scalar;
    auto argument = llvm::dyn_cast<mlir::BlockArgument>(scalar);
    if (!argument)
      return {};
    Access identity = Access::identity(loops.size());
    std::optional<Element> element =
        readOperand(Nest::of(generic), argument.getArgNumber(), identity);
    if (!element)
      return {};
    llvm::ArrayRef<int64_t> shape = shapeOf(generic.getResult(0));
    bool linesUp =
        !element->isTensor() ||
        (element->access == identity.into(shape) && spans(*element, shape));
    return linesUp ? element->value : mlir::Value();
  }

  mlir::Value simplify() {
    mlir::Block &block = *generic.getBody();
    mlir::Value yielded = block.getTerminator()->getOperand(0);
    auto type = llvm::cast<mlir::ShapedType>(generic.getType(0));
    auto isTensor = [](mlir::Value value) {
      return value && llvm::isa<mlir::TensorType>(value.getType());
    };
    mlir::OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(generic);
    if (llvm::hasNItems(block, 1) && isTensor(outside(yielded)))
      return castTo(rewriter, outside(yielded), type);

    mlir::Operation *only = &block.front();
    if (!llvm::hasNItems(block, 2) || yielded.getDefiningOp() != only ||
        !isNamedOp(only))
      return {};
    auto operands = llvm::map_to_vector(
        only->getOperands(), [&](mlir::Value value) { return outside(value); });
    if (llvm::is_contained(operands, mlir::Value()))
      return only->hasTrait<traits::OptionalMaps>() ? withMaps(only)
                                                    : mlir::Value();
    if (llvm::none_of(operands, isTensor))
      return {};
    // An activation has the type of its input, whatever its parameters are.
    if (llvm::isa<mlir::InferTypeOpInterface>(only) && !isTensor(operands[0]))
      return {};
    for (mlir::Value &operand : operands)
      if (isTensor(operand))
        operand = castTo(rewriter, operand,
                         type.clone(getElementTypeOrSelf(operand)));
    return rewriter
        .create(only->getLoc(), only->getName().getIdentifier(), operands, type,
                only->getAttrs())
        ->getResult(0);
  }

  /// The only op of the body as an op on tensors, with the generic's maps.
  mlir::Value withMaps(mlir::Operation *only) {
    llvm::SmallVector<mlir::Value> operands;
    llvm::SmallVector<mlir::AffineMap> maps;
    for (mlir::Value scalar : only->getOperands()) {
      mlir::OpOperand *read = scalar.getParentBlock() == generic.getBody()
                                  ? generic.getMatchingOpOperand(
                                        llvm::cast<mlir::BlockArgument>(scalar))
                                  : nullptr;
      operands.push_back(read ? read->get() : scalar);
      maps.push_back(
          read ? generic.getMatchingIndexingMap(read)
               : mlir::AffineMap::get(loops.size(), 0, generic.getContext()));
    }
    // Only a loop of one iteration can do without an operand for its size.
    auto type = llvm::cast<mlir::ShapedType>(generic.getType(0));
    for (auto [loop, size] : llvm::enumerate(type.getShape()))
      if (mlir::AffineExpr index = rewriter.getAffineDimExpr(loop);
          size != 1 && llvm::none_of(maps, [&](mlir::AffineMap map) {
            return map.getResultPosition(index);
          }))
        return {};
    mlir::NamedAttrList attributes(only->getAttrDictionary());
    attributes.set(operandMapsName, rewriter.getAffineMapArrayAttr(maps));
    return rewriter
        .create(only->getLoc(), only->getName().getIdentifier(), operands, type,
                attributes)
        ->getResult(0);
  }

  mlir::RewriterBase &rewriter;
  mlir::linalg::GenericOp generic;
  llvm::SmallVector<Axis, 8> loops;
  Indices indices;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_LOOPBODY_H
