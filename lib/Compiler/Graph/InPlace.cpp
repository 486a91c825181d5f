#include "Graph/InPlace.h"
#include "IR/Anchor.h"
#include "IR/Flow.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::scattersRows(Operation *op) {
  auto scatter = dyn_cast<tensor::ScatterOp>(op);
  auto isMatrix = [](Type type) {
    return cast<ShapedType>(type).getRank() == 2;
  };
  return scatter && scatter.getScatterDims() == ArrayRef<int64_t>{0} &&
         llvm::all_of(op->getOperandTypes(), isMatrix) &&
         elementBytes(getElementTypeOrSelf(scatter.getIndices())) == 8;
}

void compiler::expandScatter(tensor::ScatterOp op) {
  if (!scattersRows(op))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto sizeOf = [&](Value matrix, int64_t dimension) -> Value {
    return tensor::DimOp::create(builder, matrix, dimension);
  };
  Value zero = arith::ConstantIndexOp::create(builder, 0),
        one = arith::ConstantIndexOp::create(builder, 1), rows = op.getSource();
  auto write = [&](OpBuilder &, Location, ValueRange at,
                   ValueRange sofar) -> scf::ValueVector {
    Value position =
        tensor::ExtractOp::create(builder, op.getIndices(), {at[0], zero});
    if (!position.getType().isIndex())
      position = arith::IndexCastOp::create(builder, zero.getType(), position);
    cf::AssertOp::create(
        builder,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, position,
                              sizeOf(op.getDest(), 0)),
        "a position of a scatter is out of range");
    return {tensor::InsertOp::create(
        builder, tensor::ExtractOp::create(builder, rows, at), sofar[0],
        ValueRange{position, at[1]})};
  };
  op->replaceAllUsesWith(scf::buildLoopNest(builder, op.getLoc(), {zero, zero},
                                            {sizeOf(rows, 0), sizeOf(rows, 1)},
                                            {one, one}, op.getDest(), write)
                             .results);
  op.erase();
}

static bool isAlias(Operation *op) {
  auto group = dyn_cast_if_present<up::GroupOp>(op);
  return group ? onlyReshapes(group) : op && isReshape(op);
}

Value compiler::behindViews(Value tensor) {
  while (isAlias(tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

/// Those of `tensor` and its views, by the ops that are no views.
static bool hasUse(Value tensor, function_ref<bool(OpOperand &)> test) {
  return llvm::any_of(tensor.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return isAlias(user) ? hasUse(user->getResult(0), test) : test(use);
  });
}

/// Within one trip of the loops around both.
static bool isDoneBefore(Operation *first, Operation *second) {
  for (Operation *op = second;; op = op->getParentOp())
    if (Operation *beside = op->getBlock()->findAncestorOpInBlock(*first))
      return beside == op ? op != second : beside->isBeforeInBlock(op);
}

bool compiler::isLastToRead(OpOperand &use) {
  Value memory = behindViews(use.get());
  auto loop = use.getOwner()->getParentOfType<LoopOp>();
  return (!loop || loop->isAncestor(memory.getParentRegion()->getParentOp())) &&
         !hasUse(memory, [&](OpOperand &other) {
           return &other != &use &&
                  !isDoneBefore(other.getOwner(), use.getOwner());
         });
}

bool compiler::isOverwrittenBetween(Value tensor, Operation *first,
                                    Operation *last) {
  return hasUse(behindViews(tensor), [&](OpOperand &use) {
    auto op = dyn_cast<tensor::ScatterOp>(use.getOwner());
    return op && &use == &op.getDestMutable() &&
           op->getBlock() == first->getBlock() && first->isBeforeInBlock(op) &&
           isDoneBefore(op, last);
  });
}
