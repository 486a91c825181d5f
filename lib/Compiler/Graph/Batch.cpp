// Computes a product that does not depend on a loop's state for all trips at
// once, so that its weights are read once.

#include "Graph/Control.h"
#include "IR/Path.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class Batcher {
public:
  Batcher(LoopOp loop, const Symbols &symbols)
      : loop(loop), trip(loop.getWork().getArgument(0)),
        trips(*loop.getTrips()), symbols(symbols) {}

  void run();

private:
  bool isInvariant(Value value) {
    return value.getParentRegion() != &loop.getWork();
  }
  int64_t elementsOf(Value tensor) const {
    return symbols.typical(product(sizesOf(tensor)));
  }
  /// Notes the results of `op` if they follow from the trip alone.
  void note(Operation *op);
  bool isWorthBatching(linalg::LinalgOp op);
  /// The values of `tensor` in all trips, along a new first dimension.
  Value batched(Value tensor);
  Value batchLoops(MapBuilder &builder, linalg::LinalgOp op);
  Value batchSlice(MapBuilder &builder, tensor::ExtractSliceOp op);
  Sizes batchedSizes(Value tensor) const;

  LoopOp loop;
  Value trip;
  Poly trips;
  const Symbols &symbols;
  /// For each value that follows from the trip alone, the elements of the
  /// largest tensor on the way to it.
  DenseMap<Value, int64_t> largest;
  DenseMap<Value, Value> batches;
};

} // namespace

void Batcher::note(Operation *op) {
  if (op->getNumResults() != 1)
    return;
  Value result = op->getResult(0);
  auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
  bool isScalar = isBoxable(result) && op->getNumRegions() == 0 && isPure(op);
  bool isLoops = isa<linalg::LinalgOp>(op);
  if (!isScalar &&
      !(hasSizes(result) && (isLoops || isReshape(op) ||
                             (slice && asSizes(slice.getMixedOffsets()) &&
                              asSizes(slice.getMixedStrides())))))
    return;
  // Only an operand can gain a dimension, and not a tensor that is looked up.
  llvm::SetVector<Value> used;
  getUsedValuesDefinedAbove(op->getRegions(), used);
  if (isScalar)
    used.insert_range(op->getOperands());
  if (!llvm::all_of(used, [&](Value x) {
        return isInvariant(x) || (isScalar && x == trip) || isBoxable(x);
      }))
    return;
  used.insert_range(op->getOperands());
  int64_t elements = isScalar ? 1 : elementsOf(result);
  for (Value value : used) {
    if (!isInvariant(value) && !largest.contains(value))
      return;
    elements = std::max(elements, largest.lookup(value));
  }
  largest[result] = elements;
}

/// Where a trip has more to store than its factor takes, that is reused enough.
bool Batcher::isWorthBatching(linalg::LinalgOp op) {
  return op.getNumReductionLoops() > 0 && op->getNumResults() == 1 &&
         largest.contains(op->getResult(0)) &&
         llvm::any_of(op.getDpsInputs(), [&](Value factor) {
           return isInvariant(factor) && hasSizes(factor) &&
                  elementsOf(factor) >= largest.at(op->getResult(0));
         });
}

Sizes Batcher::batchedSizes(Value tensor) const {
  Sizes sizes{trips};
  sizes.append(sizesOf(tensor));
  return sizes;
}

Value Batcher::batchLoops(MapBuilder &builder, linalg::LinalgOp op) {
  SmallVector<Indexed> operands;
  for (OpOperand &operand : op->getOpOperands()) {
    Indexed own{operand.get(),
                op.getMatchingIndexingMap(&operand).shiftDims(1)};
    if (isa<ShapedType>(own.value.getType()) &&
        (!isInvariant(own.value) || op.isDpsInit(&operand)))
      own = {batched(own.value),
             own.map.insertResult(builder.getAffineDimExpr(0), 0)};
    operands.push_back(own);
  }
  auto body = [&](ValueRange elements) {
    IRMapping copies;
    // The scalars of the loop's body move in too.
    std::function<Value(Value)> inside = [&](Value value) -> Value {
      Operation *scalar = value.getDefiningOp();
      if (copies.contains(value) || !largest.contains(value))
        return copies.lookupOrDefault(value);
      if (llvm::is_contained(scalar->getOperands(), trip)) {
        copies.map(value, linalg::IndexOp::create(builder, 0));
      } else {
        llvm::for_each(scalar->getOperands(), inside);
        builder.clone(*scalar, copies);
      }
      return copies.lookup(value);
    };
    copies.map(op.getBlock()->getArguments(),
               llvm::map_to_vector(elements, inside));
    visitUsedValuesDefinedAbove(op->getRegions(),
                                [&](OpOperand *use) { inside(use->get()); });
    for (Operation &scalar : op.getBlock()->without_terminator())
      builder.clone(scalar, copies)->walk([](linalg::IndexOp index) {
        index.setDim(index.getDim() + 1);
      });
    return copies.lookupOrDefault(op.getBlock()->back().getOperand(0));
  };
  return builder.generic(ArrayRef(operands).drop_back(), operands.back(), body)
      .getResult(0);
}

Value Batcher::batchSlice(MapBuilder &builder, tensor::ExtractSliceOp op) {
  auto after = [&](const Poly &first, SmallVector<OpFoldResult> rest) {
    rest.insert(rest.begin(),
                getAsOpFoldResult(buildSize(builder, op.getLoc(), first)));
    return rest;
  };
  auto shape = llvm::to_vector(op.getType().getShape());
  shape.insert(shape.begin(), trips.constant().value_or(ShapedType::kDynamic));
  return tensor::ExtractSliceOp::create(
      builder, op.getType().clone(shape), batched(op.getSource()),
      after(0, op.getMixedOffsets()), after(trips, op.getMixedSizes()),
      after(1, op.getMixedStrides()));
}

Value Batcher::batched(Value tensor) {
  if (Value known = batches.lookup(tensor))
    return known;
  OpBuilder outer(loop);
  MapBuilder builder(outer, tensor.getLoc());
  Operation *op = tensor.getDefiningOp();
  Sizes sizes = batchedSizes(tensor);
  Type element = getElementTypeOrSelf(tensor);
  Value all;
  if (isa_and_present<tensor::EmptyOp>(op)) {
    all = buildEmpty(builder, tensor.getLoc(), sizes, element);
  } else if (tensor == trip) {
    all = builder.map(sizes, element, {}, [&](ValueRange) {
      return linalg::IndexOp::create(builder, 0);
    });
  } else if (isInvariant(tensor)) {
    all = builder.map(sizes, element,
                      Indexed{tensor, Indexed::whole(tensor).map.shiftDims(1)},
                      [](ValueRange elements) { return elements[0]; });
  } else if (auto loops = dyn_cast<linalg::LinalgOp>(op)) {
    all = batchLoops(builder, loops);
  } else if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    all = batchSlice(builder, slice);
  } else {
    all = reshaped(builder, batched(op->getOperand(0)), sizes);
  }
  setSizes(all, sizes);
  return batches[tensor] = all;
}

void Batcher::run() {
  largest[trip] = 1;
  SmallVector<Value> products;
  // What comes after a check relies on it.
  for (Operation &op : loop.getWork().front()) {
    if (isa<cf::AssertOp>(op))
      break;
    note(&op);
    if (auto loops = dyn_cast<linalg::LinalgOp>(op);
        loops && isWorthBatching(loops))
      batched(products.emplace_back(op.getResult(0)));
  }
  for (Value product : products) {
    OpBuilder outer(product.getDefiningOp());
    MapBuilder builder(outer, product.getLoc());
    Sizes sizes = sizesOf(product);
    Value own =
        builder.map(sizes, getElementTypeOrSelf(product), {}, [&](ValueRange) {
          SmallVector<Value> at{
              tensor::ExtractOp::create(builder, trip, ValueRange())};
          for (size_t i = 0; i < sizes.size(); ++i)
            at.push_back(linalg::IndexOp::create(builder, i));
          return tensor::ExtractOp::create(builder, batches.at(product), at);
        });
    product.replaceAllUsesWith(castTo(builder, own, product.getType()));
  }
  // An op with a check would stay, but its batch has made that for all trips.
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(loop.getWork().front())))
    if (op.getNumResults() == 1 && op.use_empty() &&
        batches.contains(op.getResult(0)))
      op.erase();
}

void compiler::batchProducts(Program &program) {
  for (LoopOp loop : graphOps<LoopOp>(program.main))
    if (loop.getTrips() && *loop.getTrips() != 0)
      Batcher(loop, program.symbols).run();
}
