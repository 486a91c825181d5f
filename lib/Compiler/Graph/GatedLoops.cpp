#include "Graph/GatedLoops.h"
#include "IR/Gate.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace upraise;

void compiler::expandGate(Operation *op) {
  std::optional<Gate> gate = Gate::of(op);
  if (!gate)
    return;
  linalg::GenericOp generic = gate->op;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value zero = arith::ConstantIndexOp::create(builder, 0),
        one = arith::ConstantIndexOp::create(builder, 1);
  SmallVector<Value> extents, loops;
  for (const Range &range :
       cast<linalg::LinalgOp>(op).createLoopRanges(builder, builder.getLoc()))
    extents.push_back(
        getValueOrCreateConstantIndexOp(builder, builder.getLoc(), range.size));
  Value extent = std::exchange(extents[gate->loop], one);

  auto subscriptsOf = [&](OpOperand *operand) {
    AffineMap map = gate->map(operand);
    return llvm::map_to_vector(llvm::seq(map.getNumResults()),
                               [&](unsigned i) -> Value {
                                 return affine::AffineApplyOp::create(
                                     builder, map.getSubMap(i), loops);
                               });
  };
  auto elementOf = [&](OpOperand *operand, Value tensor) -> Value {
    if (!isa<ShapedType>(tensor.getType()))
      return tensor;
    return tensor::ExtractOp::create(builder, tensor, subscriptsOf(operand));
  };
  auto boundOf = [&](OpOperand *operand) -> Value {
    return arith::IndexCastOp::create(builder, zero.getType(),
                                      elementOf(operand, operand->get()));
  };
  auto iterate = [&](OpBuilder &, Location, ValueRange at,
                     ValueRange sofar) -> scf::ValueVector {
    loops[gate->loop] = at[0];
    OpOperand *output = generic.getDpsInitOperand(0);
    IRMapping copies;
    for (OpOperand &operand : op->getOpOperands())
      copies.map(
          generic.getMatchingBlockArgument(&operand),
          elementOf(&operand, &operand == output ? sofar[0] : operand.get()));
    for (Operation &scalar : generic.getBody()->without_terminator())
      builder.clone(scalar, copies);
    Value written = tensor::InsertOp::create(
        builder, copies.lookupOrDefault(gate->passed()), sofar[0],
        subscriptsOf(output));
    builder.getBlock()->walk([&](linalg::IndexOp index) {
      index.replaceAllUsesWith(loops[index.getDim()]);
      index.erase();
    });
    return {written};
  };
  auto iteratePassing = [&](OpBuilder &, Location loc, ValueRange at,
                            ValueRange sofar) {
    loops = at;
    Value begin = boundOf(gate->begin);
    Value end = gate->end ? boundOf(gate->end)
                          : arith::AddIOp::create(builder, begin, one);
    begin = arith::MaxSIOp::create(builder, begin, zero);
    end = arith::MinSIOp::create(builder, end, extent);
    return scf::buildLoopNest(builder, loc, begin, end, one, sofar, iterate)
        .results;
  };
  op->replaceAllUsesWith(
      scf::buildLoopNest(builder, op->getLoc(),
                         SmallVector<Value>(extents.size(), zero), extents,
                         SmallVector<Value>(extents.size(), one),
                         generic.getOutputs(), iteratePassing)
          .results);
  op->erase();
}
