#include "Graph/Gates.h"
#include "Graph/Maps.h"
#include "IR/Gate.h"
#include "IR/SymbolOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::hasGate(SsaView &, const Term &op) {
  return Gate::of(op.op).has_value();
}

bool compiler::isScatter(SsaView &, const Term &op) { return isScatter(op.op); }

bool compiler::isOutputElement(SsaView &, const Term &element) {
  auto argument = dyn_cast<BlockArgument>(element.value);
  return argument && argument == argument.getOwner()->getArguments().back() &&
         isa<linalg::LinalgOp>(argument.getOwner()->getParentOp());
}

bool compiler::hasRowsPerKeyAtMost(SsaView &, int64_t rows, const Term &op) {
  Gate gate = *Gate::of(op.op);
  Symbols symbols = symbolsOf(op.op->getParentOfType<ModuleOp>());
  return symbols.typical(product(sizesOf(gate.begin->get()))) <=
         rows * symbols.typical(loopSizes(gate.op)[gate.loop]);
}

static bool canGate(const Term &loop, ValueRange bounds) {
  auto op = dyn_cast<linalg::GenericOp>(loop.op->getParentOp());
  SmallVector<OpOperand *, 2> inputs;
  for (Value bound : bounds) {
    auto element = dyn_cast<BlockArgument>(bound);
    if (!op || !element || element.getOwner() != op.getBody() ||
        element.getArgNumber() >= op.getInputs().size())
      return false;
    inputs.push_back(op.getMatchingOpOperand(element));
  }
  inputs.resize(2);
  return Gate{op, unsigned(cast<linalg::IndexOp>(loop.op).getDim()), inputs[0],
              inputs[1]}
      .canBeFollowed();
}

bool compiler::canBeKey(SsaView &, const Term &key, const Term &loop) {
  return canGate(loop, key.value);
}

bool compiler::canBeRange(SsaView &, const Term &begin, const Term &end,
                          const Term &loop) {
  return canGate(loop, {begin.value, end.value});
}

Value compiler::buildGated(OpBuilder &outer, Location loc, ValueRange operands,
                           ArrayRef<Attribute> attributes) {
  Operation *gated = outer.clone(*MapBuilder(outer, loc).root);
  Value yielded = gated->getRegion(0).front().back().getOperand(0);
  SmallVector<Value, 2> tests{
      yielded.getDefiningOp<arith::SelectOp>().getCondition()};
  if (auto both = tests[0].getDefiningOp<arith::AndIOp>())
    tests = {both.getLhs(), both.getRhs()};
  SmallVector<int64_t> numbers(1 + tests.size());
  for (Value test : tests) {
    auto compare = test.getDefiningOp<arith::CmpIOp>();
    bool isEnd = compare.getPredicate() == arith::CmpIPredicate::slt ||
                 compare.getPredicate() == arith::CmpIPredicate::sgt;
    Value bound = compare.getLhs(), counter = compare.getRhs();
    if (!isa<BlockArgument>(bound))
      std::swap(bound, counter);
    Value loop = counter.getDefiningOp()->getOperand(0);
    numbers[0] = int64_t(loop.getDefiningOp<linalg::IndexOp>().getDim());
    numbers[1 + isEnd] = cast<BlockArgument>(bound).getArgNumber();
  }
  gated->setAttr(gateAttrName, outer.getDenseI64ArrayAttr(numbers));
  return gated->getResult(0);
}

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
