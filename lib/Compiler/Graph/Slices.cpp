#include "Graph/Control.h"
#include "Graph/InPlace.h"
#include "IR/Layout.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

Value compiler::reshaped(MapBuilder &builder, Value tensor,
                         const Sizes &sizes) {
  Sizes old = sizesOf(tensor);
  auto allOf = [](size_t rank) -> SmallVector<ReassociationIndices> {
    if (rank == 0)
      return {};
    return {llvm::to_vector<2>(llvm::seq<int64_t>(rank))};
  };
  Type element = getElementTypeOrSelf(tensor);
  auto expand = [&](const Sizes &to, size_t numGrouped) -> Value {
    return tensor::ExpandShapeOp::create(
        builder, tensorType(to, element), tensor, allOf(numGrouped),
        llvm::map_to_vector(to, [&](const Poly &size) {
          return getAsOpFoldResult(buildSize(builder, builder.getLoc(), size));
        }));
  };
  if (old.size() > 1)
    tensor =
        tensor::CollapseShapeOp::create(builder, tensor, allOf(old.size()));
  if (!old.empty())
    tensor = castTo(builder, tensor, tensorType(product(old), element));
  if (old.empty() || sizes.size() > 1)
    tensor = expand(sizes, old.empty() ? 0 : sizes.size());
  setSizes(tensor, sizes);
  return tensor;
}

/// The place in the larger tensor along `dimension`, if `loop` runs along the
/// slice there.
static Value subscript(MapBuilder &builder,
                       OffsetSizeAndStrideOpInterface slice, unsigned dimension,
                       std::optional<unsigned> loop) {
  auto valueOf = [&](ArrayRef<OpFoldResult> all) {
    return getValueOrCreateConstantIndexOp(builder, builder.getLoc(),
                                           all[dimension]);
  };
  Value first = valueOf(slice.getMixedOffsets());
  if (!loop || isOneInteger(slice.getMixedSizes()[dimension]))
    return first;
  return builder.createOrFold<arith::AddIOp>(
      builder.createOrFold<arith::MulIOp>(
          linalg::IndexOp::create(builder, *loop),
          valueOf(slice.getMixedStrides())),
      first);
}

static Value lookUp(MapBuilder &builder, tensor::ExtractSliceOp slice) {
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  return builder.map(
      sizesOf(slice), getElementTypeOrSelf(slice), {}, [&](ValueRange) {
        SmallVector<Value> at;
        for (unsigned i = 0, loop = 0; i < dropped.size(); ++i)
          at.push_back(
              subscript(builder, slice, i,
                        dropped[i] ? std::nullopt : std::optional(loop++)));
        return tensor::ExtractOp::create(builder, slice.getSource(), at);
      });
}

/// A row is the last dimensions, as far as the slice takes all of them.
static Value scatter(MapBuilder &builder, tensor::InsertSliceOp slice,
                     const Sizes &part) {
  Sizes whole = sizesOf(slice.getDest());
  size_t rank = whole.size();
  while (rank > 0 && part[rank - 1] == whole[rank - 1] &&
         isZeroInteger(slice.getMixedOffsets()[rank - 1]))
    --rank;
  Sizes grid(ArrayRef(part).take_front(rank));
  Poly count = product(grid), length = product(ArrayRef(part).drop_front(rank));
  auto position = [&](ValueRange) {
    Value row = arith::ConstantIndexOp::create(builder, 0);
    for (unsigned i = 0; i < rank; ++i)
      row = builder.createOrFold<arith::AddIOp>(
          subscript(builder, slice, i, i),
          builder.createOrFold<arith::MulIOp>(
              row, buildSize(builder, builder.getLoc(), whole[i])));
    return row;
  };
  bool isOneRow = rank == 1 && isOneInteger(slice.getMixedSizes()[0]);
  Value positions =
      isOneRow ? box(builder, subscript(builder, slice, 0, std::nullopt))
               : builder.map(grid, builder.getIndexType(), {}, position);
  Value rows = reshaped(builder, slice.getSource(), {count, length}),
        target = reshaped(builder, slice.getDest(),
                          {product(ArrayRef(whole).take_front(rank)), length}),
        written = tensor::ScatterOp::create(
            builder, target.getType(), rows, target,
            reshaped(builder, positions, {count, 1}), ArrayRef<int64_t>{0},
            /*unique=*/true);
  setSizes(written, sizesOf(target));
  return reshaped(builder, written, whole);
}

/// Whether a loop carries the memory that `tensor` has once its writes are done
/// in place.
static bool isCarried(Value tensor) {
  while (auto write = behindViews(tensor).getDefiningOp<tensor::ScatterOp>())
    tensor = write.getDest();
  tensor = behindViews(tensor);
  return isa<BlockArgument>(tensor) &&
         isFlow(tensor.getParentBlock()->getParentOp());
}

void compiler::lowerMovingSlices(Program &program) {
  for (auto slice : graphOps<OffsetSizeAndStrideOpInterface>(program.main)) {
    std::optional<Sizes> part = asSizes(slice.getMixedSizes());
    if (!isFlow(slice->getParentOp()) || !part || part->empty() ||
        product(*part) == 0 || !isStorable(slice->getResult(0)))
      continue;
    OpBuilder outer(slice);
    MapBuilder builder(outer, slice.getLoc());
    bool moves = !asSizes(slice.getMixedOffsets());
    Value now;
    if (auto write = dyn_cast<tensor::InsertSliceOp>(*slice)) {
      if (moves || isCarried(write.getDest()))
        now = scatter(builder, write, *part);
    } else if (moves) {
      now = lookUp(builder, cast<tensor::ExtractSliceOp>(*slice));
    }
    if (!now)
      continue;
    Value old = slice->getResult(0), same = castTo(builder, now, old.getType());
    setSizes(same, sizesOf(old));
    old.replaceAllUsesWith(same);
    slice.erase();
  }
}
