#include "Graph/Infer.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/Traits.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isTracked(Type type) {
  return type.isIndex() || type.isInteger(64) || type.isInteger(1);
}

std::optional<Poly> SizeInference::numberOf(OpFoldResult value) const {
  auto result = dyn_cast<Value>(value);
  if (!result)
    return asSize(value);
  auto found = numbers.find(result);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Sizes>
SizeInference::numbersOf(ArrayRef<OpFoldResult> all) const {
  Sizes sizes;
  for (OpFoldResult each : all) {
    std::optional<Poly> number = numberOf(each);
    if (!number)
      return std::nullopt;
    sizes.push_back(*number);
  }
  return sizes;
}

std::optional<Poly> SizeInference::compare(arith::CmpIOp op, const Poly &a,
                                           const Poly &b) {
  using Predicate = arith::CmpIPredicate;
  Predicate predicate = op.getPredicate();
  Symbols::Range x = symbols.rangeOf(a), y = symbols.rangeOf(b);
  if (op.getLhs().getType().isInteger(1) ||
      (predicate >= Predicate::ult && (x.low < 0 || y.low < 0)))
    return std::nullopt;
  bool isApart = x.high < y.low || y.high < x.low;
  if (!isApart && !(a.isModerate() && b.isModerate()))
    return std::nullopt;
  Poly lead = isApart ? Poly(x.high < y.low ? -1 : 1) : a - b, test;
  switch (predicate) {
  case Predicate::eq:
    test = 0 - lead * lead;
    break;
  case Predicate::ne:
    test = lead * lead - 1;
    break;
  case Predicate::slt:
  case Predicate::ult:
    test = -1 - lead;
    break;
  case Predicate::sle:
  case Predicate::ule:
    test = 0 - lead;
    break;
  case Predicate::sgt:
  case Predicate::ugt:
    test = lead - 1;
    break;
  case Predicate::sge:
  case Predicate::uge:
    test = lead;
    break;
  }
  if (symbols.isNonNegative(test))
    return 1;
  if (symbols.isNonNegative(-1 - test))
    return 0;
  tests[op] = test;
  return std::nullopt;
}

std::optional<Poly> SizeInference::arithmetic(Operation *op, const Poly &a,
                                              const Poly &b) {
  using namespace arith;
  Symbols::Range x = symbols.rangeOf(a), y = symbols.rangeOf(b);
  if (isa<MinUIOp, MaxUIOp, DivUIOp, RemUIOp, CeilDivUIOp, RemSIOp>(op) &&
      (x.low < 0 || y.low < 0))
    return std::nullopt;
  bool isMin = isa<MinSIOp, MinUIOp>(op), isMax = isa<MaxSIOp, MaxUIOp>(op);
  if ((isMin || isMax) && (x.high <= y.low || y.high <= x.low))
    return isMin == (x.high <= y.low) ? a : b;
  // Larger constants, such as the end of an open slice, are only compared.
  if (!a.isModerate() || !b.isModerate())
    return std::nullopt;
  if (isMin || isMax)
    return symbols.choice(isMin ? b - a : a - b, a, b);
  if (isa<AddIOp>(op))
    return a + b;
  if (isa<SubIOp>(op))
    return a - b;
  if (isa<MulIOp>(op))
    return a * b;
  if (std::optional<int64_t> mask = b.constant();
      mask && isa<AndIOp, OrIOp, XOrIOp>(op)) {
    int64_t unit = *mask < 0 ? -*mask : *mask + 1;
    if (!llvm::isPowerOf2_64(unit))
      return std::nullopt;
    Poly rounded = symbols.quotient(a, unit) * unit;
    Poly common = *mask < 0 ? rounded : a - rounded;
    return isa<AndIOp>(op) ? common : a + b - common * (isa<OrIOp>(op) ? 1 : 2);
  }
  if (isa<FloorDivSIOp>(op) && y.high < 0)
    return symbols.quotient(0 - a, 0 - b);
  if (!symbols.isNonNegative(b - 1) || y.low < 1)
    return std::nullopt;
  if (isa<DivUIOp, FloorDivSIOp>(op) ||
      (isa<DivSIOp>(op) && symbols.isNonNegative(a)))
    return symbols.quotient(a, b);
  if (isa<DivSIOp>(op))
    return symbols.choice(a, symbols.quotient(a, b),
                          symbols.quotient(a + b - 1, b));
  if (isa<CeilDivSIOp, CeilDivUIOp>(op))
    return symbols.quotient(a + b - 1, b);
  if (isa<RemSIOp, RemUIOp>(op))
    return a - symbols.quotient(a, b) * b;
  return std::nullopt;
}

std::optional<Poly> SizeInference::testOf(Value bit) const {
  if (std::optional<Poly> known = numberOf(bit))
    return *known - 1;
  auto found = tests.find(bit);
  return found == tests.end() ? std::nullopt : std::optional(found->second);
}

void SizeInference::combineTests(Operation *op) {
  std::optional<Poly> a = testOf(op->getOperand(0)),
                      b = testOf(op->getOperand(1));
  if (a && b)
    tests[op->getResult(0)] = symbols.choice(*a,
                                             isa<arith::AndIOp>(op)  ? *b
                                             : isa<arith::OrIOp>(op) ? 0
                                                                     : -1 - *b,
                                             isa<arith::AndIOp>(op) ? -1 : *b);
}

static std::optional<Formula::Kind> kindOf(Operation *op) {
  using Kind = Formula::Kind;
  return llvm::StringSwitch<std::optional<Kind>>(op->getName().getStringRef())
      .Case(arith::AddFOp::getOperationName(), Kind::Add)
      .Case(arith::SubFOp::getOperationName(), Kind::Subtract)
      .Case(arith::MulFOp::getOperationName(), Kind::Multiply)
      .Case(arith::DivFOp::getOperationName(), Kind::Divide)
      .Case(arith::MinimumFOp::getOperationName(), Kind::Minimum)
      .Case(arith::MaximumFOp::getOperationName(), Kind::Maximum)
      .Case(math::PowFOp::getOperationName(), Kind::Power)
      .Case(math::SqrtOp::getOperationName(), Kind::SquareRoot)
      .Case(math::Log2Op::getOperationName(), Kind::Log2)
      .Case(math::FloorOp::getOperationName(), Kind::Floor)
      .Case(math::CeilOp::getOperationName(), Kind::Ceil)
      .Case(math::TruncOp::getOperationName(), Kind::Truncate)
      .Case(math::RoundEvenOp::getOperationName(), Kind::RoundToEven)
      .Default(std::nullopt);
}

std::optional<Formula> SizeInference::formulaOf(Operation *op) const {
  if (APFloat value(0.0); matchPattern(op, m_ConstantFloat(&value)))
    return Formula::ofConstant(value.convertToDouble());
  if (isa<arith::SIToFPOp>(op) && !op->getOperand(0).getType().isInteger(1))
    if (std::optional<Poly> size = numberOf(op->getOperand(0)))
      return Formula::ofSize(*size);
  std::optional<Formula::Kind> kind = kindOf(op);
  if (!kind)
    return std::nullopt;
  Formula formula{*kind, {}};
  for (Value operand : op->getOperands()) {
    auto found = formulas.find(operand);
    if (found == formulas.end())
      return std::nullopt;
    formula.operands.push_back(found->second);
  }
  // A formula is a tree, which repeats each value that is used twice.
  constexpr unsigned maxSteps = 100;
  return formula.numSteps() <= maxSteps ? std::optional(formula) : std::nullopt;
}

std::optional<Poly> SizeInference::evaluate(Operation *op) {
  Value result = op->getResult(0);
  bool isBit = result.getType().isInteger(1);
  if (std::optional<Poly> size = asSize(result))
    return isBit ? Poly(*size != 0) : *size;
  if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    auto position = uint64_t(dim.getConstantIndex().value_or(-1));
    if (hasSizes(dim.getSource()) && position < sizesOf(dim.getSource()).size())
      return sizesOf(dim.getSource())[position];
    return std::nullopt;
  }
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    std::optional<Poly> a = numberOf(select.getTrueValue()),
                        b = numberOf(select.getFalseValue());
    if (std::optional<Poly> bit = numberOf(select.getCondition()))
      return *bit == 1 ? a : b;
    auto test = tests.find(select.getCondition());
    if (isBit || test == tests.end() || !a || !b || !a->isModerate() ||
        !b->isModerate())
      return std::nullopt;
    return symbols.choice(test->second, *a, *b);
  }

  if (isa<arith::FPToSIOp>(op) && !isBit)
    if (auto found = formulas.find(op->getOperand(0)); found != formulas.end())
      return symbols.wholePart(found->second);
  if (isa<arith::ExtUIOp, arith::IndexCastUIOp>(op))
    if (std::optional<Poly> test = op->getOperand(0).getType().isInteger(1)
                                       ? testOf(op->getOperand(0))
                                       : std::nullopt)
      return symbols.choice(*test, 1, 0);

  for (Value operand : op->getOperands())
    if (isBit && isa<arith::AndIOp, arith::OrIOp>(op) &&
        numberOf(operand) == Poly(isa<arith::OrIOp>(op)))
      return numberOf(operand);

  std::optional<Sizes> x =
      numbersOf(llvm::to_vector_of<OpFoldResult>(op->getOperands()));
  if (!x && isBit && isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
    combineTests(op);
  if (!x || x->empty() || x->size() > 2)
    return std::nullopt;
  if (x->size() == 1) {
    bool isFromBit = op->getOperand(0).getType().isInteger(1);
    bool keepsValue = !isFromBit && !isBit && isa<arith::IndexCastOp>(op);
    return keepsValue ? std::optional(x->front()) : std::nullopt;
  }
  const Poly &a = x->front(), &b = x->back();
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compare(comparison, a, b);
  if (!isBit)
    return arithmetic(op, a, b);
  if (isa<arith::AndIOp>(op))
    return a * b;
  if (isa<arith::OrIOp>(op))
    return a + b - a * b;
  return isa<arith::XOrIOp>(op) ? std::optional(Poly(a != b)) : std::nullopt;
}

static std::optional<Sizes> like(Value tensor) {
  return hasSizes(tensor) ? std::optional(sizesOf(tensor)) : std::nullopt;
}

/// Those of the tensor that `loop` starts with, if no iteration changes them.
static std::optional<Sizes> carriedSizes(scf::ForOp loop, unsigned number) {
  std::optional<Sizes> sizes = like(loop.getInitArgs()[number]);
  llvm::SetVector<Value> sources;
  sources.insert(loop.getYieldedValues()[number]);
  auto addCarried = [&](scf::ForOp inner, unsigned i) {
    sources.insert(inner.getInitArgs()[i]);
    sources.insert(inner.getYieldedValues()[i]);
  };
  for (size_t i = 0; i < sources.size(); ++i) {
    Value tensor = sources[i];
    if (hasSizes(tensor)) {
      if (like(tensor) != sizes)
        return std::nullopt;
    } else if (auto argument = dyn_cast<BlockArgument>(tensor)) {
      auto owner = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp());
      if (!owner)
        return std::nullopt;
      addCarried(owner, argument.getArgNumber() - 1);
    } else {
      auto result = cast<OpResult>(tensor);
      unsigned position = result.getResultNumber();
      Operation *op = result.getOwner();
      if (auto inner = dyn_cast<scf::ForOp>(op)) {
        addCarried(inner, position);
      } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
        sources.insert(branch.thenYield().getOperand(position));
        sources.insert(branch.elseYield().getOperand(position));
      } else if (auto destined = dyn_cast<DestinationStyleOpInterface>(op)) {
        sources.insert(destined.getTiedOpOperand(result)->get());
      } else {
        return std::nullopt;
      }
    }
  }
  return sizes;
}

std::optional<Sizes> SizeInference::infer(OpResult result) {
  using Result = std::optional<Sizes>;
  Operation *op = result.getOwner();
  auto type = cast<RankedTensorType>(result.getType());
  Builder builder(op->getContext());
  if (isa<tensor::EmptyOp, tensor::GenerateOp, tensor::SplatOp>(op))
    return numbersOf(getMixedValues(
        type.getShape(), op->getOperands().take_back(type.getNumDynamicDims()),
        builder));
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    return numbersOf(expand.getMixedOutputShape());
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    SmallVector<OpFoldResult> kept;
    for (auto [i, size] : llvm::enumerate(slice.getMixedSizes()))
      if (!slice.getDroppedDims()[i])
        kept.push_back(size);
    return numbersOf(kept);
  }
  if (auto reshape = dyn_cast<tensor::ReshapeOp>(op)) {
    if (DenseIntElementsAttr known;
        matchPattern(reshape.getShape(), m_Constant(&known)))
      return llvm::map_to_vector<4>(
          known, [](const APInt &size) { return Poly(size.getSExtValue()); });
    auto list = reshape.getShape().getDefiningOp<tensor::FromElementsOp>();
    return list
               ? numbersOf(llvm::to_vector_of<OpFoldResult>(list.getElements()))
               : Result();
  }
  if (auto fresh = dyn_cast<bufferization::AllocTensorOp>(op))
    return fresh.getCopy()
               ? like(fresh.getCopy())
               : numbersOf(getMixedValues(type.getShape(),
                                          fresh.getDynamicSizes(), builder));
  if (auto held = dyn_cast<bufferization::ToTensorOp>(op)) {
    Operation *origin = held.getBuffer().getDefiningOp();
    while (isa_and_present<memref::CastOp>(origin))
      origin = origin->getOperand(0).getDefiningOp();
    if (auto fresh = dyn_cast_if_present<memref::AllocOp>(origin))
      return numbersOf(fresh.getMixedSizes());
    return isa_and_present<bufferization::ToBufferOp>(origin)
               ? like(origin->getOperand(0))
               : Result();
  }
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto model = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                     op, call.getCalleeAttr())
                     .getResultAttrOfType<IntegerAttr>(result.getResultNumber(),
                                                       "up.like");
    return model && model.getValue().ult(op->getNumOperands())
               ? like(op->getOperand(model.getValue().getZExtValue()))
               : Result();
  }
  if (auto scatter = dyn_cast<tensor::ScatterOp>(op))
    return like(scatter.getDest());
  if (auto destined = dyn_cast<DestinationStyleOpInterface>(op))
    return like(destined.getTiedOpOperand(result)->get());
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    Result a = like(branch.thenYield().getOperand(result.getResultNumber())),
           b = like(branch.elseYield().getOperand(result.getResultNumber()));
    if (std::optional<Poly> bit = numberOf(branch.getCondition()))
      return *bit == 1 ? a : b;
    return a == b ? a : Result();
  }
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return carriedSizes(loop, result.getResultNumber());

  auto tensors = llvm::filter_to_vector(op->getOperands(), [](Value operand) {
    return isa<TensorType>(operand.getType());
  });
  if (tensors.empty() || !llvm::all_of(tensors, hasSizes))
    return std::nullopt;
  Sizes sizes = sizesOf(tensors[0]);
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op))
    return llvm::map_to_vector<4>(
        collapse.getReassociationIndices(), [&](ArrayRef<int64_t> group) {
          return product(ArrayRef(sizes).slice(group[0], group.size()));
        });
  if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    Result low = numbersOf(pad.getMixedLowPad()),
           high = numbersOf(pad.getMixedHighPad());
    if (!low || !high)
      return std::nullopt;
    for (auto [size, before, after] : llvm::zip(sizes, *low, *high))
      size += before + after;
    return sizes;
  }
  if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    for (Value piece : llvm::drop_begin(tensors))
      sizes[concat.getDim()] += sizesOf(piece)[concat.getDim()];
    return sizes;
  }
  if (ArrayAttr maps = operandMapsOf(op)) {
    sizes = loopSizes(op->getOperands(),
                      llvm::to_vector(maps.getAsValueRange<AffineMapAttr>()));
    sizes.resize(type.getRank());
    for (auto [size, declared] : llvm::zip(sizes, type.getShape()))
      if (ShapedType::isStatic(declared))
        size = declared;
    return sizes;
  }
  if (isElementwise(op) || isNamedOp(op) || isa<tensor::CastOp>(op))
    return sizes;
  return std::nullopt;
}

void SizeInference::visit(Operation *op) {
  if (op->getNumResults() == 1 && isTracked(op->getResult(0).getType())) {
    if (std::optional<Poly> number = evaluate(op))
      numbers[op->getResult(0)] = *number;
    return;
  }
  if (op->getNumResults() == 1 && op->getResult(0).getType().isF64())
    if (std::optional<Formula> formula = formulaOf(op))
      formulas.insert_or_assign(op->getResult(0), *formula);
  op->removeAttr(shapeAttrName);
  for (OpResult result : op->getResults()) {
    auto type = dyn_cast<RankedTensorType>(result.getType());
    if (!type || type.hasStaticShape() || isa<up::GroupOp>(op))
      continue;
    std::optional<Sizes> sizes = infer(result);
    if (!sizes || int64_t(sizes->size()) != type.getRank())
      continue;
    for (auto [size, dimension] : llvm::zip(*sizes, type.getShape()))
      if (ShapedType::isStatic(dimension))
        size = dimension;
    setSizes(result, *sizes);
  }
}
