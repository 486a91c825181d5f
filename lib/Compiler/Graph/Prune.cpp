// Where a slice takes one place along a dimension, as the last token's logits
// do, the ops before it compute only that place.

#include "Graph/Stages.h"
#include "IR/Anchor.h"
#include "IR/Flow.h"
#include "IR/Sizes.h"
#include "IR/Weights.h"
#include "upraise/Match/Traits.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

/// The elements of a tensor that have one index along one dimension. Where a
/// reshape has joined that with outer ones, they recur `count` times.
struct Plane {
  unsigned dimension;
  Poly index, period, count;
  bool operator==(const Plane &other) const {
    return dimension == other.dimension && index == other.index &&
           period == other.period;
  }
  Plane along(unsigned other) const { return {other, index, period, count}; }
};

/// For each operand, what a plane of the result reads of it. An operand without
/// a plane is read as a whole.
using Reads = SmallVector<std::optional<Plane>>;

class Pruner {
public:
  void visit(Operation *op);
  bool isIdle() const { return wanted.empty(); }
  void rewrite(Operation *op);

private:
  std::optional<Plane> planeReadBy(OpOperand &use) const;
  Value planeOf(OpBuilder &builder, Value tensor, const Plane &plane);
  Value computePlane(OpBuilder &builder, Operation *op, const Plane &plane);

  /// The ops of whose result only a plane is read.
  llvm::DenseMap<Operation *, Plane> wanted;
  llvm::DenseMap<Value, Value> computed;
};

} // namespace

static std::optional<Reads> follow(linalg::LinalgOp op, const Plane &plane) {
  auto loop = dyn_cast<AffineDimExpr>(
      op.getIndexingMapsArray().back().getResult(plane.dimension));
  if (!loop || op.hasIndexSemantics())
    return std::nullopt;
  // The columns are those of a weight, which is decoded and packed as a whole.
  if (std::optional<Reduction> roles = Reduction::of(op);
      roles && !llvm::is_contained(roles->rows, loop.getPosition()))
    return std::nullopt;
  Reads reads;
  for (AffineMap map : op.getIndexingMapsArray()) {
    std::optional<unsigned> own = map.getResultPosition(loop);
    if (llvm::count_if(map.getResults(), [&](AffineExpr index) {
          return index.isFunctionOfDim(loop.getPosition());
        }) != (own ? 1 : 0))
      return std::nullopt;
    reads.push_back(own ? std::optional(plane.along(*own)) : std::nullopt);
  }
  return reads;
}

static std::optional<Reads> follow(up::GroupOp group, const Plane &plane) {
  Operation *op = anchorOf(group);
  if (!isa_and_present<up::SoftmaxOp, up::LogSoftmaxOp, up::LayerNormOp,
                       up::RmsNormOp>(op) ||
      llvm::is_contained(
          op->getAttrOfType<DenseI64ArrayAttr>(axesName).asArrayRef(),
          plane.dimension))
    return std::nullopt;
  auto input = dyn_cast<BlockArgument>(op->getOperand(0));
  if (!input || op->getResult(0) != op->getBlock()->back().getOperand(0))
    return std::nullopt;
  Reads reads(group->getNumOperands());
  reads[input.getArgNumber()] = plane;
  return reads;
}

static std::optional<Reads> follow(tensor::CollapseShapeOp op,
                                   const Plane &plane) {
  ReassociationIndices parts = op.getReassociationIndices()[plane.dimension];
  Sizes sizes = sizesOf(op.getSrc());
  llvm::erase_if(parts, [&](int64_t part) { return sizes[part] == 1; });
  if (parts.size() == 1)
    return Reads{plane.along(parts.back())};
  if (parts.empty() || sizes[parts.back()] != plane.period)
    return std::nullopt;
  return Reads{Plane{unsigned(parts.back()), plane.index, plane.period, 1}};
}

static std::optional<Reads> follow(tensor::ExpandShapeOp op,
                                   const Plane &plane) {
  Plane joined = plane.along(op.getCorrespondingSourceDim(plane.dimension));
  Sizes sizes = sizesOf(op.getResult());
  ReassociationIndices parts = op.getReassociationIndices()[joined.dimension];
  for (int64_t part : parts) {
    if (part > plane.dimension && sizes[part] != 1)
      return std::nullopt;
    if (part < plane.dimension)
      joined.count = joined.count * sizes[part];
  }
  return Reads{joined};
}

/// Nothing if a plane of the result needs more than a plane of an operand.
static std::optional<Reads> follow(Operation *op, const Plane &plane) {
  return llvm::TypeSwitch<Operation *, std::optional<Reads>>(op)
      .Case<linalg::LinalgOp, up::GroupOp, tensor::CollapseShapeOp,
            tensor::ExpandShapeOp>([&](auto own) { return follow(own, plane); })
      .Default(std::nullopt);
}

std::optional<Plane> Pruner::planeReadBy(OpOperand &use) const {
  Operation *user = use.getOwner();
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(user)) {
    Sizes sizes = sizesOf(slice.getSource());
    for (auto [i, size] : llvm::enumerate(slice.getStaticSizes()))
      if (std::optional<Poly> index = asSize(slice.getMixedOffsets()[i]);
          index && size == 1 && sizes[i] != 1)
        return Plane{unsigned(i), *index, sizes[i], 1};
    return std::nullopt;
  }
  auto own = wanted.find(user);
  if (own == wanted.end())
    return std::nullopt;
  return (*follow(user, own->second))[use.getOperandNumber()];
}

/// The users of `op` come first.
void Pruner::visit(Operation *op) {
  auto isSized = [](Value value) {
    return !isa<ShapedType>(value.getType()) || hasSizes(value);
  };
  if (op->getNumResults() != 1 || op->use_empty() ||
      !hasSizes(op->getResult(0)) || isWeight(op->getResult(0)) ||
      !llvm::all_of(op->getOperands(), isSized) || !isMemoryEffectFree(op))
    return;
  std::optional<Plane> plane = planeReadBy(*op->use_begin());
  if (plane && follow(op, *plane) &&
      llvm::all_of(op->getUses(), [&](OpOperand &use) {
        return use.getOwner()->getBlock() == op->getBlock() &&
               planeReadBy(use) == plane;
      }))
    wanted[op] = *plane;
}

static Sizes sizesOfPlane(Value tensor, const Plane &plane) {
  Sizes sizes = sizesOf(tensor);
  sizes[plane.dimension] = plane.count;
  return sizes;
}

static void resize(Value tensor, const Sizes &sizes) {
  tensor.setType(tensorType(sizes, getElementTypeOrSelf(tensor)));
}

static SmallVector<OpFoldResult> buildSizes(OpBuilder &builder, Location loc,
                                            const Sizes &sizes) {
  return llvm::map_to_vector(sizes, [&](const Poly &size) {
    return getAsOpFoldResult(buildSize(builder, loc, size));
  });
}

Value Pruner::planeOf(OpBuilder &builder, Value tensor, const Plane &plane) {
  if (Value own = computed.lookup(tensor))
    return own;
  Location loc = tensor.getLoc();
  Sizes sizes = sizesOfPlane(tensor, plane);
  if (tensor.getDefiningOp<tensor::EmptyOp>())
    return buildEmpty(builder, loc, sizes, getElementTypeOrSelf(tensor));
  // Many ops share the zeros from which they start.
  auto fill = tensor.getDefiningOp<linalg::GenericOp>();
  if (fill && fill.getNumOperands() == 1 && isPure(fill) &&
      !fill.payloadUsesValueFromOperand(&fill->getOpOperand(0)) &&
      follow(fill.getOperation(), plane))
    return computePlane(builder, fill, plane);
  Sizes first(sizes.size()), strides(sizes.size(), 1);
  first[plane.dimension] = plane.index;
  if (plane.count != 1)
    strides[plane.dimension] = plane.period;
  Value slice = tensor::ExtractSliceOp::create(
      builder, loc, tensor, buildSizes(builder, loc, first),
      buildSizes(builder, loc, sizes), buildSizes(builder, loc, strides));
  setSizes(slice, sizes);
  return slice;
}

Value Pruner::computePlane(OpBuilder &builder, Operation *op,
                           const Plane &plane) {
  SmallVector<Value> operands(op->getOperands());
  Reads reads = *follow(op, plane);
  for (auto [operand, read] : llvm::zip(operands, reads))
    if (read)
      operand = planeOf(builder, operand, *read);
  Sizes sizes = sizesOfPlane(op->getResult(0), plane);
  Operation *copy = nullptr;
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    copy = tensor::ExpandShapeOp::create(
        builder, op->getLoc(),
        tensorType(sizes, expand.getResultType().getElementType()), operands[0],
        expand.getReassociationIndices(),
        buildSizes(builder, op->getLoc(), sizes));
  } else {
    copy = builder.clone(*op);
    copy->setOperands(operands);
  }
  SmallVector<Value> results{copy->getResult(0)};
  if (auto group = dyn_cast<up::GroupOp>(copy)) {
    resize(anchorOf(group)->getOperand(0), sizes);
    results.push_back(anchorOf(group)->getResult(0));
  }
  for (Value result : results) {
    resize(result, sizes);
    result.getDefiningOp()->removeAttr(shapeAttrName);
    setSizes(result, sizes);
  }
  return results[0];
}

/// The ops that `op` uses come first.
void Pruner::rewrite(Operation *op) {
  OpBuilder builder(op);
  if (auto own = wanted.find(op); own != wanted.end()) {
    Value plane = computePlane(builder, op, own->second);
    computed[op->getResult(0)] = plane;
  }
  auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
  if (!slice || !computed.contains(slice.getSource()))
    return;
  Value plane = computed.lookup(slice.getSource());
  if (hasSizes(slice) && sizesOf(slice) == sizesOf(plane))
    return slice.replaceAllUsesWith(plane);
  SmallVector<OpFoldResult> offsets = slice.getMixedOffsets();
  offsets[planeReadBy(slice.getSourceMutable())->dimension] =
      builder.getIndexAttr(0);
  Value rest = tensor::ExtractSliceOp::create(
      builder, op->getLoc(), slice.getType(), plane, offsets,
      slice.getMixedSizes(), slice.getMixedStrides());
  rest.getDefiningOp()->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  slice.replaceAllUsesWith(rest);
}

LogicalResult compiler::pruneUnread(Program &program) {
  SmallVector<Operation *> ops = graphOf(program.main);
  llvm::for_each(ops, markIfWeight);
  Pruner pruner;
  for (Operation *op : llvm::reverse(ops))
    pruner.visit(op);
  if (pruner.isIdle())
    return success();
  for (Operation *op : ops)
    pruner.rewrite(op);
  for (Operation *op : llvm::reverse(ops))
    if (isOpTriviallyDead(op))
      op->erase();
  return runPasses(program.module, "cse");
}
