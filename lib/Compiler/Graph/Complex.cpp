#include "Graph/Complex.h"
#include "IR/Flow.h"
#include "IR/Lines.h"
#include "IR/Path.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isComplexTensor(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && isa<ComplexType>(type.getElementType());
}

template <typename T>
static SmallVector<T> appended(ArrayRef<T> items, const T &last) {
  SmallVector<T> all(items);
  all.push_back(last);
  return all;
}

static RankedTensorType pairsType(Value numbers) {
  auto type = cast<RankedTensorType>(numbers.getType());
  return RankedTensorType::get(
      appended<int64_t>(type.getShape(), 2),
      cast<ComplexType>(type.getElementType()).getElementType());
}

namespace {

/// Each `split` gives the pairs of the op's result, the result itself if that
/// is real, or null to leave the op alone.
class Splitter : ImplicitLocOpBuilder {
public:
  explicit Splitter(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}
  void replace(Operation *op);

private:
  using Mixed = SmallVector<OpFoldResult>;

  Value reinterpret(Value tensor, RankedTensorType type);
  Value pairsOf(Value numbers);
  Value partOf(Value numbers, int64_t part);
  Mixed andThen(const Mixed &sizes, int64_t last) {
    return appended<OpFoldResult>(sizes, getIndexAttr(last));
  }
  template <typename Reshape>
  SmallVector<ReassociationIndices> groupsOf(Reshape op, int64_t rank) {
    return appended<ReassociationIndices>(op.getReassociationIndices(), {rank});
  }

  Value split(Operation *op);
  Value splitPad(tensor::PadOp op);
  Value splitMove(linalg::GenericOp op);
  Value splitGeneric(linalg::GenericOp op);
  Value copyBody(linalg::GenericOp op, ValueRange elements);
};

} // namespace

Value Splitter::reinterpret(Value tensor, RankedTensorType type) {
  SmallVector<Value> sizes;
  for (int64_t i = 0; i < type.getRank(); ++i)
    if (type.isDynamicDim(i))
      sizes.push_back(createOrFold<tensor::DimOp>(tensor, i));
  Value init = tensor::EmptyOp::create(*this, type, sizes);
  if (tensor.getDefiningOp<tensor::EmptyOp>())
    return init;
  return ReinterpretOp::create(*this, type, tensor, init);
}

Value Splitter::pairsOf(Value numbers) {
  if (auto made = numbers.getDefiningOp<ReinterpretOp>())
    return castTo(*this, made.getInput(), pairsType(numbers));
  return reinterpret(numbers, pairsType(numbers));
}

Value Splitter::partOf(Value numbers, int64_t part) {
  Value pairs = pairsOf(numbers);
  auto type = cast<RankedTensorType>(numbers.getType());
  Mixed sizes = tensor::getMixedSizes(*this, getLoc(), pairs);
  sizes.back() = getIndexAttr(1);
  return tensor::ExtractSliceOp::create(
      *this, type.clone(getElementTypeOrSelf(pairs)), pairs,
      andThen(Mixed(type.getRank(), getIndexAttr(0)), part), sizes,
      Mixed(sizes.size(), getIndexAttr(1)));
}

Value Splitter::splitPad(tensor::PadOp op) {
  Value padding = op.getConstantPaddingValue();
  if (!padding || padding.getParentRegion() == &op.getRegion())
    return {};
  Value re = createOrFold<complex::ReOp>(padding),
        im = createOrFold<complex::ImOp>(padding);
  if (getAsOpFoldResult(re) != getAsOpFoldResult(im))
    return {};
  return tensor::PadOp::create(*this, pairsType(op), pairsOf(op.getSource()),
                               andThen(op.getMixedLowPad(), 0),
                               andThen(op.getMixedHighPad(), 0), re);
}

/// For one more loop, which runs along the pairs if `isAlongPairs`.
static AffineMap extended(AffineMap map, bool isAlongPairs) {
  unsigned loops = map.getNumDims();
  SmallVector<AffineExpr> results(map.getResults());
  if (isAlongPairs)
    results.push_back(getAffineDimExpr(loops, map.getContext()));
  return AffineMap::get(loops + 1, 0, results, map.getContext());
}

Value Splitter::splitMove(linalg::GenericOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (AffineMap &map : maps)
    map = extended(map, true);
  Value input = pairsOf(op.getInputs()[0]), init = pairsOf(op.getOutputs()[0]);
  return linalg::GenericOp::create(
             *this, init.getType(), input, init, maps,
             appended<utils::IteratorType>(op.getIteratorTypesArray(),
                                           utils::IteratorType::parallel),
             [](OpBuilder &inner, Location loc, ValueRange elements) {
               linalg::YieldOp::create(inner, loc, elements[0]);
             })
      .getResult(0);
}

/// `elements` has two parts for each complex input, and then the output.
Value Splitter::copyBody(linalg::GenericOp op, ValueRange elements) {
  IRMapping copies;
  for (OpOperand *input : op.getDpsInputOperands()) {
    BlockArgument old = op.getMatchingBlockArgument(input);
    bool hasParts = isComplexTensor(input->get());
    copies.map(old, hasParts
                        ? complex::CreateOp::create(*this, old.getType(),
                                                    elements[0], elements[1])
                        : elements[0]);
    elements = elements.drop_front(1 + hasParts);
  }
  copies.map(op.getRegionOutputArgs()[0], elements[0]);
  for (Operation &scalar : op.getBody()->without_terminator()) {
    auto read = dyn_cast<tensor::ExtractOp>(clone(scalar, copies));
    if (!read || !isComplexTensor(read.getTensor()))
      continue;
    Value pairs = Splitter(op).pairsOf(read.getTensor());
    auto part = [&](int64_t which) -> Value {
      return tensor::ExtractOp::create(
          *this, read.getLoc(), pairs,
          appended<Value>(llvm::to_vector(read.getIndices()),
                          arith::ConstantIndexOp::create(*this, which)));
    };
    Value re = part(0), im = part(1);
    copies.map(scalar.getResult(0),
               complex::CreateOp::create(*this, read.getType(), re, im));
    read.erase();
  }
  return copies.lookupOrDefault(op.getBody()->getTerminator()->getOperand(0));
}

/// Upstream expands the arithmetic on complex numbers, but not a choice of one.
static void splitSelect(arith::SelectOp op) {
  if (!isa<ComplexType>(op.getType()))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto partsOf = [&](Value number) {
    return std::array<Value, 2>{complex::ReOp::create(builder, number),
                                complex::ImOp::create(builder, number)};
  };
  std::array parts = partsOf(op.getTrueValue()),
             others = partsOf(op.getFalseValue());
  for (auto [part, other] : llvm::zip(parts, others))
    part = arith::SelectOp::create(builder, op.getCondition(), part, other);
  op.replaceAllUsesWith(Value(
      complex::CreateOp::create(builder, op.getType(), parts[0], parts[1])));
  op.erase();
}

Value Splitter::splitGeneric(linalg::GenericOp op) {
  bool givesPairs = isComplexTensor(op.getResult(0));
  if (givesPairs && (op.getNumReductionLoops() > 0 ||
                     !op.getRegionOutputArgs()[0].use_empty()))
    return {};
  if (onlyMoves(op) && op.getNumDpsInputs() == 1 && givesPairs &&
      !op.getRegionInputArgs()[0].use_empty())
    return splitMove(op);

  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (OpOperand *input : op.getDpsInputOperands()) {
    if (isComplexTensor(input->get()))
      inputs.append({partOf(input->get(), 0), partOf(input->get(), 1)});
    else
      inputs.push_back(input->get());
    AffineMap map = op.getMatchingIndexingMap(input);
    maps.resize(inputs.size(), givesPairs ? extended(map, false) : map);
  }
  Value init = op.getOutputs()[0];
  maps.push_back(op.getIndexingMapsArray().back());
  SmallVector<utils::IteratorType> loops = op.getIteratorTypesArray();
  if (givesPairs) {
    init = pairsOf(init);
    maps.back() = extended(maps.back(), true);
    loops.push_back(utils::IteratorType::parallel);
  }
  auto body = [&](OpBuilder &, Location, ValueRange elements) {
    Value value = copyBody(op, elements);
    if (givesPairs) {
      Value part = linalg::IndexOp::create(*this, op.getNumLoops());
      Value isReal =
          arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, part,
                                arith::ConstantIndexOp::create(*this, 0));
      Value re = complex::ReOp::create(*this, value);
      value = arith::SelectOp::create(*this, isReal, re,
                                      complex::ImOp::create(*this, value));
    }
    linalg::YieldOp::create(*this, value);
  };
  auto result = linalg::GenericOp::create(*this, init.getType(), inputs, init,
                                          maps, loops, body);
  result.walk(splitSelect);
  return result.getResult(0);
}

Value Splitter::split(Operation *op) {
  if (auto generic = dyn_cast<linalg::GenericOp>(op))
    return splitGeneric(generic);
  Value result = op->getResult(0);
  if (!isComplexTensor(result))
    return isa<ReinterpretOp>(op) &&
                   op->getOperand(0).getDefiningOp<ReinterpretOp>()
               ? castTo(*this, pairsOf(op->getOperand(0)), result.getType())
               : Value();
  RankedTensorType type = pairsType(result);
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](tensor::PadOp pad) { return splitPad(pad); })
      .Case([&](tensor::CastOp cast) {
        return isComplexTensor(cast.getSource())
                   ? castTo(*this, pairsOf(cast.getSource()), type)
                   : Value();
      })
      .Case([&](tensor::CollapseShapeOp own) {
        return tensor::CollapseShapeOp::create(
            *this, type, pairsOf(own.getSrc()),
            groupsOf(own, own.getSrcType().getRank()));
      })
      .Case([&](tensor::ExpandShapeOp own) {
        return tensor::ExpandShapeOp::create(
            *this, type, pairsOf(own.getSrc()),
            groupsOf(own, type.getRank() - 1),
            andThen(own.getMixedOutputShape(), 2));
      })
      .Case([&](tensor::ExtractSliceOp own) {
        return tensor::ExtractSliceOp::create(
            *this, type, pairsOf(own.getSource()),
            andThen(own.getMixedOffsets(), 0), andThen(own.getMixedSizes(), 2),
            andThen(own.getMixedStrides(), 1));
      })
      .Case([&](tensor::InsertSliceOp own) {
        Value part = pairsOf(own.getSource());
        return tensor::InsertSliceOp::create(
            *this, part, pairsOf(own.getDest()),
            andThen(own.getMixedOffsets(), 0), andThen(own.getMixedSizes(), 2),
            andThen(own.getMixedStrides(), 1));
      })
      .Case([&](tensor::ConcatOp own) {
        return tensor::ConcatOp::create(
            *this, type, own.getDim(),
            llvm::map_to_vector(own.getInputs(),
                                [&](Value piece) { return pairsOf(piece); }));
      })
      .Default(Value());
}

void Splitter::replace(Operation *op) {
  Value old = op->getResult(0), now = split(op);
  if (!now)
    return;
  old.replaceAllUsesWith(
      isComplexTensor(old)
          ? reinterpret(now, cast<RankedTensorType>(old.getType()))
          : now);
  op->erase();
}

static bool touchesComplexTensors(Operation *op) {
  return op
      ->walk([](Operation *each) {
        return llvm::any_of(each->getOperands(), isComplexTensor)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// A reshape from or to a scalar has no groups to add one to.
static bool canSplit(Operation *op) {
  auto isScalar = [](Value tensor) {
    return cast<ShapedType>(tensor.getType()).getRank() == 0;
  };
  return op->getNumResults() == 1 &&
         isa<RankedTensorType>(op->getResult(0).getType()) &&
         touchesComplexTensors(op) &&
         !(isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op) &&
           (isScalar(op->getOperand(0)) || isScalar(op->getResult(0))));
}

LogicalResult compiler::splitComplexNumbers(Program &program) {
  if (!touchesComplexTensors(program.main))
    return success();
  // The parts of what the expansions create then fold away.
  if (failed(runPasses(program.module, "convert-complex-to-standard")))
    return failure();
  for (Operation *op : graphOf(program.main))
    if (canSplit(op))
      Splitter(op).replace(op);
  return success();
}

bool compiler::hasStorableTensors(SsaView &, const SsaView::Term &op) {
  Value input = op.op->getOperand(0);
  SplatElementsAttr splat;
  return isStorable(input) && isStorable(op.value) &&
         !input.getDefiningOp<tensor::EmptyOp>() &&
         !matchPattern(input, m_Constant(&splat));
}
