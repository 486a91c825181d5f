// The evaluator's steps from tensor to tensor.

#include "Kernels/Evaluator.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

Value Evaluator::element(Value tensor, ArrayRef<Index> at, int64_t lanes) {
  if (Value value = onPath.lookup(tensor))
    return value;
  if (llvm::all_of(at, [](const Index &index) { return index.step == 0; }))
    lanes = 1;
  for (const Known &each : llvm::reverse(known))
    if (each.tensor == tensor && each.lanes == lanes &&
        ArrayRef(each.at) == at && emit.canUse(each.value))
      return each.value;

  Value value = compute(tensor, at, lanes);
  if (!value)
    value = emit.gather(
        lanes, [&](int64_t i) { return element(tensor, laneOf(at, i), 1); });
  known.push_back({tensor, Indices(at), lanes, value});
  return value;
}

Value Evaluator::elementAfter(Value start, Value value, const Path &path,
                              int64_t lanes) {
  // Forwards, because undoing a reshape can lose track of the lanes.
  Block &contents = *start.getParentBlock();
  onPath[start] = value;
  for (Operation &op : contents.without_terminator()) {
    auto at = path.elements.find(op.getResult(0));
    if (at == path.elements.end() || at->first == start)
      continue;
    Value next = isa<linalg::GenericOp>(op)
                     ? compute(at->first, at->second, lanes)
                     : onPath.at(op.getOperand(0));
    onPath[at->first] = next;
  }
  value = onPath.at(contents.getTerminator()->getOperand(0));
  onPath.clear();
  return value;
}

Value Evaluator::constant(Value value) {
  if (auto size = value.getDefiningOp<SizeOp>())
    return emit.index(size.size());
  TypedAttr attribute = value.getDefiningOp<arith::ConstantOp>().getValue();
  if (auto splat = dyn_cast<SplatElementsAttr>(attribute))
    attribute = splat.getSplatValue<TypedAttr>();
  return arith::ConstantOp::create(emit.builder, attribute);
}

std::optional<StoredTensor> Evaluator::storedAs(Value tensor) const {
  if (auto stored = memory.find(tensor); stored != memory.end())
    return stored->second;
  // Row-major memory has any shape, with no arithmetic that could split lanes.
  Value first = tensor;
  while (!memory.contains(first) && isReshape(first.getDefiningOp()))
    first = first.getDefiningOp()->getOperand(0);
  if (!isa<BlockArgument>(first))
    return std::nullopt;
  const StoredTensor &stored = memory.at(first);
  if (!stored.layout.isRowMajor() || !stored.origin.empty())
    return std::nullopt;
  Sizes sizes = sizesOf(tensor);
  return StoredTensor{stored.memory, stored.element, sizes,
                      Layout::rowMajor(sizes.size())};
}

Value Evaluator::compute(Value tensor, ArrayRef<Index> at, int64_t lanes) {
  if (std::optional<StoredTensor> stored = storedAs(tensor))
    return emit.load(*stored, at, lanes);
  Operation *op = cast<OpResult>(tensor).getOwner();
  if (auto generic = dyn_cast<linalg::GenericOp>(op))
    return structured(generic, at, lanes);
  if (isa<tensor::PadOp, tensor::ConcatOp, tensor::InsertSliceOp>(op))
    return spliced(op, at, lanes);
  if (isa<tensor::ExtractSliceOp>(op))
    return element(op->getOperand(0), Box::of(op->getOpOperand(0))->outside(at),
                   lanes);
  if (isa<tensor::EmptyOp>(op))
    return arith::ConstantOp::create(
        emit.builder, emit.builder.getZeroAttr(getElementTypeOrSelf(tensor)));
  if (!isReshape(op))
    return constant(tensor);

  Value source = op->getOperand(0);
  std::optional<Indices> inSource =
      emit.space.reshape(at, sizesOf(tensor), sizesOf(source), lanes);
  return inSource ? element(source, *inSource, lanes) : Value();
}

/// In a loop, since only the vectors at a seam come here.
Value Evaluator::laneByLane(Value tensor, ArrayRef<Index> at, int64_t lanes) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Value zeros = arith::ConstantOp::create(
      builder, builder.getZeroAttr(
                   VectorType::get({lanes}, getElementTypeOrSelf(tensor))));
  return emit.loop({0, lanes}, zeros, [&](const Poly &i, ValueRange sofar) {
    Value scalar = element(tensor, laneOf(at, i), 1);
    return Values{vector::InsertOp::create(builder, scalar, sofar[0],
                                           OpFoldResult(emit.index(i)))};
  })[0];
}

/// Whether no vector can lie partly within `bound`.
static bool keepsLanesTogether(const Bound &bound, int64_t lanes) {
  const auto &[index, size] = bound;
  return index.step == 0 || (index.step == 1 && size.content() % lanes == 0 &&
                             index.base.content() % lanes == 0);
}

/// For a vector that lies partly in the source of `pad`: computes the nearest
/// one that lies wholly there, which must exist, and shifts it. Null if it
/// cannot.
Value Evaluator::shiftedIn(tensor::PadOp pad, Indices inSource, int64_t lanes) {
  auto moves = [](const Index &index) { return index.step != 0; };
  Index *along = llvm::find_if(inSource, moves);
  Type type = pad.getType().getElementType();
  if (llvm::count_if(inSource, moves) != 1 || along->step != 1 ||
      !type.isIntOrFloat() || type.isInteger(1))
    return {};
  Poly last = sizesOf(pad.getSource())[along - inSource.begin()] - lanes;
  Poly wanted = along->base;
  along->base = emit.min(emit.max(wanted, 0), last);
  Value padding = constant(pad.getConstantPaddingValue());
  StoredTensor room = emit.scratch(type, {3 * lanes});
  int64_t first = 0;
  for (Value part :
       {padding, element(pad.getSource(), inSource, lanes), padding})
    emit.store(part, room, Index{first++ * lanes, 1}, lanes);
  return emit.load(room, Index{wanted - along->base + lanes, 1}, lanes);
}

Value Evaluator::spliced(Operation *op, ArrayRef<Index> at, int64_t lanes) {
  Value result = op->getResult(0);
  bool isConcat = isa<tensor::ConcatOp>(op), canStraddle = false;
  struct Piece {
    Value tensor;
    Indices at;
    Bounds bounds;
  };
  SmallVector<Piece, 1> pieces;
  for (OpOperand &operand :
       op->getOpOperands().take_front(isConcat ? op->getNumOperands() : 1)) {
    Piece &piece = pieces.emplace_back(Piece{operand.get(), {}, {}});
    piece.at = Box::of(operand)->inside(at, sizesOf(result), piece.bounds);
    for (const Bound &bound : piece.bounds)
      canStraddle |= lanes > 1 && !keepsLanesTogether(bound, lanes);
  }

  auto spread = [&](Value value) { return Values{emit.spread(value, lanes)}; };
  auto background = [&] {
    auto pad = dyn_cast<tensor::PadOp>(op);
    return spread(pad ? constant(pad.getConstantPaddingValue())
                      : element(op->getOperand(1), at, lanes));
  };
  auto seam = [&] {
    auto pad = dyn_cast<tensor::PadOp>(op);
    auto moves = [](const Index &index) { return index.step != 0; };
    auto slowly = [&] { return spread(laneByLane(result, at, lanes)); };
    if (!pad || llvm::count_if(at, moves) != 1)
      return slowly();
    Poly room = sizesOf(pad.getSource())[llvm::find_if(at, moves) - at.begin()];
    auto shifting = [&] {
      Value shifted = shiftedIn(pad, pieces[0].at, lanes);
      return shifted ? spread(shifted) : slowly();
    };
    return emit.choose(emit.isAtMost(lanes, room), shifting, slowly);
  };
  auto otherwise = [&] {
    if (isConcat || !canStraddle)
      return isConcat ? seam() : background();
    Value isOutside = emit.isAtMost(1, 0);
    for (const auto &[index, size] : pieces[0].bounds)
      if (emit.space.isNonNegative(index.step))
        isOutside = emit.either(
            isOutside,
            emit.either(
                emit.isAtMost(index.base + index.step * (lanes - 1), -1),
                emit.isAtMost(size, index.base)));
    return emit.choose(isOutside, background, seam);
  };
  std::function<Values(size_t)> from = [&](size_t i) {
    if (i == pieces.size())
      return otherwise();
    auto inside = [&] {
      return spread(element(pieces[i].tensor, pieces[i].at, lanes));
    };
    if (isConcat && !canStraddle && i + 1 == pieces.size())
      return inside();
    return emit.choose(emit.isWithin(pieces[i].bounds, lanes), inside,
                       [&] { return from(i + 1); });
  };
  return from(0)[0];
}

Value Evaluator::structured(linalg::GenericOp op, ArrayRef<Index> at,
                            int64_t lanes) {
  AffineMap written = op.getIndexingMapsArray().back();
  Indices loops = loopsWriting(op, at);
  SmallVector<Span> open;
  std::optional<Gate> gate = Gate::of(op);
  if (gate) {
    std::optional<Span> span = passing(*gate, loops, lanes);
    if (!span)
      return {};
    open.push_back(*span);
  }
  for (auto [loop, extent] : llvm::enumerate(loopSizes(op)))
    if (!written.isFunctionOfDim(loop) && extent != 1 &&
        !(gate && gate->loop == loop))
      open.push_back({unsigned(loop), 0, extent});

  bool readsInit =
      !open.empty() || !op.getBody()->getArguments().back().use_empty();
  Value init = readsInit ? element(op.getOutputs()[0], at, lanes) : Value();
  return reduce(op, loops, open, init, lanes);
}

Value Evaluator::operandElement(Value operand, AffineMap map,
                                ArrayRef<Index> loops, int64_t lanes) {
  if (!isa<ShapedType>(operand.getType()))
    return constant(operand);
  if (std::optional<Indices> at = emit.space.apply(map, loops, lanes))
    return element(operand, *at, lanes);
  return emit.gather(lanes, [&](int64_t i) {
    return operandElement(operand, map, laneOf(loops, i), 1);
  });
}
