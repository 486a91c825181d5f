// The conversion of tosa.resize divides toward zero where the specification
// floors.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "Upstream/Support/Builder.h"
#include "upraise/Match/detail/Versions.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"

using namespace mlir;

namespace upraise::upstream {
using namespace tosa;
namespace {

/// The inputs on either side of an output, and how far it is past the first, in
/// steps of 1 / numerator.
struct Between {
  Number first, second, past;
};

/// The output i lies at (i * denominator + offset) / numerator in the input.
struct Axis {
  Number input;
  int64_t numerator, denominator, offset, border;

  Number output() const {
    return ((input - 1) * numerator + (border - offset + denominator))
               .apply<arith::MaxSIOp>(0) /
           denominator;
  }

  Between around(const Number &output) const {
    Number steps = output * denominator + llvm::mod(offset, numerator);
    Number whole =
        steps / numerator + llvm::divideFloorSigned(offset, numerator);
    auto inside = [&](const Number &index) {
      return index.apply<arith::MinSIOp>(input - 1).apply<arith::MaxSIOp>(0);
    };
    return {inside(whole), inside(whole + 1), steps % numerator};
  }
};

} // namespace

static SmallVector<int64_t> numbersIn(Value shape) {
  SmallVector<int64_t> numbers;
  mlir::tosa::getConstShapeValues(shape.getDefiningOp(), numbers);
  return numbers;
}

static Value nearest(Builder &b, Value input, ArrayRef<Axis> axes, Numbers at) {
  for (auto [i, axis] : llvm::enumerate(axes)) {
    Between between = axis.around(at[1 + i]);
    Value isFirst = b.isBelow(between.past * 2, b.number(axis.numerator));
    at[1 + i] = {b, b.createOrFold<arith::SelectOp>(isFirst, between.first,
                                                    between.second)};
  }
  return b.read(input, at);
}

/// An integer result is not divided by the two numerators.
static Value bilinear(Builder &b, Value input, ArrayRef<Axis> axes,
                      const Numbers &at, Type sumType) {
  auto convert = [&](Value x) {
    return convertScalarToDtype(b, b.getLoc(), x, sumType, false);
  };
  auto sides = [&](size_t i) {
    Between between = axes[i].around(at[1 + i]);
    Number whole = b.number(axes[i].numerator);
    auto share = [&](const Number &steps) -> Value {
      auto count = [&](Value index) {
        return convert(arith::IndexCastOp::create(b, b.getI32Type(), index));
      };
      return sumType.isFloat()
                 ? arith::DivFOp::create(b, count(steps), count(whole))
                 : count(steps);
    };
    return std::array{std::pair(between.first, share(whole - between.past)),
                      std::pair(between.second, share(between.past))};
  };
  auto columns = sides(1);
  Value sum;
  for (auto [y, height] : sides(0)) {
    for (auto [x, width] : columns) {
      Value pixel = convert(b.read(input, {at[0], y, x, at[3]}));
      Value term = b.multiply(b.multiply(pixel, height), width);
      sum = sum ? b.add(sum, term) : term;
    }
  }
  return sum;
}

Value buildResize(OpBuilder &builder, Location, ValueRange,
                  ArrayRef<Attribute>) {
  auto op = opAt<mlir::tosa::ResizeOp>(builder);
  Builder b(op.getLoc(), builder);
  Value input = op.getInput();
  Numbers sizes = b.sizesOf(input);
  auto scale = numbersIn(op.getScale()), offset = numbersIn(op.getOffset()),
       border = numbersIn(op.getBorder());
  auto declared = cast<ShapedType>(op.getType());
  SmallVector<Axis, 2> axes;
  for (unsigned i : {0, 1}) {
    axes.push_back({sizes[1 + i], scale[2 * size_t(i)],
                    scale[2 * size_t(i) + 1], offset[i], border[i]});
    // The verifier lets an input of size one have a result of any size.
    sizes[1 + i] = declared.hasRank() && !declared.isDynamicDim(1 + i)
                       ? b.number(declared.getDimSize(1 + i))
                       : axes[i].output();
  }
  Type element = declared.getElementType();
  bool isNarrow = element.getIntOrFloatBitWidth() <= 32;
  Type sumType = !element.isFloat() ? b.getIntegerType(isNarrow ? 32 : 64)
                 : isNarrow         ? b.getF32Type()
                                    : element;
  return b.asResultOf(
      op, b.generate(sizes, element, {}, [&](const Numbers &at, Value) {
        Value result = versions::nameOfCase(op.getMode()) == "BILINEAR"
                           ? bilinear(b, input, axes, at, sumType)
                           : nearest(b, input, axes, at);
        return convertScalarToDtype(b, b.getLoc(), result, element, false);
      }));
}

} // namespace upraise::upstream
