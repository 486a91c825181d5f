// What the element view sees through, and what it must tell apart.

#include "Function.h"

#include "TestRules.h.inc"

using namespace upraise;
using test::Function;

static const std::string square = "tensor<4x4xf32>";
static const std::string empty = "%e = tensor.empty() : !t\n";

static std::string transposed(const std::string &to, const std::string &from) {
  return to + " = linalg.transpose ins(" + from +
         " : !t) outs(%e : !t) permutation = [1, 0]\n";
}

static std::string added(const std::string &operands) {
  return "%r = linalg.add ins(" + operands + " : !t, !t) outs(%e : !t) -> !t";
}

TEST_CASE("a repeated name needs the same access") {
  Function once(square, empty + transposed("%t", "%a") + added("%a, %t"));
  CHECK(once.apply<TestRules>().empty());

  Function twice(square, empty + transposed("%t", "%a") +
                             transposed("%u", "%t") + added("%a, %u"));
  CHECK(twice.apply<TestRules>() == "Twice");
  CHECK(twice.expression() == "linalg.generic(a, tensor.empty())");
}

TEST_CASE("values that are computed alike are the same") {
  auto with = [](const std::string &second) {
    return empty +
           "%x = linalg.exp ins(%a : !t) outs(%e : !t) -> !t\n%y = " + second +
           " : !t\n" + added("%x, %y");
  };
  CHECK(Function(square, with("math.exp %a")).apply<TestRules>() == "Twice");
  CHECK(Function(square, with("math.exp %b")).apply<TestRules>().empty());
  CHECK(Function(square, with("math.log %a")).apply<TestRules>().empty());
}

TEST_CASE("a constant shows through fills, broadcasts, reshapes and casts") {
  Function f(square, empty + R"(
    %k = arith.constant 2.5 : f64
    %e1 = tensor.empty() : tensor<4x1xf64>
    %fill = linalg.fill ins(%k : f64) outs(%e1 : tensor<4x1xf64>) -> tensor<4x1xf64>
    %flat = tensor.collapse_shape %fill [[0, 1]] : tensor<4x1xf64> into tensor<4xf64>
    %narrow = arith.truncf %flat : tensor<4xf64> to tensor<4xf32>
    %wide = linalg.broadcast ins(%narrow : tensor<4xf32>) outs(%e : !t) dimensions = [0]
    %r = arith.mulf %a, %wide : !t)");
  ElementView view;
  ElementView::Term root = view.root(f.result().getDefiningOp());
  CHECK(isLiteral(view, view.operand(root, 1), Literal::real(2.5)));
  CHECK(!isLiteral(view, view.operand(root, 1), Literal::integer(2)));
  CHECK(view.axesOf(view.operand(root, 1)).empty());
  CHECK(view.axesOf(view.operand(root, 0)) == AxisSet::of({0, 1}));
}

/// %r = %a - %total, where %total combines the columns of %a by `body`.
static std::string minusTotal(const std::string &body) {
  return empty + R"(
    %init = arith.constant dense<0.0> : tensor<4xf32>
    %total = linalg.reduce ins(%a : !t) outs(%init : tensor<4xf32>) dimensions = [0]
      (%x: f32, %sum: f32) { )" +
         body + R"(
        linalg.yield %y : f32 }
    %wide = linalg.broadcast ins(%total : tensor<4xf32>) outs(%e : !t) dimensions = [0]
    %r = arith.subf %a, %wide : !t)";
}

TEST_CASE("a reduction shows its axes, its value and its start") {
  Function f(square, minusTotal("%y = arith.addf %sum, %x : f32"));
  ElementView view;
  ElementView::Term root = view.root(f.result().getDefiningOp());
  ElementView::Term total = view.operand(root, 1);
  AxisSet axes;
  CHECK(!view.reduces<mlir::arith::MulFOp>(total, axes));
  REQUIRE(view.reduces<mlir::arith::AddFOp>(total, axes));
  CHECK(axes == AxisSet::of({0}));
  CHECK(view.same(view.operand(total, 0), view.operand(root, 0)));
  CHECK(isLiteral(view, view.operand(total, 1), Literal::integer(0)));
}

TEST_CASE("a recurrence is no reduction") {
  Function f(square, minusTotal("%p = arith.mulf %sum, %x : f32\n"
                                "%y = arith.addf %sum, %p : f32"));
  ElementView view;
  ElementView::Term root = view.root(f.result().getDefiningOp());
  CHECK(!view.isReduction(view.operand(root, 1)));
}

TEST_CASE("an adopted term outlives the match of its first view") {
  Function f(square, empty + R"(
    %k = arith.constant dense<2.0> : !t
    %x = arith.subf %a, %k : !t
    %r = arith.divf %x, %b : !t)");
  mlir::Operation *divide = f.result().getDefiningOp();
  mlir::Operation *subtract = divide->getOperand(0).getDefiningOp();
  ElementView view, other;
  other.root(divide);
  ElementView::Term adopted = other.adopt(view.root(subtract));
  CHECK(!view.operand(view.root(divide), 1).op);
  CHECK(adopted.element().value == subtract->getResult(0));
  CHECK(isLiteral(other, other.operand(adopted, 1), Literal::integer(2)));
}

TEST_CASE("each of an op's many results leads to the op") {
  Function f("f32", R"(
    %x:9 = builtin.unrealized_conversion_cast %a
        : f32 to f32, f32, f32, f32, f32, f32, f32, f32, f32
    %r = arith.negf %x#8 : f32)");
  mlir::Operation *cast = &f.op().front().front();
  for (mlir::Value result : cast->getResults())
    CHECK(upraise::detail::definingOp(result) == cast);
  CHECK(!upraise::detail::definingOp(cast->getOperand(0)));
}
