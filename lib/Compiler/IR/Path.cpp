#include "IR/Path.h"

#include <numeric>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::onlyMoves(linalg::GenericOp op) {
  return llvm::hasSingleElement(*op.getBody()) &&
         op.getNumReductionLoops() == 0 &&
         op.getIndexingMapsArray().back().isPermutation();
}

std::optional<Box> Box::of(OpOperand &piece) {
  Operation *op = piece.getOwner();
  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op)) {
    std::optional<Sizes> offsets = asSizes(slice.getMixedOffsets()),
                         sizes = asSizes(slice.getMixedSizes()),
                         strides = asSizes(slice.getMixedStrides());
    if (!offsets || !sizes || !strides)
      return std::nullopt;
    auto extract = dyn_cast<tensor::ExtractSliceOp>(op);
    return Box{*offsets, *sizes, *strides,
               extract ? extract.getDroppedDims()
                       : cast<tensor::InsertSliceOp>(op).getDroppedDims()};
  }
  Sizes sizes = sizesOf(piece.get());
  size_t rank = sizes.size();
  Box box{Sizes(rank), sizes, Sizes(rank, 1), llvm::SmallBitVector(rank)};
  if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    for (Value before : op->getOperands().take_front(piece.getOperandNumber()))
      box.offsets[concat.getDim()] += sizesOf(before)[concat.getDim()];
    return box;
  }
  std::optional<Sizes> low = asSizes(cast<tensor::PadOp>(op).getMixedLowPad());
  if (!low)
    return std::nullopt;
  box.offsets = *low;
  return box;
}

bool Box::isDense() const {
  return llvm::all_of(strides, [](const Poly &stride) { return stride == 1; });
}

Indices Box::outside(ArrayRef<Index> inner) const {
  Indices outer;
  for (auto [i, offset] : llvm::enumerate(offsets))
    outer.push_back(Index{offset} + (dropped[i]
                                         ? Index()
                                         : inner.consume_front() * strides[i]));
  return outer;
}

Indices Box::inside(ArrayRef<Index> outer, ArrayRef<Poly> outerSizes,
                    Bounds &bounds) const {
  Indices inner;
  for (auto [i, offset] : llvm::enumerate(offsets)) {
    Index index{outer[i].base - offset, outer[i].step};
    if (offset != 0 || sizes[i] != outerSizes[i])
      bounds.push_back({index, sizes[i]});
    if (!dropped[i])
      inner.push_back(sizes[i] == 1 ? Index() : index);
  }
  return inner;
}

Indices compiler::loopsWriting(linalg::LinalgOp op, ArrayRef<Index> at) {
  Indices loops(op.getNumLoops());
  AffineMap written = op.getIndexingMapsArray().back();
  for (auto [expr, index] : llvm::zip(written.getResults(), at))
    if (auto loop = dyn_cast<AffineDimExpr>(expr))
      loops[loop.getPosition()] = index;
  return loops;
}

int64_t compiler::repeatsAlong(AffineMap map, unsigned loop) {
  int64_t count = 0;
  for (AffineExpr index : map.getResults()) {
    if (!index.isFunctionOfDim(loop))
      continue;
    auto quotient = dyn_cast<AffineBinaryOpExpr>(index);
    auto divisor = index.getKind() == AffineExprKind::FloorDiv &&
                           isa<AffineDimExpr>(quotient.getLHS())
                       ? dyn_cast<AffineConstantExpr>(quotient.getRHS())
                       : nullptr;
    count = std::gcd(count, divisor ? divisor.getValue() : 1);
  }
  return count;
}

/// The one iteration in which `op` reads the element `at` of `operand`.
static std::optional<Indices> readerOf(linalg::LinalgOp op, OpOperand &operand,
                                       ArrayRef<Index> at) {
  Sizes extents = loopSizes(op);
  Indices loops(extents.size());
  AffineMap map = op.getMatchingIndexingMap(&operand);
  for (auto [expr, index, size] :
       llvm::zip(map.getResults(), at, sizesOf(operand.get()))) {
    if (size == 1)
      continue;
    auto loop = dyn_cast<AffineDimExpr>(expr);
    if (!loop || extents[loop.getPosition()] == 1)
      return std::nullopt;
    loops[loop.getPosition()] = index;
    extents[loop.getPosition()] = 1;
  }
  return product(extents) == 1 ? std::optional(loops) : std::nullopt;
}

static std::optional<Indices> follow(OpOperand &use, ArrayRef<Index> at,
                                     IndexSpace &space, int64_t lanes,
                                     Bounds &bounds, bool &leavesGaps) {
  Operation *op = use.getOwner();
  if (isReshape(op))
    return space.reshape(at, sizesOf(use.get()), sizesOf(op->getResult(0)),
                         lanes);
  if (isa<tensor::ExtractSliceOp>(op)) {
    Box box = *Box::of(use);
    if (!box.isDense())
      return std::nullopt;
    return box.inside(at, sizesOf(use.get()), bounds);
  }
  if (isa<tensor::PadOp, tensor::ConcatOp, tensor::InsertSliceOp>(op)) {
    leavesGaps = true;
    if (isa<tensor::InsertSliceOp>(op) && use.getOperandNumber() == 1)
      return Indices(at);
    return Box::of(use)->outside(at);
  }
  auto generic = dyn_cast<linalg::GenericOp>(op);
  std::optional<Indices> loops =
      generic ? readerOf(generic, use, at) : std::nullopt;
  if (!loops)
    return std::nullopt;
  return space.apply(generic.getIndexingMapsArray().back(), *loops, lanes);
}

std::optional<Path> compiler::followToResult(Value source, ArrayRef<Index> at,
                                             IndexSpace &space, int64_t lanes) {
  Operation *yield = source.getParentBlock()->getTerminator();
  return followTo(yield, source, at, space, lanes);
}

std::optional<Path> compiler::followTo(Operation *end, Value source,
                                       ArrayRef<Index> at, IndexSpace &space,
                                       int64_t lanes) {
  Block &contents = *source.getParentBlock();
  Path path;
  path.elements[source] = Indices(at);
  llvm::SmallDenseMap<Value, Bounds> boundsOf;
  for (Operation &op : contents.without_terminator()) {
    for (OpOperand &operand : op.getOpOperands()) {
      auto from = path.elements.find(operand.get());
      if (from == path.elements.end() || &op == end)
        continue;
      Bounds bounds = boundsOf.lookup(operand.get());
      std::optional<Indices> to =
          follow(operand, from->second, space, lanes, bounds, path.leavesGaps);
      // Ways through different slices, as in x[0] * x[1], can end at one index
      // and still start from different elements.
      Value next = op.getResult(0);
      if (!to || path.elements.try_emplace(next, *to).first->second != *to ||
          boundsOf.try_emplace(next, bounds).first->second != bounds)
        return std::nullopt;
    }
  }
  for (Value tensor : end->getOperands())
    llvm::append_range(path.bounds, boundsOf.lookup(tensor));
  // A table that a body looks up in may be read anywhere.
  for (Value tensor : llvm::make_first_range(path.elements))
    if (llvm::any_of(tensor.getUsers(), llvm::IsaPred<tensor::ExtractOp>))
      return std::nullopt;
  auto isOnPath = [&](Value tensor) { return path.elements.contains(tensor); };
  if (llvm::none_of(end->getOperands(), isOnPath))
    return std::nullopt;
  return path;
}

std::optional<Poly> compiler::offsetInInput(Value tensor, ArrayRef<Index> at,
                                            IndexSpace &space) {
  Operation *op = tensor.getDefiningOp();
  if (!op)
    return space.offset(at, sizesOf(tensor), Layout::of(tensor), 1)->base;
  if (isReshape(op))
    return offsetInInput(
        op->getOperand(0),
        *space.reshape(at, sizesOf(tensor), sizesOf(op->getOperand(0)), 1),
        space);
  if (isa<tensor::ExtractSliceOp>(op))
    return offsetInInput(op->getOperand(0),
                         Box::of(op->getOpOperand(0))->outside(at), space);
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic || !onlyMoves(generic))
    return std::nullopt;
  auto moved = dyn_cast<BlockArgument>(generic.getBody()->back().getOperand(0));
  if (!moved || moved.getOwner() != generic.getBody())
    return std::nullopt;
  OpOperand &source = op->getOpOperand(moved.getArgNumber());
  if (!hasSizes(source.get()))
    return std::nullopt;
  return offsetInInput(source.get(),
                       *space.apply(generic.getMatchingIndexingMap(&source),
                                    loopsWriting(generic, at), 1),
                       space);
}
