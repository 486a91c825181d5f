// The evaluator's copies of the scalar ops in a linalg body.

#include "IR/Anchor.h"
#include "Kernels/Evaluator.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise::compiler;
using Values = Emitter::Values;

Value Evaluator::indexLanes(const Index &index, int64_t lanes) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Value base = emit.index(index.base);
  if (lanes == 1 || index.step == 0)
    return base;
  Value steps = builder.createOrFold<arith::MulIOp>(
      arith::ConstantOp::create(
          builder,
          builder.getIndexVectorAttr(llvm::to_vector(llvm::seq(lanes)))),
      emit.spread(emit.index(index.step), lanes));
  return arith::AddIOp::create(builder, emit.spread(base, lanes), steps);
}

Value Evaluator::onLanes(Operation &op, Values operands, int64_t lanes) {
  Type type = op.getResult(0).getType();
  if (skipsRoundings && isa<arith::ExtFOp>(op) &&
      op.getOperand(0).getType().isBF16())
    if (auto rounded = operands[0].getDefiningOp<arith::TruncFOp>();
        rounded && !rounded.getRoundingmode() &&
        getElementTypeOrSelf(rounded.getIn()) == type)
      return rounded.getIn();
  if (llvm::any_of(ValueRange(operands).getTypes(),
                   llvm::IsaPred<VectorType>)) {
    type = VectorType::get({lanes}, type);
    for (Value &operand : operands)
      operand = emit.spread(operand, lanes);
  }
  Operation *copy = clone(emit.builder, &op, type, operands);
  if (skipsRoundings && isa<arith::MulFOp, arith::AddFOp>(op))
    copy->setAttr("fastmath",
                  arith::FastMathFlagsAttr::get(
                      op.getContext(), arith::FastMathFlags::contract));
  return copy->getResult(0);
}

Value Evaluator::valueOf(Value scalar, const Scalars &scalars) {
  Value value = scalars.values.lookup(scalar);
  return value ? value : constant(scalar);
}

template <typename Map>
static std::optional<Index> indexOf(Value scalar, const Map &indices) {
  if (auto found = indices.find(scalar); found != indices.end())
    return found->second;
  std::optional<Poly> size = asSize(scalar);
  constexpr int64_t limit = int64_t(1) << 31;
  if (!size || size->constantTerm() <= -limit || size->constantTerm() >= limit)
    return std::nullopt;
  return Index{*size};
}

/// The result of `op`, if it is linear in the loops.
template <typename Map>
static std::optional<Index> linearResult(Operation &op, const Map &indices) {
  Type type = op.getResult(0).getType();
  if (!isa<arith::IndexCastOp, arith::AddIOp, arith::SubIOp, arith::MulIOp>(
          op) ||
      !(type.isIndex() || type.isInteger(64)))
    return std::nullopt;
  std::optional<Index> a = indexOf(op.getOperands().front(), indices),
                       b = indexOf(op.getOperands().back(), indices);
  if (!a || !b || isa<arith::IndexCastOp>(op))
    return b ? a : b;
  if (!isa<arith::MulIOp>(op))
    return *a + *b * (isa<arith::AddIOp>(op) ? 1 : -1);
  if (b->step != 0)
    std::swap(a, b);
  return b->step == 0 ? std::optional(*a * b->base) : std::nullopt;
}

static Value inAllLanes(ImplicitLocOpBuilder &builder, Value holds) {
  if (!isa<VectorType>(holds.getType()))
    return holds;
  return vector::ReductionOp::create(builder, vector::CombiningKind::AND,
                                     holds);
}

/// Positions that follow from the loops alone are cheaper to load one by one.
static bool readsAtData(tensor::ExtractOp read) {
  llvm::SetVector<Value> used(llvm::from_range, read.getIndices());
  for (size_t i = 0; i < used.size(); ++i) {
    Operation *op = used[i].getDefiningOp();
    if (!op || isa<tensor::ExtractOp>(op))
      return true;
    used.insert_range(op->getOperands());
  }
  return false;
}

Value Evaluator::lookUp(tensor::ExtractOp read, const Scalars &scalars,
                        int64_t lanes) {
  ImplicitLocOpBuilder &builder = emit.builder;
  Sizes sizes = sizesOf(read.getTensor());
  auto check = [&](Value index, const Poly &size) {
    int64_t count = isa<VectorType>(index.getType()) ? lanes : 1;
    Value isInside =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, index,
                              emit.spread(emit.index(size), count));
    cf::AssertOp::create(builder, read.getLoc(), inAllLanes(builder, isInside),
                         "an index is out of range");
  };
  auto checked = [&](Value first, const Poly &step, const Poly &size) -> Index {
    for (const Poly &distance : {Poly(0), step * (lanes - 1)})
      check(builder.createOrFold<arith::AddIOp>(first, emit.index(distance)),
            size);
    return {emit.bind(first, size), step};
  };
  auto isUniform = [&](Value scalar) {
    return !isa<VectorType>(valueOf(scalar, scalars).getType());
  };
  // How far apart the lanes of a subscript are, if that is known.
  auto stepOf = [&](Value scalar) -> std::optional<Poly> {
    if (std::optional<Index> index = indexOf(scalar, scalars.indices))
      return index->step;
    if (isUniform(scalar))
      return 0;
    auto sum = scalar.getDefiningOp<arith::AddIOp>();
    for (unsigned i = 0; sum && i < 2; ++i)
      if (std::optional<Index> index =
              indexOf(sum->getOperand(i), scalars.indices);
          index && isUniform(sum->getOperand(1 - i)))
        return index->step;
    return std::nullopt;
  };
  // With `lane`, only that one.
  auto indicesAt = [&](std::optional<int64_t> lane) {
    Indices at;
    for (auto [scalar, size] : llvm::zip(read.getIndices(), sizes)) {
      if (std::optional<Index> index = indexOf(scalar, scalars.indices))
        at.push_back(lane ? laneOf(*index, *lane)[0] : *index);
      else
        at.push_back(
            checked(emit.lane(valueOf(scalar, scalars), lane.value_or(0)),
                    lane ? 0 : *stepOf(scalar), size));
    }
    return at;
  };
  if (llvm::all_of(read.getIndices(), stepOf))
    return element(read.getTensor(), indicesAt(std::nullopt), lanes);
  if (std::optional<StoredTensor> table = storedAs(read.getTensor());
      table && table->origin.empty() && !table->layout.hasPanels() &&
      !table->layout.hasWords() && readsAtData(read)) {
    Values at;
    for (auto [scalar, size] : llvm::zip(read.getIndices(), sizes))
      check(at.emplace_back(valueOf(scalar, scalars)), size);
    return emit.loadEach(*table, at, lanes);
  }
  return emit.gather(lanes, [&](int64_t lane) {
    return element(read.getTensor(), indicesAt(lane), 1);
  });
}

Value Evaluator::iteration(linalg::LinalgOp op, ArrayRef<Index> loops,
                           Value total, int64_t lanes, ValueRange inputs) {
  Block &body = *op.getBlock();
  Scalars scalars;
  scalars.values[body.getArguments().back()] = total;
  for (OpOperand *input : op.getDpsInputOperands())
    if (Value argument = op.getMatchingBlockArgument(input);
        !argument.use_empty())
      scalars.values[argument] =
          inputs.empty()
              ? operandElement(input->get(), op.getMatchingIndexingMap(input),
                               loops, lanes)
              : inputs[input->getOperandNumber()];
  auto operandsOf = [&](Operation &scalar) {
    return llvm::map_to_vector(scalar.getOperands(), [&](Value operand) {
      return valueOf(operand, scalars);
    });
  };

  for (Operation &scalar : body.without_terminator()) {
    if (auto check = dyn_cast<cf::AssertOp>(scalar)) {
      clone(emit.builder, check, TypeRange(),
            inAllLanes(emit.builder, valueOf(check.getArg(), scalars)));
      continue;
    }
    Value result = scalar.getResult(0), value;
    if (auto loop = dyn_cast<linalg::IndexOp>(scalar)) {
      scalars.indices[result] = loops[loop.getDim()];
      value = indexLanes(loops[loop.getDim()], lanes);
    } else if (auto read = dyn_cast<tensor::ExtractOp>(scalar)) {
      value = lookUp(read, scalars, lanes);
    } else if (isa<SizeOp>(scalar)) {
      value = constant(result);
    } else {
      if (std::optional<Index> index = linearResult(scalar, scalars.indices))
        scalars.indices[result] = *index;
      value = onLanes(scalar, operandsOf(scalar), lanes);
      // A sum of products uses FMA here too, as in a register tile.
      if (isa<arith::AddFOp, arith::MulFOp>(scalar) &&
          op->hasAttr(rolesAttrName))
        value.getDefiningOp()->setAttr(
            "fastmath", arith::FastMathFlagsAttr::get(
                            op.getContext(), arith::FastMathFlags::contract));
    }
    scalars.values[result] = value;
  }
  std::optional<Gate> gate = Gate::of(op);
  return valueOf(gate ? gate->passed() : body.back().getOperand(0), scalars);
}
