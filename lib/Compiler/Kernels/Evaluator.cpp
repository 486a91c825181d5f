#include "Kernels/Evaluator.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Whether code written at the end of `block` can use `value`.
static bool isVisibleIn(Block *block, Value value) {
  return value.getParentRegion()->isAncestor(block->getParent());
}

Value Evaluator::element(Value tensor, ArrayRef<Index> at, int64_t lanes) {
  if (Value value = onPath.lookup(tensor))
    return value;
  if (llvm::all_of(at, [](const Index &index) { return index.step == 0; }))
    lanes = 1;
  for (const Known &each : llvm::reverse(known))
    if (each.tensor == tensor && each.lanes == lanes &&
        ArrayRef(each.at) == at &&
        isVisibleIn(emit.builder.getBlock(), each.value))
      return each.value;

  Value value = compute(tensor, at, lanes);
  if (!value)
    value = emit.gather(
        at, lanes, [&](const Indices &one) { return element(tensor, one, 1); });
  known.push_back({tensor, Indices(at), lanes, value});
  return value;
}

Value Evaluator::elementAfter(Value start, Value value, const Path &path,
                              Value result, int64_t lanes) {
  // Forwards, because undoing a reshape can lose track of the lanes.
  auto isOnPath = [&](Value tensor) { return path.contains(tensor); };
  onPath[start] = value;
  for (Operation &op : result.getParentBlock()->without_terminator()) {
    if (llvm::none_of(op.getOperands(), isOnPath))
      continue;
    Value tensor = op.getResult(0);
    Value next = isReshape(&op) ? onPath.at(op.getOperand(0))
                                : compute(tensor, path.at(tensor), lanes);
    onPath[tensor] = next;
  }
  value = onPath.at(result);
  onPath.clear();
  return value;
}

Value Evaluator::constant(Value value) {
  TypedAttr attribute = value.getDefiningOp<arith::ConstantOp>().getValue();
  if (auto splat = dyn_cast<SplatElementsAttr>(attribute))
    attribute = splat.getSplatValue<TypedAttr>();
  return arith::ConstantOp::create(emit.builder, attribute);
}

Value Evaluator::compute(Value tensor, ArrayRef<Index> at, int64_t lanes) {
  if (auto argument = dyn_cast<BlockArgument>(tensor))
    return emit.load(inputs[argument.getArgNumber()], at, lanes);
  Operation *op = cast<OpResult>(tensor).getOwner();
  if (auto generic = dyn_cast<linalg::GenericOp>(op))
    return structured(generic, at, lanes);
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    return padded(pad, at, lanes);
  if (isa<tensor::EmptyOp>(op))
    return arith::ConstantOp::create(
        emit.builder, emit.builder.getZeroAttr(getElementTypeOrSelf(tensor)));
  if (!isReshape(op))
    return constant(tensor);
  Value source = op->getOperand(0);
  // Row-major memory has any shape, with no arithmetic that could split lanes.
  if (auto input = dyn_cast<BlockArgument>(source))
    if (const StoredTensor &stored = inputs[input.getArgNumber()];
        stored.layout.isRowMajor())
      return emit.load({stored.memory, cast<RankedTensorType>(tensor.getType()),
                        Layout::rowMajor(at.size())},
                       at, lanes);
  std::optional<Indices> inSource =
      emit.space.reshape(at, shapeOf(tensor), shapeOf(source), lanes);
  return inSource ? element(source, *inSource, lanes) : Value();
}

Value Evaluator::padded(tensor::PadOp pad, ArrayRef<Index> at, int64_t lanes) {
  ImplicitLocOpBuilder &builder = emit.builder;
  ArrayRef<int64_t> shape = shapeOf(pad.getSource());
  Value isInside =
      arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  Indices inSource(at);
  for (auto [index, low, high, size] :
       llvm::zip(inSource, pad.getStaticLow(), pad.getStaticHigh(), shape)) {
    if (low == 0 && high == 0)
      continue;
    if (lanes > 1 && index.step != 0)
      return {};
    index.base = index.base - low;
    // Unsigned, an index below zero is too large as well.
    isInside = arith::AndIOp::create(
        builder, isInside,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                              emit.index(index.base), emit.index(size)));
  }
  Value padding = emit.spread(constant(pad.getConstantPaddingValue()), lanes);
  auto choice = scf::IfOp::create(builder, padding.getType(), isInside,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(choice.thenBlock());
  scf::YieldOp::create(
      builder, emit.spread(element(pad.getSource(), inSource, lanes), lanes));
  builder.setInsertionPointToEnd(choice.elseBlock());
  scf::YieldOp::create(builder, padding);
  return choice.getResult(0);
}

Value Evaluator::structured(linalg::GenericOp op, ArrayRef<Index> at,
                            int64_t lanes) {
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  AffineMap written = op.getIndexingMapsArray().back();
  Indices loops(extents.size(), emit.space.constant(0));
  for (auto [expr, index] : llvm::zip(written.getResults(), at))
    if (auto loop = dyn_cast<AffineDimExpr>(expr))
      loops[loop.getPosition()] = index;
  SmallVector<Span> open;
  for (auto [loop, extent] : llvm::enumerate(extents))
    if (!written.isFunctionOfDim(loop) && extent > 1)
      open.push_back({unsigned(loop), emit.space.constant(0).base, extent});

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
  return emit.gather(loops, lanes, [&](const Indices &one) {
    return operandElement(operand, map, one, 1);
  });
}

Value Evaluator::indexLanes(Index index, int64_t lanes) {
  Value base = emit.index(index.base);
  if (lanes == 1 || index.step == 0)
    return base;
  auto steps = llvm::map_to_vector(llvm::seq(lanes),
                                   [&](int64_t i) { return i * index.step; });
  return arith::AddIOp::create(
      emit.builder, emit.spread(base, lanes),
      arith::ConstantOp::create(emit.builder,
                                emit.builder.getIndexVectorAttr(steps)));
}

/// A copy of the scalar `op`, on vectors if any operand is one.
Value Evaluator::onLanes(Operation &op, Values operands, int64_t lanes) {
  Type type = op.getResult(0).getType();
  if (llvm::any_of(ValueRange(operands).getTypes(),
                   llvm::IsaPred<VectorType>)) {
    type = VectorType::get({lanes}, type);
    for (Value &operand : operands)
      operand = emit.spread(operand, lanes);
  }
  return clone(emit.builder, &op, type, operands)->getResult(0);
}

Value Evaluator::iteration(linalg::GenericOp op, ArrayRef<Index> loops,
                           Value total, int64_t lanes) {
  llvm::SmallDenseMap<Value, Value, 16> values{
      {op.getBody()->getArguments().back(), total}};
  for (OpOperand *input : op.getDpsInputOperands())
    if (Value argument = op.getMatchingBlockArgument(input);
        !argument.use_empty())
      values[argument] = operandElement(
          input->get(), op.getMatchingIndexingMap(input), loops, lanes);
  auto valueOf = [&](Value scalar) {
    Value value = values.lookup(scalar);
    return value ? value : constant(scalar);
  };
  for (Operation &scalar : op.getBody()->without_terminator()) {
    auto index = dyn_cast<linalg::IndexOp>(scalar);
    Value value =
        index ? indexLanes(loops[index.getDim()], lanes)
              : onLanes(scalar,
                        llvm::map_to_vector(scalar.getOperands(), valueOf),
                        lanes);
    values[scalar.getResult(0)] = value;
  }
  return valueOf(op.getBody()->getTerminator()->getOperand(0));
}
