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

/// The input i and the tap k go into the output
/// i * stride + k * dilation + before.
struct Axis {
  StringRef name;
  Number input, kernel;
  int64_t stride, dilation, before, after;

  /// The outputs from the first tap to the last.
  Number span() const { return (kernel - 1) * dilation + 1; }
  Number output() const {
    return (input - 1) * stride + span() + before + after;
  }
  /// The most inputs that go into one output.
  Number taps() const { return (span() + (stride - 1)) / stride; }
  /// Whether it has fewer inputs than that, which an output then visits
  /// instead.
  bool isShort() const {
    return input.constant() && input.constant() < taps().constant();
  }
  /// The first output is at `phase` within the stride of the input `first`.
  int64_t phase() const { return llvm::mod(-before, stride); }
  int64_t first() const { return llvm::divideFloorSigned(-before, stride); }
};

class Lowering {
public:
  explicit Lowering(Operation *op, OpBuilder::Listener *listener = {});

  LogicalResult check();
  Value direct();
  Value decomposed();

private:
  LogicalResult expect(const Twine &what, const Number &expected,
                       const Number &actual);
  Value widened(unsigned operand);
  Value productsOf(Value pixels, Value weight);
  Value phaseFilters(Value weight);
  Value pad(Value input, ArrayRef<Number> cells);
  Value addBias(Value sums);

  Operation *op;
  Builder b;
  Value bias;
  /// The sizes of the input, the weight and the result.
  Numbers in, filter, out;
  SmallVector<Axis, 2> axes;
  int64_t groups = 1;
  /// The accumulator's type, or a wider one that the CPU has.
  Type sumType;
};

} // namespace

/// Empty if `op` has no such attribute.
static ArrayRef<int64_t> numbersOf(Operation *op, StringRef name) {
  auto numbers = op->getAttrOfType<DenseI64ArrayAttr>(name);
  return numbers ? numbers.asArrayRef() : ArrayRef<int64_t>();
}

Lowering::Lowering(Operation *op, OpBuilder::Listener *listener)
    : op(op), b(op->getLoc(), op, listener), bias(op->getOperand(2)),
      in(b.sizesOf(op->getOperand(0))), filter(b.sizesOf(op->getOperand(1))),
      out{in[0]}, sumType(getElementTypeOrSelf(bias)) {
  ArrayRef<int64_t> strides = numbersOf(op, "stride"),
                    pads = numbersOf(op, "out_pad"), dilations;
  if (auto standard = dyn_cast<TransposeConv2DOp>(op)) {
    Type acc = standard.getAccType();
    sumType = acc.isFloat() ? Type(b.getF32Type())
                            : b.getIntegerType(acc.isInteger(48) ? 64 : 32);
  } else {
    dilations = numbersOf(op, "dilation");
    groups = numbersOf(op, "groups")[0];
  }
  constexpr const char *names[] = {"width", "height", "depth"};
  for (auto [i, stride] : llvm::enumerate(strides)) {
    axes.push_back({names[strides.size() - 1 - i], in[1 + i], filter[1 + i],
                    stride, dilations.empty() ? 1 : dilations[i], pads[2 * i],
                    pads[2 * i + 1]});
    out.push_back(axes.back().output());
  }
  out.push_back(filter[0]);
}

LogicalResult Lowering::expect(const Twine &what, const Number &expected,
                               const Number &actual) {
  if (expected.constant() && actual.constant()) {
    if (expected.constant() == actual.constant())
      return success();
    return op->emitOpError(what) << ": expected " << *expected.constant()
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
  Number biases = b.sizesOf(bias)[0];
  Value isShared = b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                                 biases, b.number(1));
  Number wanted(b,
                b.createOrFold<arith::SelectOp>(isShared, biases, filter[0]));
  if (failed(expect("needs a weight with the input's channels", in.back(),
                    filter.back() * groups)) ||
      failed(expect("needs output channels that fill its groups",
                    filter[0] / groups * groups, filter[0])) ||
      failed(expect("needs one bias, or one for each output channel", wanted,
                    biases)))
    return failure();
  for (const Axis &axis : axes) {
    // Only the specification limits this.
    int64_t crop = isa<TransposeConv2DOp>(op)
                       ? -std::min({axis.before, axis.after, int64_t(0)})
                       : 0;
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
  auto mismatchOf = [&](size_t i) -> std::string {
    if (i == 0)
      return "batch that is not the input's";
    if (i > axes.size())
      return "channel count that is not the weight's";
    return axes[i - 1].name.str() +
           " that does not follow from stride and out_pad";
  };
  auto declared = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  for (unsigned i = 0; declared && i < out.size(); ++i)
    if (!declared.isDynamicDim(i) &&
        failed(expect("has a result " + mismatchOf(i), out[i],
                      b.number(declared.getDimSize(i)))))
      return failure();
  return success();
}

/// The image or the weight, less its zero point.
Value Lowering::widened(unsigned operand) {
  Value tensor = op->getOperand(operand);
  Type element = getElementTypeOrSelf(tensor);
  if (element.isF32() || !isa<TransposeConv2DOp>(op))
    return tensor;
  auto wide = [&](Value x) {
    if (element.isFloat(8))
      return eightBitsToF32(b, x);
    return convertScalarToDtype(b, b.getLoc(), x, sumType, false);
  };
  DenseIntElementsAttr known;
  Value zeroPoint = op->getOperand(3 + operand), offset;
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
  Type element = getElementTypeOrSelf(bias);
  Number step = (b.sizesOf(bias)[0] - 1).apply<arith::MinSIOp>(1);
  Value result =
      b.generate(out, element, sums, [&](const Numbers &at, Value sum) {
        return b.add(convertScalarToDtype(b, b.getLoc(), sum, element, false),
                     b.read(bias, at.back() * step));
      });
  return b.asResultOf(op, result);
}

/// `count` dimensions from `first` on.
static ReassociationIndices dimensions(int64_t first, int64_t count) {
  return llvm::to_vector<2>(llvm::seq(first, first + count));
}

/// `tensor` with `groups` parts of its `dimension`, one after the other.
static Value inGroups(Builder &b, Value tensor, int64_t dimension,
                      int64_t groups) {
  Numbers sizes = b.sizesOf(tensor);
  SmallVector<ReassociationIndices> parts;
  for (int64_t i : llvm::seq<int64_t>(sizes.size()))
    parts.push_back(dimensions(i + (i > dimension), 1 + (i == dimension)));
  sizes[dimension] = sizes[dimension] / groups;
  sizes.insert(sizes.begin() + dimension, b.number(groups));
  auto type = RankedTensorType::get(decomposeMixedValues(mixed(sizes)).first,
                                    getElementTypeOrSelf(tensor));
  return tensor::ExpandShapeOp::create(b, type, tensor, parts, mixed(sizes));
}

/// As (group, pixel, (tap, output channel)), from (pixel, channel) and (output
/// channel, tap, channel).
Value Lowering::productsOf(Value pixels, Value weight) {
  Numbers sizes{b.number(groups), b.sizesOf(pixels)[0],
                b.sizesOf(weight)[1] * (filter[0] / groups)};
  pixels = b.transpose(inGroups(b, pixels, 1, groups), {1, 0, 2});
  weight = b.collapse(b.transpose(inGroups(b, weight, 0, groups), {0, 3, 2, 1}),
                      {{0}, {1}, {2, 3}});
  return linalg::BatchMatmulOp::create(b, ValueRange{pixels, weight},
                                       b.zeros(sizes, sumType))
      .getResult(0);
}

Value Lowering::direct() {
  auto rank = int64_t(axes.size());
  Value pixels = b.collapse(widened(0), {dimensions(0, rank + 1), {rank + 1}});
  Value weight = b.collapse(widened(1), {{0}, dimensions(1, rank), {rank + 1}});
  Number filters = filter[0] / groups;
  // With one channel in a group, a product is cheaper to compute than to store.
  bool isDepthwise = groups > 1 && filter.back().constant() == 1;
  Value products = isDepthwise ? Value() : productsOf(pixels, weight);
  if (isDepthwise)
    weight = b.transpose(weight, {2, 1, 0});

  auto term = [&](const Numbers &at) {
    Number pixel = at[0], tap = b.number(0);
    Number group = at[rank + 1], channel = at[rank + 2];
    Value isInside = arith::ConstantOp::create(b, b.getBoolAttr(true));
    for (auto [i, axis] : llvm::enumerate(axes)) {
      Number position = at[1 + i] + axis.phase(), step = at[rank + 3 + i];
      Number last = position / axis.stride + axis.first();
      Number input = axis.isShort() ? step : last - step;
      Number distance = position % axis.stride + (last - input) * axis.stride;
      Number kernel = distance / axis.dilation;
      isInside = b.both(b.both(isInside, b.isBelow(input, axis.input)),
                        b.isBelow(kernel, axis.kernel));
      if (axis.dilation > 1)
        isInside =
            b.both(isInside, b.isBelow(distance % axis.dilation, b.number(1)));
      pixel = pixel * axis.input + input;
      tap = tap * axis.kernel + kernel;
    }
    pixel = {b, b.orZero(isInside, pixel)};
    tap = {b, b.orZero(isInside, tap)};
    if (!isDepthwise)
      return b.orZero(
          isInside, b.read(products, {group, pixel, tap * filters + channel}));
    Value factor =
        b.read(weight, {b.number(0), tap, group * filters + channel});
    return b.orZero(isInside,
                    b.multiply(b.read(pixels, {pixel, group}), factor));
  };
  Numbers sizes(out.begin(), out.end() - 1), window;
  sizes.append({b.number(groups), filters});
  SmallVector<ReassociationIndices> merged{{0}};
  for (auto [i, axis] : llvm::enumerate(axes)) {
    window.push_back(axis.isShort() ? axis.input : axis.taps());
    merged.push_back({int64_t(1 + i)});
  }
  merged.push_back(dimensions(rank + 1, 2));
  return addBias(b.collapse(b.sumOver(sizes, window, sumType, term), merged));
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
  Value image = pad(widened(0), cells);
  Value filters = phaseFilters(widened(1));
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

LogicalResult checkOperands(mlir::tosa::CustomOp op) {
  if (op.getDomainName() != "upraise" ||
      op.getOperatorName() != "transpose_conv")
    return success();
  size_t rank = numbersOf(op, "stride").size();
  auto hasPositive = [&](StringRef name, size_t count) {
    ArrayRef<int64_t> numbers = numbersOf(op, name);
    return numbers.size() == count &&
           llvm::all_of(numbers, [](int64_t n) { return n > 0; });
  };
  if (rank < 1 || rank > 3 || !hasPositive("stride", rank) ||
      !hasPositive("dilation", rank) || !hasPositive("groups", 1) ||
      numbersOf(op, "out_pad").size() != 2 * rank)
    return op.emitOpError("needs a number of groups, and a stride, a dilation "
                          "and two pads for each of one to three axes");
  auto hasRank = [&](Value value, size_t wanted) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    return type && size_t(type.getRank()) == wanted &&
           (type.getElementType().isSignlessInteger() ||
            type.getElementType().isFloat()) &&
           type.getElementType() == getElementTypeOrSelf(op->getResult(0));
  };
  if (op->getNumOperands() != 3 || op->getNumResults() != 1 ||
      !hasRank(op->getOperand(0), rank + 2) ||
      !hasRank(op->getOperand(1), rank + 2) || !hasRank(op->getOperand(2), 1) ||
      !hasRank(op->getResult(0), rank + 2))
    return op.emitOpError("needs an image, a weight, a bias and a result of "
                          "one element type, with the axes of its stride");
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
  return Lowering(&*builder.getInsertionPoint(), builder.getListener())
      .direct();
}

Value buildDecomposed(OpBuilder &builder, Location, ValueRange,
                      ArrayRef<Attribute>) {
  return Lowering(opAt<TransposeConv2DOp>(builder), builder.getListener())
      .decomposed();
}

} // namespace upraise::tosa
