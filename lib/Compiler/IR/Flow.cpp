#include "IR/Flow.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

#define GET_OP_CLASSES
#include "IR/FlowOps.cpp.inc"

template <typename... Ops>
static void addOps(Dialect &dialect) {
  (RegisteredOperationName::insert<Ops>(dialect), ...);
}

void compiler::addFlowOps(CpuDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "IR/FlowOps.cpp.inc"
      >(dialect);
}

bool compiler::isInGraph(Operation *op) {
  return isa_and_present<FunctionOpInterface, LoopOp, BranchOp>(
      op->getParentOp());
}

SmallVector<Operation *> compiler::graphOf(Operation *main) {
  SmallVector<Operation *> ops;
  main->getRegion(0).walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isFlow(op) ? WalkResult::advance() : WalkResult::skip();
  });
  return ops;
}

static OperandRange givenBy(Region &region) {
  return region.front().back().getOperands();
}

/// What the body takes in its first trip.
static OperandRange passedOn(LoopOp loop) {
  return loop.getTest().empty() ? loop.getInits()
                                : givenBy(loop.getTest()).drop_front();
}

Value compiler::firstValueOf(Value tensor) {
  if (auto result = dyn_cast<OpResult>(tensor)) {
    auto loop = dyn_cast<LoopOp>(result.getOwner());
    return (loop ? passedOn(loop)
                 : givenBy(cast<BranchOp>(result.getOwner())
                               .getThen()))[result.getResultNumber()];
  }
  Region *region = tensor.getParentRegion();
  auto loop = cast<LoopOp>(region->getParentOp());
  return (region == &loop.getTest()
              ? loop.getInits()
              : passedOn(loop))[cast<BlockArgument>(tensor).getArgNumber() - 1];
}

Poly compiler::tripsAround(Operation *op) {
  Poly trips = 1;
  while ((op = op->getParentOfType<LoopOp>()))
    trips *= cast<LoopOp>(op).getTrips().value_or(1);
  return trips;
}

bool compiler::isHarmless(Operation *op) {
  auto check = [](Operation *each) -> WalkResult {
    if (auto lookUp = dyn_cast<tensor::ExtractOp>(each))
      return success(lookUp.getIndices().empty());
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(each))
      return success(slice.getSourceType().hasStaticShape() &&
                     slice->getNumOperands() == 1);
    if (each->getNumRegions() > 0)
      return success(!isFlow(each) && !isa<LoopLikeOpInterface>(each));
    return success(isPure(each) && !isa<tensor::ScatterOp>(each));
  };
  return !op->walk(check).wasInterrupted();
}

BufferOp compiler::memoryOf(Value buffer) {
  while (isa_and_present<CounterOp, AlternateOp>(buffer.getDefiningOp()))
    buffer = buffer.getDefiningOp()->getOperand(0);
  return buffer.getDefiningOp<BufferOp>();
}

static SmallVector<Type> afterScalar(Type scalar, TypeRange rest) {
  SmallVector<Type> all{RankedTensorType::get({}, scalar)};
  llvm::append_range(all, rest);
  return all;
}

static LogicalResult verifyRegion(Region &region, TypeRange takes,
                                  TypeRange gives) {
  Operation *op = region.getParentOp();
  if (!isInGraph(op))
    return op->emitOpError("must be in a function, a loop or a branch");
  if (!llvm::equal(region.getArgumentTypes(), takes) ||
      !isa<GiveOp>(region.front().back()) ||
      !llvm::equal(givenBy(region).getTypes(), gives))
    return op->emitOpError("needs region ")
           << region.getRegionNumber() << " to take (" << takes
           << ") and give (" << gives << ")";
  return success();
}

LogicalResult LoopOp::verifyRegions() {
  Builder builder(getContext());
  TypeRange carried = getInits().getTypes(), results = getResultTypes();
  if (getTest().empty() ? !getTrips() || carried != results : bool(getTrips()))
    return emitOpError("needs either a test, or a number of trips and results "
                       "like its operands");
  if (!getTest().empty() &&
      failed(verifyRegion(getTest(),
                          afterScalar(builder.getIndexType(), carried),
                          afterScalar(builder.getI1Type(), results))))
    return failure();
  return verifyRegion(getWork(), afterScalar(builder.getIndexType(), results),
                      carried);
}

LogicalResult BranchOp::verifyRegions() {
  return success(succeeded(verifyRegion(getThen(), {}, getResultTypes())) &&
                 succeeded(verifyRegion(getOtherwise(), {}, getResultTypes())));
}

static LogicalResult verifyCounter(Operation *op, Value counter) {
  if (!counter || !counter.getDefiningOp<CounterOp>())
    return op->emitOpError("needs a cpu.flow.counter");
  return success();
}

LogicalResult CounterOp::verify() {
  auto home = getHome().getDefiningOp<BufferOp>();
  if (!home || home.getPlace() != Place::Arena ||
      home.getBytes() != int64_t(sizeof(int64_t)))
    return emitOpError("needs 8 bytes in the arena");
  return success();
}

LogicalResult AlternateOp::verify() {
  BufferOp even = memoryOf(getEven()), odd = memoryOf(getOdd());
  if (!even || !odd || even.getBytes() != odd.getBytes())
    return emitOpError("needs two buffers of one size");
  return verifyCounter(*this, getCounter());
}

static int64_t countLabels(Operation *op, uint64_t number) {
  return llvm::count_if(op->getBlock()->getOps<LabelOp>(), [&](LabelOp label) {
    return label.getNumber() == number;
  });
}

LogicalResult LabelOp::verify() {
  return getCounter() ? verifyCounter(*this, getCounter()) : success();
}

LogicalResult JumpOp::verify() {
  if (countLabels(*this, getLabel()) != 1)
    return emitOpError("needs one label with the number ") << getLabel();
  return getLimit() ? verifyCounter(*this, getTested()) : success();
}
