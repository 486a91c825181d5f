#include "IR/Lines.h"

#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

#define GET_OP_CLASSES
#include "IR/LinesOps.cpp.inc"

std::optional<Combiner> compiler::combinerOf(ScanOp op) {
  return llvm::StringSwitch<std::optional<Combiner>>(op.getCombiner())
      .Case("sum", Combiner::Sum)
      .Case("product", Combiner::Product)
      .Case("complex_product", Combiner::ComplexProduct)
      .Case("log_sum_exp", Combiner::LogSumExp)
      .Case("max", Combiner::Max)
      .Case("min", Combiner::Min)
      .Case("argmax", Combiner::ArgMax)
      .Case("argmin", Combiner::ArgMin)
      .Default(std::nullopt);
}

static ArrayRef<int64_t> shapeOf(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

bool compiler::holdsPairs(Operation *op, Value tensor) {
  if (auto scan = dyn_cast<ScanOp>(op))
    return combinerOf(scan) == Combiner::ComplexProduct;
  return isa<FourierOp>(op) &&
         shapeOf(tensor).size() == std::max(shapeOf(op->getOperand(0)).size(),
                                            shapeOf(op->getResult(0)).size());
}

static bool hasNumbers(Value tensor) {
  Type type = getElementTypeOrSelf(tensor);
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ||
         (type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 64);
}

/// That the input and the result have numbers, in as many lines.
static LogicalResult verifyLines(Operation *op, uint64_t axis) {
  SmallVector<SmallVector<int64_t>, 2> lines;
  for (Value tensor : {op->getOperand(0), Value(op->getResult(0))}) {
    auto &shape = lines.emplace_back(shapeOf(tensor));
    if (!hasNumbers(tensor))
      return op->emitOpError("takes and gives integers or floats");
    if (holdsPairs(op, tensor) && (shape.empty() || shape.pop_back_val() != 2))
      return op->emitOpError("needs pairs along the last dimension");
    if (axis >= shape.size())
      return op->emitOpError("has no dimension ") << int64_t(axis);
    shape[axis] = 1;
  }
  if (failed(verifyCompatibleShape(lines[0], lines[1])))
    return op->emitOpError("must give a line for each line of its input");
  return success();
}

static LogicalResult verifyElements(Operation *op, Type element) {
  if (getElementTypeOrSelf(op->getResult(0)) != element)
    return op->emitOpError("must give elements of ") << element;
  return success();
}

static LogicalResult verifyPositions(Operation *op) {
  return verifyElements(op, IntegerType::get(op->getContext(), 64));
}

LogicalResult ScanOp::verify() {
  std::optional<Combiner> combiner = combinerOf(*this);
  Type element = getElementTypeOrSelf(getInput());
  if (!combiner)
    return emitOpError("has no combiner called '") << getCombiner() << "'";
  if (!element.isFloat() &&
      (combiner == Combiner::ComplexProduct || combiner == Combiner::LogSumExp))
    return emitOpError("needs floats for '") << getCombiner() << "'";
  if (failed(verifyLines(*this, getAxis())))
    return failure();
  return combiner >= Combiner::ArgMax ? verifyPositions(*this)
                                      : verifyElements(*this, element);
}

LogicalResult SortOp::verify() {
  return success(succeeded(verifyLines(*this, getAxis())) &&
                 succeeded(verifyPositions(*this)));
}

LogicalResult SelectOp::verify() {
  if (failed(verifyLines(*this, getAxis())))
    return failure();
  if (shapeOf(getResult())[getAxis()] != 1 ||
      failed(verifyCompatibleShape(getRanks().getType(), getType())))
    return emitOpError("takes one rank and gives one position for each line");
  return verifyPositions(*this);
}

LogicalResult FourierOp::verify() {
  Type element = getElementTypeOrSelf(getInput());
  if (failed(verifyLines(*this, getAxis())))
    return failure();
  if (!isa<Float32Type, Float64Type>(element))
    return emitOpError("takes f32 or f64");
  if (!holdsPairs(*this, getInverse() ? getInput() : getResult()))
    return emitOpError("needs pairs for the frequencies");
  if (getNorm() > 2)
    return emitOpError("has a norm of 0, 1 or 2");
  return verifyElements(*this, element);
}

LogicalResult ReinterpretOp::verify() {
  RankedTensorType numbers = getInput().getType(), pairs = getType();
  if (isa<ComplexType>(pairs.getElementType()))
    std::swap(numbers, pairs);
  auto complex = dyn_cast<ComplexType>(numbers.getElementType());
  if (!complex || complex.getElementType() != pairs.getElementType() ||
      pairs.getRank() == 0 || pairs.getShape().back() != 2 ||
      failed(verifyCompatibleShape(numbers.getShape(),
                                   pairs.getShape().drop_back())))
    return emitOpError("goes between complex numbers and their pairs");
  return success();
}
