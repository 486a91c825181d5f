// Registration, syntax and verifiers of the `up` ops.

#include "upraise/Dialect/Up.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace upraise::up;

/// Parses one type for the result and all operands, or a function type.
template <typename... Types>
static ParseResult parseTypes(OpAsmParser &parser, Type &result,
                              Types &...operands) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseType(result))
    return failure();
  auto function = dyn_cast<FunctionType>(result);
  if (!function) {
    ((operands = result), ...);
    return success();
  }
  if (function.getNumInputs() != sizeof...(operands) ||
      function.getNumResults() != 1)
    return parser.emitError(loc, "expected a type with ")
           << sizeof...(operands) << " input(s) and one result";
  unsigned index = 0;
  ((operands = function.getInput(index++)), ...);
  result = function.getResult(0);
  return success();
}

template <typename... Types>
static void printTypes(OpAsmPrinter &printer, Operation *op, Type result,
                       Types... operands) {
  if (((operands == result) && ...))
    printer << result;
  else
    printer.printFunctionalType(op);
}

#include "upraise/Dialect/UpDialect.cpp.inc"
#include "upraise/Dialect/UpEnums.cpp.inc"

#define GET_OP_CLASSES
#include "upraise/Dialect/UpOps.cpp.inc"

namespace {
struct Version : DialectVersion {
  explicit Version(uint64_t number) : number(number) {}
  uint64_t number;
};

/// Stamps bytecode, so that a later release can tell what it has to upgrade.
struct Versioning : BytecodeDialectInterface {
  explicit Versioning(Dialect *dialect) : BytecodeDialectInterface(dialect) {}
  static constexpr uint64_t current = 3;

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(current);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version >= 1 && version <= current)
      return std::make_unique<Version>(version);
    reader.emitError("the 'up' ops are of version ")
        << version << ", but this release reads versions 1 to " << current;
    return nullptr;
  }
};
} // namespace

/// 0 if the bytecode has none, which no release has written.
static uint64_t versionOf(DialectBytecodeReader &reader) {
  FailureOr<const DialectVersion *> version =
      reader.getDialectVersion<UpDialect>();
  return succeeded(version) ? static_cast<const Version *>(*version)->number
                            : 0;
}

/// In version 1 it has only its axes.
LogicalResult LogSoftmaxOp::readProperties(DialectBytecodeReader &reader,
                                           OperationState &state) {
  Properties &properties = state.getOrAddProperties<Properties>();
  return success(
      succeeded(reader.readAttribute(properties.axes)) &&
      (versionOf(reader) < 2 ||
       (succeeded(reader.readOptionalAttribute(properties.shift)) &&
        succeeded(reader.readOptionalAttribute(properties.log_of)))));
}

void LogSoftmaxOp::writeProperties(DialectBytecodeWriter &writer) {
  writer.writeAttribute(getAxesAttr());
  writer.writeOptionalAttribute(getShiftAttr());
  writer.writeOptionalAttribute(getLogOfAttr());
}

/// Before version 3 it has no cap, and always scales its queries.
LogicalResult AttentionOp::readProperties(DialectBytecodeReader &reader,
                                          OperationState &state) {
  Properties &properties = state.getOrAddProperties<Properties>();
  return success(
      succeeded(reader.readAttribute(properties.depth)) &&
      succeeded(reader.readAttribute(properties.keys)) &&
      succeeded(reader.readAttribute(properties.masked_rows)) &&
      succeeded(reader.readAttribute(properties.masking)) &&
      succeeded(reader.readAttribute(properties.operand_maps)) &&
      succeeded(reader.readOptionalAttribute(properties.queries)) &&
      (versionOf(reader) < 3 ||
       (succeeded(reader.readOptionalAttribute(properties.cap)) &&
        succeeded(reader.readOptionalAttribute(properties.scaled)))));
}

void AttentionOp::writeProperties(DialectBytecodeWriter &writer) {
  writer.writeAttribute(getDepthAttr());
  writer.writeAttribute(getKeysAttr());
  writer.writeAttribute(getMaskedRowsAttr());
  writer.writeAttribute(getMaskingAttr());
  writer.writeAttribute(getOperandMapsAttr());
  writer.writeOptionalAttribute(getQueriesAttr());
  writer.writeOptionalAttribute(getCapAttr());
  writer.writeOptionalAttribute(getScaledAttr());
}

void UpDialect::initialize() {
  addInterfaces<Versioning>();
  addOperations<
#define GET_OP_LIST
#include "upraise/Dialect/UpOps.cpp.inc"
      >();
}

LogicalResult upraise::up::detail::verifyOrder(Operation *op, Order order) {
  Type type = getElementTypeOrSelf(op->getResult(0));
  bool ordersIntegers = order == Order::Signed || order == Order::Unsigned;
  if (ordersIntegers == isa<FloatType>(type))
    return op->emitOpError("order '")
           << stringifyOrder(order) << "' does not apply to " << type;
  return success();
}

LogicalResult MinOp::verify() {
  return up::detail::verifyOrder(*this, getOrder());
}
LogicalResult MaxOp::verify() {
  return up::detail::verifyOrder(*this, getOrder());
}
LogicalResult ReluOp::verify() {
  return up::detail::verifyOrder(*this, getOrder());
}

LogicalResult ClampOp::verify() {
  return success(succeeded(up::detail::verifyOrder(*this, getLowerOrder())) &&
                 succeeded(up::detail::verifyOrder(*this, getUpperOrder())));
}

LogicalResult CastSatOp::verify() {
  Type from = getElementTypeOrSelf(getInput());
  unsigned resultWidth =
      getElementTypeOrSelf(getType()).getIntOrFloatBitWidth();
  auto floatType = dyn_cast<FloatType>(from);
  if (from.isIndex() || (getFrom() == Domain::Float) != bool(floatType))
    return emitOpError("cannot read ")
           << from << " as '" << stringifyDomain(getFrom()) << "'";
  if (floatType) {
    // The definition compares with the limits in f32 or wider.
    if (resultWidth > 128)
      return emitOpError("converts a float to at most 128 bits");
    return success();
  }
  if (from.getIntOrFloatBitWidth() <= resultWidth)
    return emitOpError("needs a source type that is wider than its result");
  if (getNan() != NanResult::Lowest)
    return emitOpError("says what NaN gives, but reads an integer");
  return success();
}

LogicalResult GroupOp::verifyRegions() {
  Block &block = getContents().front();
  if (block.getArgumentTypes() != getInputs().getTypes())
    return emitOpError("needs one region argument of each input's type");
  auto yield = dyn_cast<YieldOp>(block.back());
  if (!yield || yield.getValue().getType() != getType())
    return emitOpError("must end by yielding a value of its result type");
  return success();
}
