// The idioms of Idioms.td by hand, with an OpRewritePattern for each. Each
// function gives the idiom's x, or nothing.

#include "../Engine.h"
#include "Generics.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace generics;
using arith::AddFOp, arith::DivFOp, arith::MulFOp, arith::SubFOp;
using arith::MaximumFOp, arith::MinimumFOp, arith::NegFOp;

/// For a constant that was written with fewer digits.
constexpr double near = 1e-5;

/// x, if it is there and `other` is the same.
static Input ifSame(Input x, Input other) {
  return x && x == other ? x : Input();
}

/// x, if `input` is x * factor(x).
template <typename Factor>
static Input timesOwn(Input input, Factor factor) {
  return commuted<MulFOp>(
      input, [&](Input x, Input other) { return ifSame(x, factor(other)); });
}

static Input power(Input input, int64_t exponent) {
  auto op = elementwise<math::FPowIOp>(input);
  APInt given;
  return op && matchPattern(op[1].value, m_ConstantInt(&given)) &&
                 given == exponent
             ? op[0]
             : Input();
}

static Input timesItself(Input input) {
  auto product = elementwise<MulFOp>(input);
  return product ? ifSame(product[0], product[1]) : Input();
}

static Input squared(Input input) {
  Input x = timesItself(input);
  return x ? x : power(input, 2);
}

static Input cubed(Input input) {
  Input x = timesOwn(input, timesItself);
  return x ? x : power(input, 3);
}

static Input rowMean(Input input) {
  auto quotient = elementwise<DivFOp>(input);
  Input x = quotient ? rowReduction<AddFOp>(quotient[0], 0) : Input();
  if (!x)
    return {};
  int64_t count = cast<ShapedType>(x.value.getType()).getShape().back();
  return isConstant(quotient[1], double(count)) ? x : Input();
}

/// x - max(x)
static Input shifted(Input input) {
  auto difference = elementwise<SubFOp>(input);
  return difference ? ifSame(rowReduction<MaximumFOp>(perRow(difference[1]),
                                                      -HUGE_VAL),
                             difference[0])
                    : Input();
}

/// rsqrt(mean(x^2) + epsilon)
static Input inverseRms(Input input) {
  return squared(rowMean(
      besideAnyConstant<AddFOp>(operandOf<math::RsqrtOp>(perRow(input)))));
}

static Input rmsNorm(Input root) { return timesOwn(root, inverseRms); }

static Input layerNorm(Input root) {
  auto centred = elementwise<SubFOp>(rmsNorm(root));
  return centred ? ifSame(rowMean(perRow(centred[1])), centred[0]) : Input();
}

static Input softmax(Input root) {
  auto quotient = elementwise<DivFOp>(root);
  if (!quotient)
    return {};
  Input e = quotient[0], x = shifted(operandOf<math::ExpOp>(e));
  return x && rowReduction<AddFOp>(perRow(quotient[1]), 0) == e ? x : Input();
}

static Input logSoftmax(Input root) {
  auto difference = elementwise<SubFOp>(root);
  if (!difference)
    return {};
  Input total = operandOf<math::LogOp>(perRow(difference[1]));
  Input d = operandOf<math::ExpOp>(rowReduction<AddFOp>(total, 0));
  return shifted(ifSame(d, difference[0]));
}

/// (x / 2) (1 + curve(x)), or x (1 + curve(x)) / 2
template <typename Curve>
static Input gated(Input root, Curve curve) {
  auto gate = [&](Input sum) { return curve(besideConstant<AddFOp>(sum, 1)); };
  return commuted<MulFOp>(root, [&](Input product, Input other) {
    if (isConstant(other, 0.5))
      return timesOwn(product, gate);
    Input x = besideConstant<MulFOp>(product, 0.5);
    return x ? ifSame(x, gate(other)) : Input();
  });
}

static Input geluTanh(Input root) {
  return gated(root, [](Input curve) {
    Input sum = besideConstant<MulFOp>(operandOf<math::TanhOp>(curve),
                                       0.7978845608, near);
    return commuted<AddFOp>(sum, [](Input x, Input term) {
      return ifSame(x, cubed(besideConstant<MulFOp>(term, 0.044715, near)));
    });
  });
}

static Input geluErf(Input root) {
  return gated(root, [](Input curve) {
    Input scaled = operandOf<math::ErfOp>(curve);
    Input x = besideConstant<MulFOp>(scaled, 0.7071067812, near);
    return x ? x : beforeConstant<DivFOp>(scaled, 1.4142135624, near);
  });
}

/// 1 + exp(-x)
static Input denominator(Input input) {
  return operandOf<NegFOp>(
      operandOf<math::ExpOp>(besideConstant<AddFOp>(input, 1)));
}

static Input sigmoid(Input root) {
  auto quotient = elementwise<DivFOp>(root);
  return quotient && isConstant(quotient[0], 1) ? denominator(quotient[1])
                                                : Input();
}

static Input silu(Input root) {
  if (auto quotient = elementwise<DivFOp>(root))
    return ifSame(denominator(quotient[1]), quotient[0]);
  return timesOwn(root, sigmoid);
}

static Input quickGelu(Input root) {
  return timesOwn(root, [](Input gate) {
    return besideConstant<MulFOp>(sigmoid(gate), 1.702, near);
  });
}

static Input softplus(Input root) {
  Input e = operandOf<math::Log1pOp>(root);
  return operandOf<math::ExpOp>(
      e ? e : besideConstant<AddFOp>(operandOf<math::LogOp>(root), 1));
}

static Input mish(Input root) {
  return timesOwn(
      root, [](Input gate) { return softplus(operandOf<math::TanhOp>(gate)); });
}

static Input hardSigmoid(Input root) {
  Input raised = besideConstant<MinimumFOp>(beforeConstant<DivFOp>(root, 6), 6);
  return besideConstant<AddFOp>(besideConstant<MaximumFOp>(raised, 0), 3);
}

static Input hardSwish(Input root) { return timesOwn(root, hardSigmoid); }

/// x > 0 ? x : below, if `isBelow(x, below)`.
template <typename IsBelow>
static Input rectified(Input root, IsBelow isBelow) {
  auto select = elementwise<arith::SelectOp>(root);
  if (!select)
    return {};
  auto compare = elementwise<arith::CmpFOp>(select[0]);
  if (!compare)
    return {};
  bool isMirrored = compare.op.getPredicate() == arith::CmpFPredicate::OLT;
  if (!isMirrored && compare.op.getPredicate() != arith::CmpFPredicate::OGT)
    return {};
  Input x = select[1];
  return compare[isMirrored] == x && isConstant(compare[!isMirrored], 0) &&
                 isBelow(x, select[2])
             ? x
             : Input();
}

static Input elu(Input root) {
  return rectified(root, [](Input x, Input below) {
    Input dip = besideAnyConstant<MulFOp>(below);
    return operandOf<math::ExpOp>(beforeConstant<SubFOp>(dip, 1)) == x;
  });
}

static Input leakyRelu(Input root) {
  if (Input found = rectified(root, [](Input x, Input below) {
        return besideAnyConstant<MulFOp>(below) == x;
      }))
    return found;
  return commuted<AddFOp>(root, [](Input above, Input below) {
    Input x = besideConstant<MaximumFOp>(above, 0);
    return x ? ifSame(x, besideConstant<MinimumFOp>(
                             besideAnyConstant<MulFOp>(below), 0))
             : Input();
  });
}

static Input softCap(Input root) {
  return commuted<MulFOp>(root, [](Input curve, Input factor) {
    auto quotient = elementwise<DivFOp>(operandOf<math::TanhOp>(curve));
    if (!quotient)
      return Input();
    std::optional<double> cap = constantOf(factor.value);
    return cap && isConstant(quotient[1], *cap) ? quotient[0] : Input();
  });
}

static Input softsign(Input root) {
  auto quotient = elementwise<DivFOp>(root);
  if (!quotient)
    return {};
  return ifSame(operandOf<math::AbsFOp>(besideConstant<AddFOp>(quotient[1], 1)),
                quotient[0]);
}

static Input clamp(Input root) {
  return besideAnyConstant<MaximumFOp>(besideAnyConstant<MinimumFOp>(root));
}

static Input absolute(Input root) {
  if (Input found = rectified(root, [](Input x, Input below) {
        return operandOf<NegFOp>(below) == x;
      }))
    return found;
  return commuted<MaximumFOp>(root, [](Input x, Input other) {
    return ifSame(x, operandOf<NegFOp>(other));
  });
}

static Input relu(Input root) {
  Input x =
      rectified(root, [](Input, Input below) { return isConstant(below, 0); });
  return x ? x : besideConstant<MaximumFOp>(root, 0);
}

namespace {

template <Input (*idiom)(Input)>
struct IdiomPattern : OpRewritePattern<linalg::GenericOp> {
  IdiomPattern(MLIRContext *context, int number, PatternBenefit benefit)
      : OpRewritePattern(context, benefit), number(number) {}

  LogicalResult matchAndRewrite(linalg::GenericOp op,
                                PatternRewriter &) const override {
    if (op->getNumResults() != 1)
      return failure();
    Input x = idiom({op->getResult(0), {}});
    if (!x)
      return failure();
    found(number, x.value);
    return success();
  }

  int number;
};

} // namespace

/// The earlier ones win.
template <Input (*...idioms)(Input)>
static void addIdioms(RewritePatternSet &patterns) {
  int number = 0;
  ((patterns.add<IdiomPattern<idioms>>(patterns.getContext(), number,
                                       sizeof...(idioms) - number),
    ++number),
   ...);
}

extern "C" Engine *makeEngine(MLIRContext *context) {
  RewritePatternSet patterns(context);
  addIdioms<layerNorm, rmsNorm, softmax, logSoftmax, geluTanh, geluErf,
            quickGelu, mish, hardSwish, hardSigmoid, silu, sigmoid, elu,
            leakyRelu, softCap, softsign, softplus, clamp, absolute, relu>(
      patterns);
  return makePatternEngine(std::move(patterns));
}
