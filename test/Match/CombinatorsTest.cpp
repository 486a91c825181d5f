#include "Function.h"
#include "upraise/Match/Structured.h"

using namespace mlir;
using upraise::Literal;
using upraise::test::Function;
namespace m = upraise::m;

TEST_CASE("combinators backtrack, and set captures only on success") {
  Function f("i32",
             "%m = arith.minsi %b, %a : !t\n%r = arith.maxsi %a, %m : !t");
  Operation *root = f.result().getDefiningOp();
  m::Capture x, y, inner;
  CHECK(!m::match(root, m::op<arith::MaxSIOp>(m::op<arith::MinSIOp>(x, y),
                                              m::op<arith::AddIOp>())));
  CHECK((!x && !y));
  REQUIRE(m::match(root, m::op<arith::MaxSIOp>(
                             m::allOf(inner, m::op<arith::MinSIOp>(x, y)), x)));
  CHECK(f.expression(x.value()) == "a");
  CHECK(f.expression(y.value()) == "b");
  CHECK(isa<arith::MinSIOp>(inner.op()));
}

TEST_CASE("combinators see through linalg, casts and mirrored compares") {
  Function f("tensor<4xf32>", R"(
    %e = tensor.empty() : !t
    %k = arith.constant 2.0 : f32
    %two = linalg.fill ins(%k : f32) outs(%e : !t) -> !t
    %x = linalg.exp ins(%a : !t) outs(%e : !t) -> !t
    %less = arith.cmpf olt, %two, %x : !t
    %r = arith.select %less, %b, %c : tensor<4xi1>, !t)");
  m::Capture x;
  auto above = [&](int64_t limit) {
    return m::op<arith::SelectOp>(
        m::compare(arith::CmpFPredicate::OGT,
                   m::maybeCast<arith::ExtFOp>(m::op<math::ExpOp>(x)),
                   m::constant(Literal::integer(limit))),
        m::any(), m::any());
  };
  CHECK(!m::match(f.result().getDefiningOp(), above(3)));
  REQUIRE(m::match(f.result().getDefiningOp(), above(2)));
  CHECK(f.expression(x.source().value) == "a");
}

TEST_CASE("a literal that overflows needs a type with infinities") {
  MLIRContext context;
  Type finite = Float8E4M3FNType::get(&context);
  CHECK(Literal::integer(448).as(finite));
  CHECK(!Literal::integer(-1000).as(finite));
  CHECK(!Literal::real(Literal::infinity).as(finite));
  CHECK(!Literal::integer(20).as(Float4E2M1FNType::get(&context)));
  CHECK(Literal::real(1e10).as(Float16Type::get(&context)));
}

TEST_CASE("a reduction binds its axes") {
  Function f("tensor<4x4xf32>", R"(
    %e = tensor.empty() : !t
    %zero = arith.constant dense<0.0> : tensor<4xf32>
    %sum = linalg.reduce { arith.addf } ins(%a : !t) outs(%zero : tensor<4xf32>) dimensions = [1]
    %wide = linalg.broadcast ins(%sum : tensor<4xf32>) outs(%e : !t) dimensions = [1]
    %r = arith.divf %a, %wide : !t)");
  m::Capture x;
  m::AxesCapture along;
  REQUIRE(m::match(f.result().getDefiningOp(),
                   m::op<arith::DivFOp>(x, m::reduce<arith::AddFOp>(
                                               x, along, m::anyConstant()))));
  CHECK(along.axes == upraise::AxisSet::of({1}));
}

static std::string contraction(const std::string &rhs,
                               const std::string &product) {
  return R"(%r = linalg.generic {indexing_maps = [affine_map<(k, i, j) -> (i, k)>,
      affine_map<(k, i, j) -> ()" +
         rhs + R"()>, affine_map<(k, i, j) -> (i, j)>],
      iterator_types = ["reduction", "parallel", "parallel"]} ins(%a, %b : !t, !t) outs(%c : !t) {
    ^bb0(%x: f32, %y: f32, %sum: f32):
      %p = arith.mulf )" +
         product + R"( : f32
      %s = arith.addf %p, %sum : f32
      linalg.yield %s : f32 } -> !t)";
}

TEST_CASE("a matmul is told by its maps and its body") {
  m::Capture rhs, init;
  auto matmul = m::allOf(
      m::indexing("mk,kn->mn"), m::input(1, rhs), m::init(0, init),
      m::yields(m::op<arith::AddFOp>(
          m::accumulator(),
          m::op<arith::MulFOp>(m::inputElement(0), m::inputElement(1)))));
  auto fits = [&](const std::string &body, const auto &pattern) {
    Function f("tensor<4x4xf32>", body);
    return m::match(f.result().getDefiningOp(), pattern) &&
           f.expression(rhs.value()) == "b" &&
           f.expression(init.value()) == "c";
  };
  CHECK(fits("%r = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t",
             matmul));
  CHECK(fits(contraction("k, j", "%y, %x"),
             m::allOf(matmul, m::iterators("rpp"))));
  CHECK(!fits(contraction("k, j", "%y, %x"),
              m::allOf(matmul, m::iterators("ppr"))));
  CHECK(!fits(contraction("j, k", "%x, %y"), matmul));
  CHECK(!fits(contraction("k, j", "%x, %x"), matmul));
}

TEST_CASE("a matcher tries, in order, only what can have the root's op") {
  Function f("i32", "%s = arith.subi %a, %b : !t\n%r = arith.addi %s, %c : !t");
  std::string log;
  auto note = [&](char letter, bool result) {
    return
        [&log, letter, result](const auto &) { return log += letter, result; };
  };
  m::Matcher matcher;
  matcher
      .add(m::allOf(m::is(note('?', true)), m::op<arith::MulIOp>()),
           note('m', true))
      .add(m::oneOf(m::op<arith::AddIOp>(), m::op<arith::OrIOp>()),
           note('a', false))
      .add(m::any(), note('*', false))
      .add(m::op<arith::AddIOp>(m::any(), m::op<arith::SubIOp>()),
           note('s', true))
      .add(m::op<arith::AddIOp>(), note('x', true));
  CHECK(matcher(f.result().getDefiningOp()));
  CHECK(log == "a*s");
}
