#include "Object/Entry.h"
#include "IR/Flow.h"
#include "Object/SizeTable.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace upraise;
using namespace upraise::compiler;
using runtime::Worker;

namespace {

/// Writes a function that takes one thread through the calls of a schedule,
/// from a given one on.
class EntryBuilder {
public:
  EntryBuilder(mlir::ModuleOp source, runtime::Manifest &manifest,
               SizeTable &table, Module &module)
      : kernels(source), manifest(manifest), table(table), module(module),
        builder(module.getContext()), pointer(builder.getPtrTy()),
        integer(builder.getInt64Ty()) {}

  /// `start` names a function that begins at the first call. Without `resume`,
  /// no other is exported.
  runtime::Manifest::Room build(ScheduleOp schedule, StringRef start,
                                StringRef resume = "");

private:
  Value *field(size_t offset, Type *type) {
    return builder.CreateLoad(
        type, builder.CreatePtrAdd(entry->getArg(0), builder.getInt64(offset)));
  }
  Value *elementOf(size_t offset, Type *type, int64_t index) {
    return builder.CreateLoad(
        type, builder.CreateConstGEP1_64(type, field(offset, pointer), index));
  }
  BasicBlock *addBlock() {
    return BasicBlock::Create(module.getContext(), "", entry);
  }
  Value *valueOf(const Poly &size);
  Value *addressOf(mlir::Value buffer);
  Value *tripOf(mlir::Value counter) {
    return builder.CreateLoad(integer, counters.lookup(counter));
  }
  Value *isFirstThread() {
    return builder.CreateIsNull(field(offsetof(Worker, thread), integer));
  }
  Value *onStack(ArrayRef<Value *> words);
  /// Calls the function in that field of the worker, with the worker first.
  Value *callRuntime(size_t offset, ArrayRef<Value *> arguments);
  Value *callBack(CallbackOp call, ArrayRef<Value *> addresses);
  Value *scatter(ScatterOp op, ArrayRef<Value *> addresses);
  Value *statusOf(mlir::Operation &step);
  /// Whether this thread takes the step. Null if each always does.
  Value *isDue(mlir::Operation &step);
  Value *statusIf(Value *condition, mlir::Operation &step);
  /// Goes on in a new block if `condition` holds, and else to `otherwise`.
  void continueIf(Value *condition, BasicBlock *otherwise);
  /// Waits for the other threads, and leaves if the run stops or pauses.
  void finishStep(Value *status);
  void addStep(mlir::Operation &step);
  void addLabel(LabelOp label);
  void addJump(JumpOp jump);
  BasicBlock *blockOf(uint64_t label);
  /// Loads each from its home, and has `stop` store it there.
  void addCounters(ScheduleOp schedule);
  void addStart(StringRef name);

  mlir::SymbolTable kernels;
  runtime::Manifest &manifest;
  SizeTable &table;
  Module &module;
  IRBuilder<> builder;
  Type *pointer, *integer;
  Function *entry = nullptr;
  /// Leads to where a run goes on after so many steps of the list.
  SwitchInst *resumption = nullptr;
  BasicBlock *stop = nullptr;
  DenseMap<uint64_t, BasicBlock *> labels;
  DenseMap<mlir::Value, Value *> counters;
  /// The pieces that the steps so far have written.
  DenseSet<int64_t> written;
};

} // namespace

Value *EntryBuilder::valueOf(const Poly &size) {
  runtime::Size place = table.place(size);
  return place >= 0 ? builder.getInt64(place)
                    : elementOf(offsetof(Worker, sizes), integer, ~place);
}

Value *EntryBuilder::addressOf(mlir::Value given) {
  if (Value *counter = counters.lookup(given))
    return counter;
  if (auto pair = given.getDefiningOp<AlternateOp>()) {
    Value *even = addressOf(pair.getEven()), *odd = addressOf(pair.getOdd());
    return builder.CreateSelect(
        builder.CreateTrunc(tripOf(pair.getCounter()), builder.getInt1Ty()),
        odd, even);
  }
  auto buffer = given.getDefiningOp<BufferOp>();
  if (buffer.getPlace() == Place::Arena)
    return builder.CreatePtrAdd(field(offsetof(Worker, arena), pointer),
                                valueOf(buffer.getPosition()));
  return elementOf(buffer.getPlace() == Place::Caller
                       ? offsetof(Worker, tensors)
                       : offsetof(Worker, prepared),
                   pointer, buffer.getPosition().constantTerm());
}

Value *EntryBuilder::onStack(ArrayRef<Value *> words) {
  Value *data = IRBuilder<>(&entry->front(), entry->front().begin())
                    .CreateAlloca(ArrayType::get(integer, words.size()));
  for (auto [i, word] : enumerate(words))
    builder.CreateStore(word, builder.CreateConstGEP1_64(integer, data, i));
  return data;
}

Value *EntryBuilder::callRuntime(size_t offset, ArrayRef<Value *> arguments) {
  SmallVector<Value *> all{entry->getArg(0)};
  append_range(all, arguments);
  auto types = map_to_vector(all, [](Value *each) { return each->getType(); });
  return builder.CreateCall(
      FunctionType::get(builder.getInt32Ty(), types, false),
      field(offset, pointer), all);
}

Value *EntryBuilder::callBack(CallbackOp call, ArrayRef<Value *> addresses) {
  auto &callbacks = manifest.callbacks;
  Value *number = builder.getInt64(callbacks.size());
  callbacks.push_back({call.getFunction().str(), {}, {}});
  for (auto tensor : call.getInputs().getAsRange<TensorAttr>())
    callbacks.back().operands.push_back(table.describe(tensor));
  for (auto tensor : call.getOutputs().getAsRange<TensorAttr>())
    callbacks.back().results.push_back(table.describe(tensor));

  return callRuntime(offsetof(Worker, callBack), {number, onStack(addresses)});
}

Value *EntryBuilder::scatter(ScatterOp op, ArrayRef<Value *> addresses) {
  // The caller's inputs come first. Its outputs had no value to restore.
  BufferOp target = memoryOf(op.getTarget());
  bool isKept =
      target.getPlace() == Place::Caller &&
      target.getPosition().constantTerm() <
          count_if(
              op->getParentOfType<ProgramOp>().getOps<PortOp>(),
              [](PortOp port) { return port.getRole() == PortRole::Input; });
  // Those of a runtime::Scatter.
  SmallVector<Value *> fields(addresses);
  fields.append({valueOf(op.getCount()), valueOf(op.getRowBytes()),
                 valueOf(op.getLimit()), builder.getInt64(isKept)});
  return callRuntime(offsetof(Worker, scatter), onStack(fields));
}

Value *EntryBuilder::statusOf(mlir::Operation &step) {
  SmallVector<Value *> arguments =
      map_to_vector(step.getOperands(),
                    [&](mlir::Value buffer) { return addressOf(buffer); });
  if (auto call = dyn_cast<CallbackOp>(step))
    return callBack(call, arguments);
  if (auto rows = dyn_cast<ScatterOp>(step))
    return scatter(rows, arguments);
  if (auto copy = dyn_cast<CopyOp>(step)) {
    builder.CreateMemMove(arguments[1], Align(), arguments[0], Align(),
                          valueOf(memoryOf(copy.getSource()).getBytes()));
    return builder.getInt32(0);
  }
  arguments.append({field(offsetof(Worker, scratch), pointer),
                    field(offsetof(Worker, sizes), pointer),
                    field(offsetof(Worker, thread), integer),
                    field(offsetof(Worker, threads), integer)});
  return builder.CreateCall(
      module.getFunction(cast<LaunchOp>(step).getKernel()), arguments);
}

Value *EntryBuilder::isDue(mlir::Operation &step) {
  // One thread prepares, and the first step to name a piece writes it.
  for (mlir::Value operand : step.getOperands())
    if (BufferOp buffer = memoryOf(operand);
        buffer.getPlace() == Place::Prepared &&
        buffer.getParentOp().getPhase() == Phase::Prepare &&
        written.insert(buffer.getPosition().constantTerm()).second)
      return builder.CreateIsNull(
          elementOf(offsetof(Worker, isReady), builder.getInt8Ty(),
                    buffer.getPosition().constantTerm()));
  if (auto launch = dyn_cast<LaunchOp>(step); launch && !launch.getSerial())
    return nullptr;
  return isFirstThread();
}

Value *EntryBuilder::statusIf(Value *condition, mlir::Operation &step) {
  if (!condition)
    return statusOf(step);
  BasicBlock *before = builder.GetInsertBlock(), *first = addBlock(),
             *after = addBlock();
  builder.CreateCondBr(condition, first, after);
  builder.SetInsertPoint(first);
  Value *own = statusOf(step);
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
  PHINode *status = builder.CreatePHI(builder.getInt32Ty(), 2);
  status->addIncoming(own, first);
  status->addIncoming(builder.getInt32(0), before);
  return status;
}

void EntryBuilder::continueIf(Value *condition, BasicBlock *otherwise) {
  BasicBlock *next = addBlock();
  builder.CreateCondBr(condition, next, otherwise);
  builder.SetInsertPoint(next);
}

void EntryBuilder::finishStep(Value *status) {
  if (manifest.numSteps > 0)
    builder.CreateStore(
        builder.getInt64(resumption->getNumCases() - 1),
        builder.CreatePtrAdd(entry->getArg(0),
                             builder.getInt64(offsetof(Worker, step))));
  continueIf(
      builder.CreateIsNull(callRuntime(offsetof(Worker, finishStep), status)),
      stop);
}

void EntryBuilder::addStep(mlir::Operation &step) {
  finishStep(statusIf(isDue(step), step));
  resumption->addCase(builder.getInt64(resumption->getNumCases()),
                      builder.GetInsertBlock());
}

BasicBlock *EntryBuilder::blockOf(uint64_t label) {
  BasicBlock *&block = labels[label];
  return block ? block : block = addBlock();
}

void EntryBuilder::addLabel(LabelOp label) {
  // Each way to the label then adds one.
  Value *counter = counters.lookup(label.getCounter());
  if (counter)
    builder.CreateStore(builder.getInt64(-1), counter);
  builder.CreateBr(blockOf(label.getNumber()));
  builder.SetInsertPoint(blockOf(label.getNumber()));
  if (counter)
    builder.CreateStore(
        builder.CreateAdd(tripOf(label.getCounter()), builder.getInt64(1)),
        counter);
}

static bool testsFlag(JumpOp jump) {
  return jump.getTested() && !jump.getLimit();
}

void EntryBuilder::addJump(JumpOp jump) {
  BasicBlock *target = blockOf(jump.getLabel());
  if (std::optional<Poly> limit = jump.getLimit())
    return continueIf(
        builder.CreateICmpSLT(tripOf(jump.getTested()), valueOf(*limit)),
        target);
  if (!testsFlag(jump))
    return continueIf(builder.getFalse(), target);
  // After a pause the flag is read again.
  BasicBlock *test = addBlock();
  builder.CreateBr(test);
  builder.SetInsertPoint(test);
  Value *flag =
      builder.CreateLoad(builder.getInt8Ty(), addressOf(jump.getTested()));
  finishStep(builder.getInt32(0));
  resumption->addCase(builder.getInt64(resumption->getNumCases()), test);
  continueIf(builder.CreateIsNotNull(flag), target);
}

void EntryBuilder::addCounters(ScheduleOp schedule) {
  for (auto counter : schedule.getOps<CounterOp>())
    counters[counter] =
        onStack(builder.CreateLoad(integer, addressOf(counter.getHome())));
  IRBuilder<>::InsertPointGuard guard(builder);
  builder.SetInsertPoint(stop = addBlock());
  BasicBlock *exit = addBlock();
  IRBuilder<>(exit).CreateRetVoid();
  continueIf(isFirstThread(), exit);
  for (auto counter : schedule.getOps<CounterOp>())
    builder.CreateStore(tripOf(counter), addressOf(counter.getHome()));
  builder.CreateBr(exit);
}

/// Those of the report, or 0 if they just run one after the other.
static int64_t numStepsAmidJumps(ScheduleOp schedule) {
  if (schedule.getOps<JumpOp>().empty())
    return 0;
  return count_if(schedule.getOps<JumpOp>(), testsFlag) +
         count_if(*schedule.getBody(),
                  IsaPred<LaunchOp, CallbackOp, CopyOp, ScatterOp>);
}

void EntryBuilder::addStart(StringRef name) {
  Function *start =
      Function::Create(FunctionType::get(builder.getVoidTy(), pointer, false),
                       Function::ExternalLinkage, name, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", start));
  builder.CreateCall(entry, {start->getArg(0), builder.getInt64(0)});
  builder.CreateRetVoid();
}

runtime::Manifest::Room EntryBuilder::build(ScheduleOp schedule,
                                            StringRef start, StringRef resume) {
  entry = Function::Create(
      FunctionType::get(builder.getVoidTy(), {pointer, integer}, false),
      resume.empty() ? Function::InternalLinkage : Function::ExternalLinkage,
      resume, module);
  // Another model that the process has linked must not stand in for it.
  if (!resume.empty())
    entry->setVisibility(Function::ProtectedVisibility);
  addStart(start);
  // It is one long list of calls, and optimizing it only takes time.
  entry->addFnAttr(Attribute::OptimizeNone);
  entry->addFnAttr(Attribute::NoInline);
  builder.SetInsertPoint(addBlock());
  addCounters(schedule);
  BasicBlock *first = addBlock();
  resumption = builder.CreateSwitch(entry->getArg(1), stop);
  resumption->addCase(builder.getInt64(0), first);
  builder.SetInsertPoint(first);
  manifest.numSteps = numStepsAmidJumps(schedule);
  labels.clear();

  Poly scratch;
  for (mlir::Operation &op : *schedule.getBody()) {
    if (auto launch = dyn_cast<LaunchOp>(op))
      scratch =
          envelope(scratch, *scratchOf(kernels.lookup(launch.getKernel())));
    if (auto label = dyn_cast<LabelOp>(op))
      addLabel(label);
    else if (auto jump = dyn_cast<JumpOp>(op))
      addJump(jump);
    else if (op.getNumResults() == 0)
      addStep(op);
  }
  builder.CreateRetVoid();
  return {table.place(schedule.getArena()), table.place(scratch)};
}

static void markKernels(Program &program, Module &module) {
  for (GlobalValue &global : module.global_values())
    if (!global.isDeclaration())
      global.setLinkage(GlobalValue::InternalLinkage);
  for (auto function : program.module.getOps<mlir::FunctionOpInterface>()) {
    if (!scratchOf(function))
      continue;
    Function *kernel = module.getFunction(function.getName());
    kernel->addFnAttr(Attribute::NoInline);
    kernel->addFnAttr("min-legal-vector-width",
                      std::to_string(program.target.lanes * 32));
    for (Argument &argument : kernel->args())
      if (argument.getType()->isPointerTy())
        argument.addAttr(Attribute::NoAlias);
  }
}

static UpraiseRole roleOf(PortOp port) {
  return port.getRole() == PortRole::Input    ? UpraiseInput
         : port.getRole() == PortRole::Weight ? UpraiseWeight
                                              : UpraiseOutput;
}

/// Copies into `manifest` what `program` says to the runtime.
static void describe(ProgramOp program, SizeTable &table,
                     runtime::Manifest &manifest) {
  for (auto piece : program.getOps<PieceOp>())
    manifest.pieces.push_back({int64_t(piece.getBytes()),
                               piece.getRecipe().str(), piece.getWeights()});
  for (auto update : program.getOps<UpdateOp>())
    manifest.updates.push_back({int64_t(update.getOutput()),
                                int64_t(update.getInput()),
                                update.getInPlace()});
  for (auto given : program.getOps<GivenOp>()) {
    auto [low, high] = given.getRange().getValue();
    manifest.symbols.push_back(
        {given.getLabel().str(), int64_t(low), int64_t(high)});
  }
  for (auto port : program.getOps<PortOp>())
    manifest.tensors.push_back(
        {roleOf(port), table.describe(port.getTensor())});
  for (auto pair : program.getOps<RequireEqualOp>())
    manifest.expectations.push_back({table.place(pair.getExpected()),
                                     table.place(pair.getActual()),
                                     pair.getMessage().str()});
  for (auto check : program.getOps<CheckOp>())
    manifest.checks.push_back(check.getMessage().str());
}

void compiler::addEntryPoint(Program &program, Module &module, size_t number) {
  markKernels(program, module);
  runtime::Manifest manifest;
  SizeTable table(program.symbols);
  EntryBuilder entries(program.module, manifest, table, module);
  manifest.toPrepare = entries.build(scheduleIn(program.module, Phase::Prepare),
                                     runtime::prepareSymbol);
  manifest.toRun = entries.build(scheduleIn(program.module, Phase::Run),
                                 runtime::runSymbol, runtime::resumeSymbol);
  ProgramOp plan = programIn(program.module);
  describe(plan, table, manifest);
  Sizes doubtful;
  for (auto sign : plan.getOps<RequireNonNegativeOp>())
    doubtful.push_back(sign.getSize());
  table.addFunction(module, doubtful);
  manifest.tableLength = table.length();
  manifest.features = program.target.requiredFeatures();

  Constant *text =
      ConstantDataArray::getString(module.getContext(), manifest.str());
  module.insertGlobalVariable(new GlobalVariable(
      text->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage, text,
      runtime::manifestSymbol));
  for (const char *name :
       {runtime::manifestSymbol, runtime::sizesSymbol, runtime::prepareSymbol,
        runtime::runSymbol, runtime::resumeSymbol})
    module.getNamedValue(name)->setName(runtime::symbolOf(name, number));
}
