#include "Graph/Gates.h"
#include "Graph/Maps.h"
#include "IR/Gate.h"
#include "IR/SymbolOps.h"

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
