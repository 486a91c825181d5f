// Checks on sizes that say which values they have met.

#include "IR/Sizes.h"
#include "Import/Stages.h"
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
    OpBuilder builder(check);
    ExpectOp::create(builder, check.getLoc(), test.getLhs(), test.getRhs(),
                     check.getMsgAttr());
    check.erase();
  }
}

LogicalResult compiler::settleExpectations(Program &program) {
  for (ExpectOp op : llvm::to_vector(program.main.getOps<ExpectOp>())) {
    StringRef message = op.getMessage();
    Value expected = op.getExpected(), actual = op.getActual();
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
      OpBuilder builder = atEndOfProgram(program.module);
      RequireEqualOp::create(builder, op.getLoc(), *a, *b,
                             placeOf(op.getLoc()) + message.str());
    }
    op.erase();
  }
  return success();
}
