// Generated rules in MLIR's drivers, beside C++ and PDL patterns. The toy
// example adds DRR and a type converter.

#include "upraise/Match/Patterns.h"
#include "Function.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

#include "TestRules.h.inc"

using namespace mlir;
using upraise::test::Function;

static constexpr const char *pdlPattern = R"(
  pdl.pattern : benefit(1) {
    %type = type
    %x = operand
    %root = operation "math.ctpop"(%x : !pdl.value) -> (%type : !pdl.type)
    rewrite %root {
      %new = operation "math.ctlz"(%x : !pdl.value) -> (%type : !pdl.type)
      replace %root with %new
    }
  })";

static LogicalResult cppPattern(math::AbsIOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<math::CountTrailingZerosOp>(op, op.getOperand());
  return success();
}

static FrozenRewritePatternSet
allPatterns(MLIRContext *context, const upraise::RuleFilter &filter = {}) {
  RewritePatternSet patterns(context);
  upraise::populatePatterns<upraise::TestRules>(patterns, filter);
  patterns.add(cppPattern);
  patterns.add(
      PDLPatternModule(parseSourceString<ModuleOp>(pdlPattern, context)));
  return patterns;
}

static constexpr const char *scalars = R"(
  %s = arith.addi %a, %b : !t
  %m = arith.minsi %b, %a : !t
  %d = arith.subi %s, %m : !t
  %p = math.ctpop %d : !t
  %r = math.absi %p : !t)";

TEST_CASE("rules run beside other patterns in each driver") {
  Function f("i32", scalars);
  SUBCASE("greedy") {
    CHECK(succeeded(applyPatternsGreedily(f.op(), allPatterns(&f.context))));
  }
  SUBCASE("walk") { walkAndApplyPatterns(f.op(), allPatterns(&f.context)); }
  SUBCASE("conversion") {
    ConversionTarget target(f.context);
    target.addLegalDialect<arith::ArithDialect, math::MathDialect>();
    target.addIllegalOp<arith::SubIOp, math::CtPopOp, math::AbsIOp>();
    CHECK(succeeded(
        applyPartialConversion(f.op(), target, allPatterns(&f.context))));
  }
  CHECK(succeeded(verify(f.op())));
  CHECK(f.expression() == "math.cttz(math.ctlz(arith.maxsi(a, b)))");
}

TEST_CASE("a rule is switched off by its name") {
  Function f("i32", scalars);
  walkAndApplyPatterns(
      f.op(),
      allPatterns(&f.context, {upraise::Fidelity::Exact, {"SumLessMin"}}));
  CHECK(f.expression().find("arith.subi") != std::string::npos);
}

TEST_CASE("the greedy and walk drivers match across linalg ops") {
  Function f("tensor<4xi32>", R"(
    %e = tensor.empty() : !t
    %s = linalg.add ins(%a, %b : !t, !t) outs(%e : !t) -> !t
    %m = linalg.min ins(%b, %a : !t, !t) outs(%e : !t) -> !t
    %r = linalg.sub ins(%s, %m : !t, !t) outs(%e : !t) -> !t)");
  SUBCASE("greedy") {
    CHECK(succeeded(applyPatternsGreedily(f.op(), allPatterns(&f.context))));
  }
  SUBCASE("walk") { walkAndApplyPatterns(f.op(), allPatterns(&f.context)); }
  REQUIRE(succeeded(verify(f.op())));
  CHECK(f.expression() == "linalg.generic(a, b, tensor.empty())");
  CHECK(isa<arith::MaxSIOp>(
      f.result().getDefiningOp()->getRegion(0).front().front()));
}
