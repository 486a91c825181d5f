// Checks on sizes that say which values they have met.

#include "Sizes/Sizes.h"
#include "Stages.h"
#include "Transforms/Parts.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

void compiler::keepExpectations(func::FuncOp main) {
  for (auto check : llvm::to_vector(main.getOps<cf::AssertOp>())) {
    auto test = check.getArg().getDefiningOp<arith::CmpIOp>();
    if (!check->hasAttr(showsOperandsAttrName) || !test ||
        test.getPredicate() != arith::CmpIPredicate::eq)
      continue;
    OperationState state(check.getLoc(), ExpectOp::getOperationName());
    state.addOperands(test.getOperands());
    state.addAttribute("message", check.getMsgAttr());
    OpBuilder(check).create(state);
    check.erase();
  }
}

std::string compiler::placeOf(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  return place
             ? (place.getFilename().getValue() + ":" + Twine(place.getLine()) +
                ":" + Twine(place.getColumn()) + ": ")
                   .str()
             : "";
}

LogicalResult compiler::settleExpectations(Program &program) {
  for (ExpectOp op : llvm::to_vector(program.main.getOps<ExpectOp>())) {
    StringRef message = op->getAttrOfType<StringAttr>("message");
    Value expected = op->getOperand(0), actual = op->getOperand(1);
    std::optional<Poly> a = asSize(expected), b = asSize(actual);
    if (!a || !b) {
      ImplicitLocOpBuilder builder(op.getLoc(), op);
      cf::AssertOp::create(builder,
                           arith::CmpIOp::create(builder,
                                                 arith::CmpIPredicate::eq,
                                                 expected, actual),
                           message);
    } else if (a != b && a->constant() && b->constant()) {
      return emitError(op.getLoc(), message) << ": expected " << *a->constant()
                                             << ", but got " << *b->constant();
    } else if (a != b) {
      program.expectations.push_back(
          {*a, *b, placeOf(op.getLoc()) + message.str()});
    }
    op.erase();
  }
  return success();
}
