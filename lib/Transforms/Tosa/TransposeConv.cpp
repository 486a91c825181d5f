#include "Tosa/TransposeConv.h"
#include "Parts.h"
#include "Tosa/Float8.h"
#include "Upstream/Support/Builder.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using mlir::tosa::TransposeConv2DOp;

namespace upraise::tosa {
namespace {

/// The input i and the tap k go into the output i * stride + k + before.
struct Axis {
  StringRef name;
  Number input, kernel;
  int64_t stride, before, after;

  Number output() const {
    return (input - 1) * stride + kernel + before + after;
  }
  /// The most taps that go into one output.
  Number taps() const { return (kernel + (stride - 1)) / stride; }
  /// The first output is at `phase` within the stride of the input `first`.
  int64_t phase() const { return llvm::mod(-before, stride); }
  int64_t first() const { return llvm::divideFloorSigned(-before, stride); }
};

class Lowering {
public:
  explicit Lowering(TransposeConv2DOp op, OpBuilder::Listener *listener = {});

  LogicalResult check();
  Value direct();
  Value decomposed();

private:
  LogicalResult expect(const Twine &what, const Number &expected,
                       const Number &actual);
  Value widen(Value tensor, Value zeroPoint);
  Value phaseFilters(Value weight);
  Value pad(Value input, ArrayRef<Number> cells);
  Value addBias(Value sums);

  TransposeConv2DOp op;
  Builder b;
  /// The sizes of the input, the weight and the result.
  Numbers in, filter, out;
  SmallVector<Axis, 2> axes;
  /// The accumulator's type, or a wider one that the CPU has.
  Type sumType;
};

} // namespace

Lowering::Lowering(TransposeConv2DOp op, OpBuilder::Listener *listener)
    : op(op), b(op.getLoc(), op, listener), in(b.sizesOf(op.getInput())),
      filter(b.sizesOf(op.getWeight())) {
  for (size_t i : {0, 1})
    axes.push_back({i == 0 ? "height" : "width", in[1 + i], filter[1 + i],
                    op.getStride()[i], op.getOutPad()[2 * i],
                    op.getOutPad()[2 * i + 1]});
  out = {in[0], axes[0].output(), axes[1].output(), filter[0]};
  Type acc = op.getAccType();
  sumType = acc.isFloat() ? Type(b.getF32Type())
                          : b.getIntegerType(acc.isInteger(48) ? 64 : 32);
}

LogicalResult Lowering::expect(const Twine &what, const Number &expected,
                               const Number &actual) {
  if (expected.constant() && actual.constant()) {
    if (expected.constant() == actual.constant())
      return success();
    return op.emitOpError(what) << ": expected " << *expected.constant()
                                << ", but got " << *actual.constant();
  }
  Value isEqual =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, expected, actual);
  cf::AssertOp::create(
      b, isEqual, ("'" + op->getName().getStringRef() + "' op " + what).str())
      ->setAttr(showsOperandsAttrName, b.getUnitAttr());
  return success();
}

LogicalResult Lowering::check() {
  auto atLeast = [&](const Twine &what, int64_t least, const Number &actual) {
    return expect(what, actual.apply<arith::MaxSIOp>(least), actual);
  };
  Number biases = b.sizesOf(op.getBias())[0];
  Value isShared = b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                                 biases, b.number(1));
  Number wanted(b,
                b.createOrFold<arith::SelectOp>(isShared, biases, filter[0]));
  if (failed(expect("needs a weight with the input's channels", in[3],
                    filter[3])) ||
      failed(expect("needs one bias, or one for each output channel", wanted,
                    biases)))
    return failure();
  for (const Axis &axis : axes) {
    int64_t crop = -std::min({axis.before, axis.after, int64_t(0)});
    if (failed(atLeast("needs an input " + axis.name + " above zero", 1,
                       axis.input)) ||
        failed(atLeast("needs a kernel " + axis.name + " above the " +
                           Twine(crop) + " that out_pad crops",
                       crop + 1, axis.kernel)) ||
        failed(atLeast("needs out_pad to leave a result " + axis.name +
                           " above zero",
                       1, axis.output())))
      return failure();
  }
  constexpr const char *mismatches[] = {
      "batch that is not the input's",
      "height that does not follow from stride and out_pad",
      "width that does not follow from stride and out_pad",
      "channel count that is not the weight's"};
  auto declared = dyn_cast<RankedTensorType>(op.getType());
  for (unsigned i = 0; declared && i < 4; ++i)
    if (!declared.isDynamicDim(i) &&
        failed(expect(Twine("has a result ") + mismatches[i], out[i],
                      b.number(declared.getDimSize(i)))))
      return failure();
  return success();
}

Value Lowering::widen(Value tensor, Value zeroPoint) {
  Type element = getElementTypeOrSelf(tensor);
  if (element.isF32())
    return tensor;
  auto wide = [&](Value x) {
    if (element.isFloat(8))
      return eightBitsToF32(b, x);
    return convertScalarToDtype(b, b.getLoc(), x, sumType, false);
  };
  DenseIntElementsAttr known;
  Value offset;
  if (matchPattern(zeroPoint, m_Constant(&known)))
    offset = arith::ConstantOp::create(
        b, b.getIntegerAttr(sumType, (*known.begin()).getSExtValue()));
  else if (!element.isFloat())
    offset = wide(b.read(zeroPoint, b.number(0)));
  return b.generate(
      b.sizesOf(tensor), sumType, tensor, [&](const Numbers &, Value x) {
        return offset ? b.createOrFold<arith::SubIOp>(wide(x), offset)
                      : wide(x);
      });
}

Value Lowering::addBias(Value sums) {
  Type element = getElementTypeOrSelf(op.getType());
  Number step = (b.sizesOf(op.getBias())[0] - 1).apply<arith::MinSIOp>(1);
  Value result =
      b.generate(out, element, sums, [&](const Numbers &at, Value sum) {
        return b.add(convertScalarToDtype(b, b.getLoc(), sum, element, false),
                     b.read(op.getBias(), at[3] * step));
      });
  return b.asResultOf(op, result);
}

Value Lowering::direct() {
  Value pixels =
      b.collapse(widen(op.getInput(), op.getInputZp()), {{0, 1, 2}, {3}});
  Value taps = b.collapse(
      b.transpose(widen(op.getWeight(), op.getWeightZp()), {3, 1, 2, 0}),
      {{0}, {1, 2, 3}});
  Value init = b.zeros(
      {in[0] * in[1] * in[2], filter[1] * filter[2] * filter[0]}, sumType);
  Value products =
      linalg::MatmulOp::create(b, ValueRange{pixels, taps}, init).getResult(0);

  auto term = [&](const Numbers &at) {
    Number pixel = at[0], tap = b.number(0);
    Value isInside = arith::ConstantOp::create(b, b.getBoolAttr(true));
    for (auto [i, axis] : llvm::enumerate(axes)) {
      Number position = at[1 + i] + axis.phase(), step = at[4 + i];
      Number input = position / axis.stride + axis.first() - step;
      Number kernel = position % axis.stride + step * axis.stride;
      isInside = b.both(isInside, b.both(b.isBelow(input, axis.input),
                                         b.isBelow(kernel, axis.kernel)));
      pixel = pixel * axis.input + input;
      tap = tap * axis.kernel + kernel;
    }
    Number row(b, b.orZero(isInside, pixel)),
        firstColumn(b, b.orZero(isInside, tap * filter[0]));
    return b.orZero(isInside, b.read(products, {row, firstColumn + at[3]}));
  };
  return addBias(
      b.sumOver(out, {axes[0].taps(), axes[1].taps()}, sumType, term));
}

/// As ((y phase, x phase, output channel), y tap, x tap, input channel).
Value Lowering::phaseFilters(Value weight) {
  Numbers sizes{b.number(axes[0].stride), b.number(axes[1].stride), filter[0],
                axes[0].taps(),           axes[1].taps(),           filter[3]};
  Value filters = b.generate(sizes, sumType, {}, [&](const Numbers &at, Value) {
    Numbers place{at[2]};
    Value isInside = arith::ConstantOp::create(b, b.getBoolAttr(true));
    for (auto [i, axis] : llvm::enumerate(axes)) {
      Number kernel = at[i] + (sizes[3 + i] - 1 - at[3 + i]) * axis.stride;
      isInside = b.both(isInside, b.isBelow(kernel, axis.kernel));
      place.push_back(kernel.apply<arith::MinSIOp>(axis.kernel - 1));
    }
    place.push_back(at[5]);
    return b.orZero(isInside, b.read(weight, place));
  });
  return b.collapse(filters, {{0, 1, 2}, {3}, {4}, {5}});
}

/// So that the convolution gives `cells` outputs along each axis.
Value Lowering::pad(Value input, ArrayRef<Number> cells) {
  Numbers low(4, b.number(0)), high = low;
  for (auto [i, axis] : llvm::enumerate(axes)) {
    low[1 + i] = axis.taps() - 1 - axis.first();
    high[1 + i] = cells[i] + axis.first() - axis.input;
  }
  return tensor::PadOp::create(b, Type(), input, mixed(low), mixed(high),
                               b.zero(sumType));
}

Value Lowering::decomposed() {
  Numbers cells, strides, offsets(4, b.number(0));
  for (auto [i, axis] : llvm::enumerate(axes)) {
    cells.push_back((axis.output() + (axis.phase() - 1)) / axis.stride + 1);
    strides.push_back(b.number(axis.stride));
    offsets[1 + i] = b.number(axis.phase());
  }
  Value image = pad(widen(op.getInput(), op.getInputZp()), cells);
  Value filters = phaseFilters(widen(op.getWeight(), op.getWeightZp()));
  Value init =
      b.zeros({in[0], cells[0], cells[1], strides[0] * strides[1] * filter[0]},
              sumType);
  Value sums = linalg::Conv2DNhwcFhwcOp::create(
                   b, init.getType(), ValueRange{image, filters}, init)
                   .getResult(0);

  auto phases =
      mixed({in[0], cells[0], cells[1], strides[0], strides[1], filter[0]});
  sums = tensor::ExpandShapeOp::create(
      b, RankedTensorType::get(decomposeMixedValues(phases).first, sumType),
      sums, ArrayRef<ReassociationIndices>{{0}, {1}, {2}, {3, 4, 5}}, phases);
  sums = b.collapse(b.transpose(sums, {0, 1, 3, 2, 4, 5}),
                    {{0}, {1, 2}, {3, 4}, {5}});
  return addBias(tensor::ExtractSliceOp::create(
      b, sums, mixed(offsets), mixed(out), mixed(Numbers(4, b.number(1)))));
}

LogicalResult checkOperands(TransposeConv2DOp op) {
  for (Value operand : op->getOperands()) {
    auto type = dyn_cast<RankedTensorType>(operand.getType());
    if (!type || !(type.getElementType().isSignlessInteger() ||
                   isa<Float8E4M3FNType, Float8E5M2Type, Float16Type,
                       BFloat16Type, Float32Type>(type.getElementType())))
      return op.emitOpError("takes ranked tensors of signless integers and of "
                            "TOSA's floats, but got ")
             << operand.getType();
  }
  auto isFloat = [](Type type) { return getElementTypeOrSelf(type).isFloat(); };
  if (!llvm::all_equal(llvm::map_range(op->getOperandTypes(), isFloat)) ||
      isFloat(op.getAccType()) != isFloat(op.getType()) ||
      getElementTypeOrSelf(op.getBias()) != getElementTypeOrSelf(op.getType()))
    return op.emitOpError(
        "needs only floats or only integers, and a bias of the "
        "result's type");
  return Lowering(op).check();
}

bool paddingIsHarmless(TransposeConv2DOp op) {
  DenseFPElementsAttr weights;
  return !getElementTypeOrSelf(op.getWeight()).isFloat() ||
         (matchPattern(op.getWeight(), m_Constant(&weights)) &&
          llvm::all_of(weights, [](const APFloat &weight) {
            return weight.isFinite();
          }));
}

Value buildDirect(OpBuilder &builder, Location, ValueRange,
                  ArrayRef<Attribute>) {
  return Lowering(opAt<TransposeConv2DOp>(builder), builder.getListener())
      .direct();
}

Value buildDecomposed(OpBuilder &builder, Location, ValueRange,
                      ArrayRef<Attribute>) {
  return Lowering(opAt<TransposeConv2DOp>(builder), builder.getListener())
      .decomposed();
}

} // namespace upraise::tosa
