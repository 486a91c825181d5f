// The verifiers of Program.td.

#include "IR/Anchor.h"
#include "IR/Flow.h"
#include "IR/Gate.h"
#include "IR/Layout.h"
#include "IR/Program.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

using ErrorEmitter = function_ref<InFlightDiagnostic()>;

// NOLINTNEXTLINE(performance-unnecessary-value-param): ODS declares it.
LogicalResult TensorAttr::verify(ErrorEmitter emitError, Type element, Sizes) {
  if (elementBytes(element) == 0)
    return emitError() << "no buffer can hold elements of " << element;
  return success();
}

LogicalResult RangeAttr::verify(ErrorEmitter emitError, Symbols::Range range) {
  if (range.low > range.high)
    return emitError() << "the range is empty";
  return success();
}

static unsigned numSymbolsFor(ArrayRef<Poly> sizes) {
  unsigned count = 0;
  for (const Poly &size : sizes)
    for (const Poly::Term &term : size.terms())
      if (!term.variables.empty())
        count = std::max(count, term.variables.back() + 1);
  return count;
}

static unsigned numSymbolsFor(const Formula &formula) {
  unsigned count = numSymbolsFor(formula.size);
  for (const Formula &operand : formula.operands)
    count = std::max(count, numSymbolsFor(operand));
  return count;
}

LogicalResult compiler::verifySymbolsAreDeclared(Operation *op,
                                                 unsigned numSymbols) {
  unsigned needed = 0;
  auto add = [&](const auto &used) {
    needed = std::max(needed, numSymbolsFor(used));
  };
  AttrTypeWalker walker;
  walker.addWalk([&](SizeAttr size) { add(size.getValue()); });
  walker.addWalk([&](ShapeAttr shape) { add(shape.getSizes()); });
  walker.addWalk([&](TensorAttr tensor) { add(tensor.getSizes()); });
  walker.addWalk([&](FormulaAttr formula) { add(formula.getValue()); });
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (!declaresSymbol(*op) || attribute.getName() != "symbol")
      walker.walk(attribute.getValue());
  if (needed > numSymbols)
    return op->emitOpError("uses the symbol s")
           << needed - 1 << ", which is not declared before it";
  return success();
}

static LogicalResult verifySymbol(Operation *op, unsigned id) {
  Operation *before = op->getPrevNode();
  if (before && !declaresSymbol(*before))
    return op->emitOpError("must come before all that is no symbol");
  // The runtime fills the start of the table of sizes.
  if (before && isa<GivenOp>(op) && !isa<GivenOp>(before))
    return op->emitOpError("must come before the derived symbols");
  if (op->getAttrOfType<SizeAttr>("symbol").getValue() != Poly::variable(id))
    return op->emitOpError("must declare the next symbol, which is s") << id;
  if (auto given = dyn_cast<GivenOp>(op)) {
    const Symbols::Range &range = given.getRange().getValue();
    if (range.low < 0 || range.high > maxGivenSize)
      return op->emitOpError("must lie between 0 and ") << maxGivenSize;
  }
  return success();
}

static LogicalResult verifyBuffer(BufferOp buffer, int64_t numTensors,
                                  ArrayRef<int64_t> pieces, const Poly &arena) {
  std::optional<int64_t> position = buffer.getPosition().constant(),
                         bytes = buffer.getBytes().constant();
  if (buffer.getPlace() == Place::Caller) {
    if (!position || *position < 0 || *position >= numTensors)
      return buffer.emitOpError("must be one of the caller's ")
             << numTensors << " tensor(s)";
    return success();
  }
  if (buffer.getPlace() == Place::Prepared) {
    if (uint64_t(position.value_or(-1)) >= pieces.size() ||
        bytes != pieces[*position])
      return buffer.emitOpError("must be one of the ")
             << pieces.size() << " piece(s), and of its size";
    return success();
  }
  std::optional<int64_t> room = arena.constant();
  if (position && bytes && room &&
      (*position < 0 || *bytes > *room - *position))
    return buffer.emitOpError("lies outside the ")
           << *room << " bytes of the arena memory";
  return success();
}

static LogicalResult verifySchedule(ScheduleOp schedule, ProgramOp program,
                                    unsigned numSymbols) {
  bool prepares = schedule.getPhase() == Phase::Prepare;
  if (scheduleIn(program.getParentOp(), schedule.getPhase()) != schedule)
    return schedule.emitOpError("is the second one for its phase");
  int64_t numTensors = llvm::count_if(program.getOps<PortOp>(), [&](PortOp p) {
    return (p.getRole() == PortRole::Weight) == prepares;
  });
  auto pieces = llvm::map_to_vector(program.getOps<PieceOp>(), [](PieceOp op) {
    return int64_t(op.getBytes());
  });
  for (Operation &op : *schedule.getBody()) {
    if (!isa<BufferOp, LaunchOp, CallbackOp, CopyOp, ScatterOp, CounterOp,
             AlternateOp, LabelOp, JumpOp>(op))
      return op.emitOpError("is neither a buffer nor a step");
    if (prepares && isa<CallbackOp>(op))
      return op.emitOpError("needs the caller of a run");
    if (prepares && isa<JumpOp>(op))
      return op.emitOpError("can only be a part of a run");
    auto buffer = dyn_cast<BufferOp>(op);
    if (failed(verifySymbolsAreDeclared(&op, numSymbols)) ||
        (buffer &&
         failed(verifyBuffer(buffer, numTensors, pieces, schedule.getArena()))))
      return failure();
  }
  return success();
}

LogicalResult ProgramOp::verifyRegions() {
  if (programIn(getParentOp()) != *this)
    return emitOpError("is the second one in its module");
  unsigned numSymbols = 0;
  for (Operation &op : *getBody()) {
    if (!declaresSymbol(op) &&
        !isa<PortOp, UpdateOp, PieceOp, RequireEqualOp, RequireNonNegativeOp,
             CheckOp, ScheduleOp>(op))
      return op.emitOpError("is no part of a program");
    auto schedule = dyn_cast<ScheduleOp>(op);
    if (failed(verifySymbolsAreDeclared(&op, numSymbols)) ||
        (declaresSymbol(op) && failed(verifySymbol(&op, numSymbols))) ||
        (schedule && failed(verifySchedule(schedule, *this, numSymbols))))
      return failure();
    numSymbols += declaresSymbol(op);
  }
  return success();
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getKernelAttr());
  if (!kernel || kernel.isExternal())
    return emitOpError("needs a function ")
           << getKernelAttr() << " with a body";
  bool isOnBuffers = scratchOf(kernel).has_value();
  if (!isOnBuffers && !isa<func::FuncOp>(*kernel))
    return emitOpError("needs '")
           << scratchAttrName << "' on " << getKernelAttr();
  int64_t wanted =
      int64_t(kernel.getNumArguments()) +
      (isOnBuffers ? -numWorkerArguments : int64_t(kernel.getNumResults()));
  if (wanted != int64_t(getBuffers().size()))
    return emitOpError("has ") << getBuffers().size() << " buffer(s), but "
                               << getKernelAttr() << " takes " << wanted;
  return success();
}

LogicalResult CallbackOp::verify() {
  if (getBuffers().size() != getInputs().size() + getOutputs().size())
    return emitOpError("needs one buffer for each input and each output");
  return success();
}

LogicalResult CopyOp::verify() {
  BufferOp source = memoryOf(getSource()), target = memoryOf(getTarget());
  if (!source || !target)
    return emitOpError("needs two results of cpu.buffer");
  std::optional<int64_t> excess =
      (source.getBytes() - target.getBytes()).constant();
  if (excess > 0)
    return emitOpError("writes ") << *excess << " bytes beyond its target";
  return success();
}

static LogicalResult verifyShape(Operation *op, Attribute record, Type type) {
  auto shape = dyn_cast<ShapeAttr>(record);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!shape || !tensor || int64_t(shape.getSizes().size()) != tensor.getRank())
    return op->emitOpError("needs a #cpu.shape with a size for each dimension "
                           "of ")
           << type;
  return success();
}

LogicalResult compiler::verifyShapesOfResults(Operation *op) {
  auto records = op->getAttrOfType<ArrayAttr>(shapeAttrName);
  if (!records)
    return success();
  for (auto [record, result] : llvm::zip(records, op->getResults())) {
    auto tensor = dyn_cast<RankedTensorType>(result.getType());
    if (tensor && !tensor.hasStaticShape() && !isa<UnitAttr>(record) &&
        failed(verifyShape(op, record, tensor)))
      return failure();
  }
  return success();
}

LogicalResult CpuDialect::verifyOperationAttribute(Operation *op,
                                                   NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == targetAttrName && !(isa<ModuleOp>(op) && isa<TargetAttr>(value)))
    return op->emitError("'") << name << "' is a #cpu.target on a module";
  if (name == scratchAttrName &&
      !(isa<FunctionOpInterface>(op) && isa<SizeAttr>(value)))
    return op->emitError("'") << name << "' is a #cpu.size on a function";
  if (name == rolesAttrName)
    return verifyRoles(op, value);
  if (name == gateAttrName)
    return verifyGate(op, value);
  if (name == encodingAttrName &&
      !(isa<linalg::GenericOp>(op) && isa<EncodingAttr>(value)))
    return op->emitError("'") << name << "' is a #cpu.encoding on a generic";
  if (name == layoutAttrName)
    return verifyLayout(
        op, value, op->getNumResults() == 1 ? op->getResultTypes()[0] : Type());
  auto records = dyn_cast<ArrayAttr>(value);
  if (name == shapeAttrName &&
      !(records && llvm::all_of(records, llvm::IsaPred<ShapeAttr, UnitAttr>)))
    return op->emitError("'")
           << name << "' lists a #cpu.shape, or unit, for each result";
  return success();
}

LogicalResult CpuDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                   unsigned number,
                                                   NamedAttribute attribute) {
  Type type = cast<FunctionOpInterface>(op).getArgumentTypes()[number];
  if (attribute.getName() == layoutAttrName)
    return verifyLayout(op, attribute.getValue(), type);
  if (attribute.getName() != shapeAttrName)
    return success();
  return verifyShape(op, attribute.getValue(), type);
}

LogicalResult CpuDialect::verifyRegionResultAttribute(
    Operation *op, unsigned, unsigned number, NamedAttribute attribute) {
  if (attribute.getName() != shapeAttrName)
    return success();
  return verifyShape(op, attribute.getValue(),
                     cast<FunctionOpInterface>(op).getResultTypes()[number]);
}
