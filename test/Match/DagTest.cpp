// The generated matcher on scalar code. Test.td has the rules.

#include "Function.h"

#include "CircleRules.h.inc"
#include "TestRules.h.inc"

using namespace upraise;
using test::Function;

TEST_CASE_TEMPLATE("every order of commutative operands matches", View,
                   ElementView, SsaView) {
  for (std::string inner : {"%a, %b", "%b, %a"}) {
    for (std::string outer : {"%m, %a", "%a, %m"}) {
      Function f("i32", "%m = arith.minsi " + inner + " : !t\n" +
                            "%r = arith.maxsi " + outer + " : !t");
      CHECK(f.apply<TestRules, View>() == "Absorb");
      CHECK(f.expression() == "a");
    }
  }
}

TEST_CASE("a repeated name needs the same value") {
  auto with = [](const std::string &operands) {
    return "%s = arith.addi %a, %b : !t\n%m = arith.minsi " + operands +
           " : !t\n%r = arith.subi %s, %m : !t";
  };
  for (const char *type : {"i32", "vector<4xi8>", "tensor<?x3xi64>"}) {
    Function hit(type, with("%b, %a")), miss(type, with("%a, %c"));
    CHECK(hit.apply<TestRules>() == "SumLessMin");
    CHECK(hit.expression() == "arith.maxsi(a, b)");
    CHECK(miss.apply<TestRules>().empty());
  }
}

TEST_CASE("the specific rule wins, even if the general one is found first") {
  for (std::string operands : {"%x, %o", "%o, %x"}) {
    Function f("i32", R"(%zero = arith.constant 0 : !t
                         %x = arith.xori %a, %b : !t
                         %o = arith.ori %c, %zero : !t
                         %r = arith.andi )" +
                          operands + " : !t");
    CHECK(f.apply<TestRules>() == "Specific");
    CHECK(f.expression() == "arith.remui(c, a)");
  }
}

TEST_CASE("a later failure goes back to the next alternative") {
  Function f("i32", R"(%one = arith.constant 1 : !t
                       %s = arith.shli %a, %one : !t
                       %p = arith.muli %b, %s : !t
                       %r = arith.divsi %p, %a : !t)");
  CHECK(f.apply<TestRules>() == "SecondAlternative");
}

static constexpr const char *regroupedProduct = R"(
  %k = arith.constant -3.0 : !t
  %half = arith.constant 0.5 : !t
  %x = arith.mulf %a, %c : !t
  %0 = arith.mulf %k, %x : !t
  %1 = arith.mulf %b, %half : !t
  %2 = arith.divf %x, %1 : !t
  %3 = arith.negf %2 : !t
  %4 = arith.mulf %3, %0 : !t
  %r = math.sin %4 : !t)";

TEST_CASE("a product matches in any grouping, and a name can be a product") {
  Function f("f32", regroupedProduct);
  CHECK(f.apply<TestRules>() == "SixTimes");
  CHECK(f.expression() == "math.atan2(arith.mulf(a, c), b)");
}

TEST_CASE("exact fidelity turns rounding rules off") {
  CHECK(Function("f32", regroupedProduct)
            .apply<TestRules>(Fidelity::Exact)
            .empty());
}

TEST_CASE("a sum keeps track of signs") {
  auto ending = [](const std::string &op) {
    return R"(%one = arith.constant 1.0 : !t
              %four = arith.constant 4.0 : !t
              %e = math.exp %a : !t
              %0 = arith.subf %b, %four : !t
              %1 = arith.subf %e, %one : !t
              %2 = )" +
           op + " %1, %0 : !t\n%r = math.cos %2 : !t";
  };
  Function hit("f64", ending("arith.subf"));
  CHECK(hit.apply<TestRules>() == "Difference");
  CHECK(hit.expression() == "math.powf(a, b)");
  CHECK(Function("f64", ending("arith.addf")).apply<TestRules>().empty());
}

TEST_CASE("a tolerance allows for the constant's type") {
  auto fires = [](const char *type, const std::string &value) {
    Function f(type, "%k = arith.constant " + value +
                         " : !t\n%r = math.copysign %a, %k : !t");
    return !f.apply<TestRules>().empty();
  };
  CHECK(fires("f32", "3.14"));
  CHECK(!fires("f32", "3.13"));
  CHECK(!fires("f32", "-3.14159"));
  CHECK(fires("bf16", "3.15625"));
  CHECK(!fires("bf16", "3.125"));
}

TEST_CASE("rules that undo each other end in an error") {
  Function f("i32", "%r = arith.addi %a, %a : !t");
  std::string message;
  mlir::ScopedDiagnosticHandler handler(
      &f.context, [&](mlir::Diagnostic &error) {
        message = error.str();
        CHECK(llvm::cast<mlir::FileLineColLoc>(error.getLocation()).getLine() ==
              3);
      });
  CHECK(failed(applyRules<CircleRules>(f.op())));
  CHECK(message ==
        "the rules keep rewriting here; the last was 'AndBack' (Circle.td:5)");
}

TEST_CASE("hooks guard and build") {
  std::string power =
      "%k = arith.constant 3 : i32\n%p = math.fpowi %a, %k : !t, i32\n";
  Function hit("f32", power + "%r = arith.subf %p, %b : !t");
  CHECK(hit.apply<TestRules>() == "Hooked");
  CHECK(hit.expression() == "arith.subf(arith.mulf(arith.mulf(a, a), a), b)");
  CHECK(Function("f32", power + "%r = arith.subf %p, %a : !t")
            .apply<TestRules>()
            .empty());
}

TEST_CASE("a match-only rule gives typed bindings, and rewrites nothing") {
  Function f(R"(func.func @f(%a: f32) -> i8 {
    %k = arith.constant 2.5 : f32
    %e = math.exp %a : f32
    %c = arith.cmpf ule, %e, %k : f32
    %r = arith.extui %c : i1 to i8
    return %r : i8 })");
  auto found = TestRules::Threshold::at(f.result().getDefiningOp());
  REQUIRE(found.has_value());
  CHECK(found->predicate == mlir::arith::CmpFPredicate::ULE);
  CHECK(f.expression(found->compare.getLhs()) == "math.exp(a)");
  CHECK(f.expression(found->x.value) == "a");
  CHECK(llvm::cast<mlir::FloatAttr>(found->limit).getValueAsDouble() == 2.5);
  CHECK(!TestRules::Threshold::at(found->compare));
  CHECK(f.apply<TestRules>().empty());
}
