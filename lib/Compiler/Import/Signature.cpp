// Settles what @main takes and gives, and which of those sizes vary.

#include "Graph/Control.h"
#include "Graph/Shapes.h"
#include "Graph/Stages.h"
#include "IR/Layout.h"
#include "IR/Weights.h"
#include "Import/Stages.h"
#include "upraise/Match/Linalg.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// On an argument, a name for each dimension. Those of one name are equal.
constexpr StringLiteral namesAttrName = "up.sizes";
/// On @main, for some names the least, the greatest and a typical value.
constexpr StringLiteral rangesAttrName = "up.ranges";
/// On @main, narrower ranges for each further entry point.
constexpr StringLiteral entriesAttrName = "up.entries";
/// Offsets into an arena stay far from overflow below this.
constexpr double maxTensorElements = 0x1p40;

/// A scalar passes as a tensor of rank zero, an 8-bit float as its bits, and
/// TOSA's i4 and i48 as wider integers. Null if `type` cannot pass.
static RankedTensorType passedAs(Type type) {
  if (elementBytes(type) > 0)
    return RankedTensorType::get({}, type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.getEncoding())
    return {};
  Type element = tensor.getElementType();
  if (element.isFloat(8) || element.isSignlessInteger(4))
    return tensor.clone(IntegerType::get(type.getContext(), 8));
  if (element.isSignlessInteger(48))
    return tensor.clone(IntegerType::get(type.getContext(), 64));
  return elementBytes(element) > 0 ? tensor : RankedTensorType();
}

/// Between an element type and what it is passed as.
static Value convert(OpBuilder &builder, Value tensor, Type element) {
  Type own = getElementTypeOrSelf(tensor);
  Type type = cast<ShapedType>(tensor.getType()).clone(element);
  if (own == element)
    return tensor;
  if (own.isFloat() || element.isFloat())
    return arith::BitcastOp::create(builder, tensor.getLoc(), type, tensor);
  if (own.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return arith::ExtSIOp::create(builder, tensor.getLoc(), type, tensor);
  return arith::TruncIOp::create(builder, tensor.getLoc(), type, tensor);
}

static InFlightDiagnostic errorAt(BlockArgument argument) {
  return emitError(argument.getLoc(), "argument ")
         << argument.getArgNumber() << " of @main is " << argument.getType();
}

static FailureOr<Poly> symbolFor(StringRef name, Program &program) {
  ArrayRef<Symbols::Symbol> known = program.symbols.all();
  auto found = llvm::find_if(known, [&](auto &s) { return s.name == name; });
  if (found != known.end())
    return Poly::variable(found - known.begin());

  int64_t low = 0, high = maxGivenSize, typical = 128;
  auto ranges = program.main->getAttrOfType<DictionaryAttr>(rangesAttrName);
  if (Attribute given = ranges ? ranges.get(name) : nullptr) {
    auto range = dyn_cast<DenseI64ArrayAttr>(given);
    if (!range || range.size() != 3 || range[0] < 0 || range[0] > range[2] ||
        range[2] > std::min(range[1], high))
      return program.main.emitError("the range of '")
             << name << "' must be array<i64: LEAST, GREATEST, TYPICAL>";
    low = range[0];
    high = std::min(range[1], high);
    typical = std::max<int64_t>(range[2], 1);
  }
  return program.symbols.addGiven(name.str(), low, high, typical);
}

/// Those of `argument`, if it had `type`.
static FailureOr<Sizes> namedSizes(BlockArgument argument,
                                   RankedTensorType type, Program &program) {
  Sizes sizes(type.getShape().begin(), type.getShape().end());
  if (type.hasStaticShape())
    return sizes;
  if (isWeight(argument))
    return errorAt(argument) << ", but a weight has a static shape";
  unsigned number = argument.getArgNumber();
  auto names = program.main.getArgAttrOfType<ArrayAttr>(number, namesAttrName);
  if (names && (int64_t(names.size()) != type.getRank() ||
                !llvm::all_of(names, llvm::IsaPred<StringAttr>)))
    return errorAt(argument)
           << ", so " << namesAttrName << " needs a string for each dimension";
  for (auto [i, size] : llvm::enumerate(sizes)) {
    if (!type.isDynamicDim(i))
      continue;
    std::string name = names ? cast<StringAttr>(names[i]).str() : "";
    if (name.empty())
      name = ("size " + Twine(i) + " of argument " + Twine(number)).str();
    FailureOr<Poly> symbol = symbolFor(name, program);
    if (failed(symbol))
      return failure();
    // A size whose range has one value is static.
    auto [low, high] = program.symbols.rangeOf(*symbol);
    size = low == high && low > 0 ? Poly(int64_t(low)) : *symbol;
  }
  return sizes;
}

static LogicalResult fixArgument(BlockArgument argument,
                                 const CompileOptions::Argument *given,
                                 Program &program) {
  Type declared = argument.getType();
  RankedTensorType type = passedAs(declared);
  if (!type)
    return errorAt(argument)
           << ", but only scalars and dense tensors of common "
              "element types can be passed";
  if (given) {
    upraise::TensorType wanted{elementName(type.getElementType()), {}};
    if (!wanted.acceptsElement(given->type.element) ||
        failed(verifyCompatibleShape(type.getShape(), given->type.shape)))
      return errorAt(argument)
             << ", but " << given->source << " holds " << given->type.str();
    type = type.clone(given->type.shape);
  }
  FailureOr<Sizes> sizes = namedSizes(argument, type, program);
  if (failed(sizes))
    return failure();
  type = tensorType(*sizes, type.getElementType());
  argument.setType(type);
  setSizes(argument, *sizes);
  if (type == declared)
    return success();

  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  auto uses = llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
  Value adapted = convert(builder, argument, getElementTypeOrSelf(declared));
  adapted = isa<ShapedType>(declared)
                ? castTo(builder, adapted, declared)
                : tensor::ExtractOp::create(builder, argument.getLoc(),
                                            argument, ValueRange());
  for (OpOperand *use : uses)
    use->set(adapted);
  return success();
}

static void updateType(func::FuncOp main) {
  Block &body = main.front();
  main.setType(FunctionType::get(main.getContext(), body.getArgumentTypes(),
                                 body.getTerminator()->getOperandTypes()));
}

static LogicalResult fixArguments(Program &program) {
  func::FuncOp main = program.main;
  const CompileOptions &options = program.options;
  const auto &given = options.arguments;
  if (given && given->size() != main.getNumArguments())
    return main.emitError("@main takes ")
           << main.getNumArguments() << " argument(s), but is given "
           << given->size();
  if (options.numResults && *options.numResults != main.getNumResults())
    return main.emitError("@main has ")
           << main.getNumResults() << " result(s), but is given "
           << *options.numResults << " output(s)";
  for (BlockArgument argument : main.getArguments())
    if (failed(fixArgument(argument,
                           given ? &(*given)[argument.getArgNumber()] : nullptr,
                           program)))
      return failure();
  updateType(main);
  return success();
}

static LogicalResult fixResult(OpOperand &result) {
  Operation *terminator = result.getOwner();
  Value value = result.get();
  if (auto cast = value.getDefiningOp<tensor::CastOp>();
      cast && hasSizes(cast.getSource()))
    value = cast.getSource();
  RankedTensorType type = passedAs(value.getType());
  if (!type || (isa<ShapedType>(value.getType()) && !hasSizes(value)))
    return terminator->emitError("result ")
           << result.getOperandNumber() << " of @main is " << value.getType()
           << ", but must be a scalar or a dense tensor whose shape follows "
              "from the shapes of the arguments";
  OpBuilder builder(terminator);
  if (!isa<ShapedType>(value.getType()))
    value =
        tensor::FromElementsOp::create(builder, value.getLoc(), type, value);
  Sizes sizes = sizesOf(value);
  value = convert(builder, value, type.getElementType());
  setSizes(value, sizes);
  result.set(value);
  return success();
}

static bool isTooLarge(RankedTensorType type) {
  double elements = 1;
  for (int64_t size : type.getShape())
    elements *= double(std::max<int64_t>(size, 1));
  return elements > maxTensorElements;
}

static WalkResult checkSupported(Operation *op) {
  if (isa<func::CallOp>(op) && !(llvm::all_of(op->getOperands(), isStorable) &&
                                 llvm::all_of(op->getResults(), isStorable)))
    return op->emitError("a callback takes tensors, and gives tensors that "
                         "have a static shape or are marked up.like");
  for (Type type : op->getResultTypes()) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (tensor && tensor.getEncoding())
      return op->emitError("cannot compile a tensor with an encoding: ")
             << type;
    if (tensor && isTooLarge(tensor))
      return op->emitError(
          "cannot compile a tensor of more than 2^40 elements");
  }
  return WalkResult::advance();
}

FailureOr<std::vector<OwningOpRef<ModuleOp>>>
compiler::splitEntryPoints(ModuleOp module) {
  std::vector<OwningOpRef<ModuleOp>> copies;
  auto main = module.lookupSymbol<func::FuncOp>("main");
  Attribute given = main ? main->removeAttr(entriesAttrName) : nullptr;
  if (!given)
    return copies;
  auto entries = dyn_cast<ArrayAttr>(given);
  if (!entries || !llvm::all_of(entries, llvm::IsaPred<DictionaryAttr>))
    return main.emitError("'")
           << entriesAttrName << "' is a list of dictionaries like '"
           << rangesAttrName << "'";
  for (auto entry : entries.getAsRange<DictionaryAttr>()) {
    NamedAttrList ranges(main->getAttrOfType<DictionaryAttr>(rangesAttrName));
    for (NamedAttribute range : entry) {
      auto own = dyn_cast<DenseI64ArrayAttr>(range.getValue()),
           whole = dyn_cast_if_present<DenseI64ArrayAttr>(
               ranges.set(range.getName(), range.getValue()));
      if (!own || !whole || own.size() != 3 || whole.size() != 3 ||
          own[0] < whole[0] || own[1] > whole[1])
        return main.emitError("an entry point's range of ")
               << range.getName() << " must lie within one in '"
               << rangesAttrName << "'";
    }
    copies.emplace_back(module.clone())
        ->lookupSymbol("main")
        ->setAttr(rangesAttrName, ranges.getDictionary(module.getContext()));
  }
  return copies;
}

LogicalResult compiler::fixSignature(Program &program) {
  func::FuncOp main = program.main;
  main->removeAttr(entriesAttrName);
  if (failed(fixArguments(program)))
    return failure();
  if (program.symbols.all().empty() && failed(propagateSizes(program)))
    return failure();
  updateType(main);
  // Sizes that disagree can leave ops invalid, so those are reported first.
  recordSizes(program);
  if (failed(settleExpectations(program)) || failed(verify(program.module)) ||
      failed(resolveSizes(program)) || failed(scheduleControlFlow(program)) ||
      main.walk(checkSupported).wasInterrupted())
    return failure();
  MutableArrayRef<OpOperand> results = main.front().back().getOpOperands();
  if (!llvm::all_of(results,
                    [](OpOperand &r) { return succeeded(fixResult(r)); }))
    return failure();
  updateType(main);

  OpBuilder builder = atEndOfProgram(program.module);
  for (BlockArgument argument : main.getArguments()) {
    program.report.isWeight.push_back(isWeight(argument));
    PortOp::create(builder, argument.getLoc(),
                   isWeight(argument) ? PortRole::Weight : PortRole::Input,
                   TensorAttr::get(argument));
  }
  for (OpOperand &result : results)
    PortOp::create(builder, result.getOwner()->getLoc(), PortRole::Output,
                   TensorAttr::get(result.get()));
  return success();
}
