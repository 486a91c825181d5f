// The functions compute in f64. There the textbook formulas neither overflow
// nor cancel away the digits of an f32, and each series stops at about 1e-10.

#include "Object/Transcendental.h"
#include "Kernels/Math.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace upraise::compiler;
using llvm::numbers::pi;
using Is = arith::CmpFPredicate;

constexpr double infinity = HUGE_VAL;

static Real magnitude(const Real &x) { return x.apply<math::AbsFOp>(); }
static Real root(const Real &x) { return x.apply<math::SqrtOp>(); }
static Real exp(const Real &x) { return x.apply<math::ExpOp>(); }
static Real log(const Real &x) { return x.apply<math::LogOp>(); }
static Real negated(const Real &x) { return x.apply<arith::NegFOp>(); }
static Real floorOf(const Real &x) { return x.apply<math::FloorOp>(); }
static Real modulo(const Real &x, double n) { return x - floorOf(x / n) * n; }

/// `a` where `x` compares so with `limit`, and `b` elsewhere.
static Real choose(const Real &x, Is test, double limit, const Real &a,
                   const Real &b) {
  return x.select(test, x.like(limit), a, b);
}

/// For a function that is `x` near zero, where its formula would cancel.
static Real unlessTiny(const Real &x, const Real &formula) {
  return choose(magnitude(x), Is::OLT, 0x1p-25, x, formula);
}

/// The sum of factor(k) x^k, for k below `terms`.
static Real series(const Real &x, int terms, function_ref<double(int)> factor) {
  Real sum = x.like(factor(terms - 1));
  for (int k = terms - 2; k >= 0; --k)
    sum = sum * x + factor(k);
  return sum;
}

static double overFactorial(int k) {
  return k > 1 ? overFactorial(k - 1) / k : 1;
}
static double overOdd(int k) { return 1.0 / (2 * k + 1); }

namespace {

/// Writes the function that `op` computes, before it.
class Expansion {
public:
  explicit Expansion(Operation *op) : op(op), builder(op->getLoc(), op) {}
  Value build();

private:
  Real operand(unsigned number) {
    return Real(builder, op->getOperand(number)).as(builder.getF64Type());
  }
  Value narrowed(const Real &x) { return x.as(builder.getF32Type()); }
  /// The result of `formula` if each lane of `x` is below `limit`, and libm's
  /// otherwise.
  Value below(const Real &x, double limit, function_ref<Real()> formula);

  Real power(const Real &x, const Real &y);
  Real angle(const Real &y, const Real &x);
  Value remainder(const Real &x, const Real &y);
  Real formula();

  Operation *op;
  ImplicitLocOpBuilder builder;
};

} // namespace

Value Expansion::below(const Real &x, double limit,
                       function_ref<Real()> formula) {
  Value holds = arith::CmpFOp::create(builder, Is::OLT, x, x.like(limit));
  if (isa<VectorType>(holds.getType()))
    holds =
        vector::ReductionOp::create(builder, vector::CombiningKind::AND, holds);
  auto branch = scf::IfOp::create(builder, op->getResultTypes(), holds,
                                  /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, narrowed(formula()));
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, builder.clone(*op)->getResults());
  return branch.getResult(0);
}

static Real complementaryError(const Real &x) {
  // erfc(x) exp(x^2) in (x - 3) / (x + 3), up to where an f32 vanishes.
  constexpr double factors[] = {
      -6.334419771149109e-06, -8.668054456807545e-06, 6.429362641131773e-05,
      4.263153521955637e-05,  -0.0005977272494117551, 0.0007084818665821636,
      0.0042693588731183025,  -0.024392600191330705,  0.07166580996108377,
      -0.15011593018852323,   0.24560380281924685,    -0.32623356016710187,
      0.17900115117470305};
  Real size = magnitude(x).clamped(0, 10.2);
  Real tail = (size * size * -llvm::numbers::log2e).exp2OfNegative() *
              ((size - 3) / (size + 3)).polynomial(factors);
  return choose(x, Is::OLT, 0, x.like(2) - tail, tail);
}

Real Expansion::power(const Real &x, const Real &y) {
  Real size = magnitude(x), one = x.like(1);
  Real result = choose(size, Is::OEQ, 1, one, exp(y * log(size)));
  result = choose(y, Is::OEQ, 0, one, result);
  result = choose(modulo(y, 2), Is::OEQ, 1, result.withSignOf(x), result);
  Real ofNegative = y.select(Is::OEQ, floorOf(y), result, x.like(NAN));
  return choose(choose(size, Is::OLT, infinity, x, one), Is::OLT, 0, ofNegative,
                result);
}

/// sin(x + quarters pi/2), for an `x` below 2^20.
static Real sine(const Real &x, int quarters) {
  // This part of pi/2 is so short that its multiples are exact.
  constexpr double head = 0x1.921fb544p0, tail = 0x1.0b4611a626331p-34;
  Real n = floorOf(x * (2 / pi) + 0.5), rest = n * -tail + (n * -head + x);
  Real square = negated(rest * rest), quadrant = modulo(n + quarters, 4);
  Real odd =
      rest * series(square, 6, [](int k) { return overFactorial(2 * k + 1); });
  Real even = series(square, 7, [](int k) { return overFactorial(2 * k); });
  Real value = choose(magnitude(quadrant - 2), Is::OEQ, 1, even, odd);
  return choose(quadrant, Is::OGE, 2, negated(value), value);
}

/// atan2, from a series in the first sixteenth of the circle.
Real Expansion::angle(const Real &y, const Real &x) {
  Real across = magnitude(x), up = magnitude(y), zero = x.like(0);
  Real low = up.select(Is::OGT, across, across, up),
       high = up.select(Is::OGT, across, up, across);
  Real limit = high * (llvm::numbers::sqrt2 - 1);
  // atan(t) = pi/4 + atan((t - 1) / (t + 1))
  Real t = low.select(Is::OGT, limit, low - high, low) /
           low.select(Is::OGT, limit, low + high, high);
  Real result = t * series(negated(t * t), 11, overOdd) +
                low.select(Is::OGT, limit, x.like(pi / 4), zero);
  // Two zeros and two infinities have no quotient.
  result = low.select(Is::OEQ, high,
                      choose(low, Is::OEQ, 0, zero, x.like(pi / 4)), result);
  result = up.select(Is::OGT, across, x.like(pi / 2) - result, result);
  result =
      choose(x.like(1).withSignOf(x), Is::OLT, 0, x.like(pi) - result, result);
  return result.withSignOf(y);
}

/// It is exact, since a quotient of 28 bits times an f32 fits an f64.
Value Expansion::remainder(const Real &x, const Real &y) {
  Real quotient = magnitude(x / y);
  // An infinite divisor is left to libm too.
  return below(quotient + y * 0, 0x1p28, [&] {
    return (magnitude(x) - floorOf(quotient) * magnitude(y)).withSignOf(x);
  });
}

/// Of the functions that have one for all arguments.
Real Expansion::formula() {
  using namespace math;
  Real x = operand(0), one = x.like(1);
  auto side = [&] { return root(one - x * x); };
  auto hyperbolic = [&](double sign) {
    Real rising = exp(x);
    return (rising + x.like(sign) / rising) * 0.5;
  };
  return llvm::TypeSwitch<Operation *, Real>(op)
      .Case([&](LogOp) { return log(x); })
      .Case([&](Log2Op) { return log(x) * llvm::numbers::log2e; })
      .Case([&](Log10Op) { return log(x) * llvm::numbers::log10e; })
      .Case([&](Log1pOp) { return unlessTiny(x, log(x + 1)); })
      .Case([&](ExpM1Op) { return unlessTiny(x, exp(x) - 1); })
      .Case([&](ErfcOp) { return complementaryError(x); })
      .Case([&](PowFOp) { return power(x, operand(1)); })
      .Case([&](AtanOp) { return angle(x, one); })
      .Case([&](Atan2Op) { return angle(x, operand(1)); })
      .Case([&](AsinOp) { return angle(x, side()); })
      .Case([&](AcosOp) { return angle(side(), x); })
      .Case([&](SinhOp) { return unlessTiny(x, hyperbolic(-1)); })
      .Case([&](CoshOp) { return hyperbolic(1); })
      .Case([&](AsinhOp) {
        return unlessTiny(x, log(magnitude(x) + root(x * x + 1)).withSignOf(x));
      })
      .Case([&](AcoshOp) { return log(x + root(x - 1) * root(x + 1)); })
      .Case([&](AtanhOp) {
        return unlessTiny(x, log((x + 1) / (one - x)) * 0.5);
      });
}

Value Expansion::build() {
  if (isa<arith::RemFOp>(op))
    return remainder(operand(0), operand(1));
  if (!isa<math::SinOp, math::CosOp, math::TanOp>(op))
    return narrowed(formula());
  Real x = operand(0);
  return below(magnitude(x), 0x1p20, [&] {
    if (isa<math::CosOp>(op))
      return sine(x, 1);
    return unlessTiny(x, isa<math::SinOp>(op) ? sine(x, 0)
                                              : sine(x, 0) / sine(x, 1));
  });
}

void upraise::compiler::expandThroughF64(Operation *scope) {
  SmallVector<Operation *> ops;
  scope->walk([&](Operation *op) {
    using namespace math;
    if (isa<arith::RemFOp, ErfcOp, LogOp, Log2Op, Log10Op, Log1pOp, ExpM1Op,
            PowFOp, SinOp, CosOp, TanOp, AsinOp, AcosOp, AtanOp, Atan2Op,
            SinhOp, CoshOp, AsinhOp, AcoshOp, AtanhOp>(op) &&
        getElementTypeOrSelf(op->getResult(0)).isF32())
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    op->getResult(0).replaceAllUsesWith(Expansion(op).build());
    op->erase();
  }
}
