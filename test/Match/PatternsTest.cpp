// Generated rules in MLIR's drivers, beside C++ and PDL patterns. The toy
// example adds DRR and a type converter.

#include "upraise/Match/Patterns.h"
#include "Function.h"
#include "upraise/Match/Linalg.h"
#include "upraise/Match/detail/Versions.h"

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

TEST_CASE("no driver builds a result that would not verify") {
  for (std::string type : {"vector<4xindex>", "index", "tensor<4xindex>"}) {
    for (int driver : {0, 1, 2}) {
      Function f(type, "%r = arith.shrui %a, %a : !t");
      ConversionTarget target(f.context);
      target.addLegalDialect<vector::VectorDialect>();
      ConversionConfig config;
#if UPRAISE_CONVERSION_HAS_FOLDING_MODE
      config.foldingMode = DialectConversionFoldingMode::Never;
#endif
      if (driver == 0)
        f.apply<upraise::TestRules>();
      else if (driver == 1)
        walkAndApplyPatterns(f.op(), allPatterns(&f.context));
      else
        CHECK(succeeded(applyPartialConversion(
            f.op(), target, allPatterns(&f.context), config)));
      CHECK(f.expression() ==
            (type[0] == 'v' ? "vector.step()" : "arith.shrui(a, a)"));
    }
  }
}

/// The body of a map that is max(min(x, y), x), which is x.
static const std::string absorbing =
    std::string("(%x: i32, %y: i32") +
    (LLVM_VERSION_MAJOR < 22 ? "" : ", %old: i32") + R"() {
    %m = arith.minsi %x, %y : i32
    %n = arith.maxsi %m, %x : i32
    linalg.yield %n : i32
  })";
static const std::string twoMaps =
    "%first = linalg.map ins(%a, %b : !t, !t) outs(%c : !t)" + absorbing +
    "%r = linalg.map ins(%b, %first : !t, !t) outs(%c : !t)" + absorbing;

TEST_CASE("the strict greedy driver changes only the ops that it is given") {
  Function f("tensor<4xi32>", twoMaps);
  CHECK(succeeded(applyOpPatternsGreedily(
      f.result().getDefiningOp(), allPatterns(&f.context),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingOps))));
  CHECK(f.expression() == "b");
  CHECK(f.expression(f.op().front().front().getResult(0)) ==
        "linalg.map(a, b, c)");
}

TEST_CASE("the op that rules are applied to stays, and so do those outside") {
  Function f("tensor<4xi32>", twoMaps);
  Operation *scope = f.result().getDefiningOp();
  bool isGeneric = false;
  SUBCASE("named") {}
  SUBCASE("generic") {
    IRRewriter rewriter(&f.context);
    scope = upraise::toGeneric(rewriter, cast<linalg::LinalgOp>(scope));
    isGeneric = true;
  }
  CHECK(succeeded(upraise::applyRules<upraise::TestRules>(scope)));
  CHECK(succeeded(verify(f.op())));
  CHECK(f.op().front().getOperations().size() == 3);
  CHECK(f.expression() == (isGeneric
                               ? "linalg.generic(b, c)"
                               : "linalg.map(b, linalg.map(a, b, c), c)"));
}

TEST_CASE("a listener hears that a body has moved") {
  struct Moves : RewriterBase::Listener {
    void notifyBlockInserted(Block *block, Region *from,
                             Region::iterator) override {
      if (from)
        moved.push_back(block);
    }
    SmallVector<Block *> moved;
  } listener;
  Function f("tensor<4xi32>", R"(
    %s = linalg.add ins(%a, %b : !t, !t) outs(%c : !t) -> !t
    %m = linalg.min ins(%b, %a : !t, !t) outs(%c : !t) -> !t
    %r = linalg.sub ins(%s, %m : !t, !t) outs(%c : !t) -> !t)");
  walkAndApplyPatterns(f.op(), allPatterns(&f.context), &listener);
  REQUIRE(listener.moved.size() == 1);
  CHECK(listener.moved[0]->getParentOp() == f.result().getDefiningOp());
}
