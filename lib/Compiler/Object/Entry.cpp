#include "Object/Entry.h"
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
  Value *addressOf(BufferOp buffer);
  Value *onStack(ArrayRef<Value *> words);
  /// Calls the function in that field of the worker, with the worker first.
  Value *callRuntime(size_t offset, ArrayRef<Value *> arguments);
  Value *callBack(CallbackOp call, ArrayRef<Value *> addresses);
  Value *scatter(ScatterOp op, ArrayRef<Value *> addresses);
  Value *statusOf(mlir::Operation &step);
  /// Whether this thread takes the step. Null if each always does.
  Value *isDue(mlir::Operation &step);
  Value *statusIf(Value *condition, mlir::Operation &step);
  void addStart(StringRef name);

  mlir::SymbolTable kernels;
  runtime::Manifest &manifest;
  SizeTable &table;
  Module &module;
  IRBuilder<> builder;
  Type *pointer, *integer;
  Function *entry = nullptr;
  /// The pieces that the steps so far have written.
  DenseSet<int64_t> written;
};

} // namespace

Value *EntryBuilder::valueOf(const Poly &size) {
  runtime::Size place = table.place(size);
  return place >= 0 ? builder.getInt64(place)
                    : elementOf(offsetof(Worker, sizes), integer, ~place);
}

Value *EntryBuilder::addressOf(BufferOp buffer) {
  if (buffer.getPlace() == Place::Arena)
    return builder.CreatePtrAdd(field(offsetof(Worker, arena), pointer),
                                valueOf(buffer.getPosition()));
  return elementOf(buffer.getPlace() == Place::Caller
                       ? offsetof(Worker, tensors)
                       : offsetof(Worker, prepared),
                   pointer, buffer.getPosition().constantTerm());
}

Value *EntryBuilder::onStack(ArrayRef<Value *> words) {
  Value *data = IRBuilder<>(&entry->front().front())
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
  bool isKept =
      op.getTarget().getDefiningOp<BufferOp>().getPlace() == Place::Caller;
  // Those of a runtime::Scatter.
  SmallVector<Value *> fields(addresses);
  fields.append({valueOf(op.getCount()), valueOf(op.getRowBytes()),
                 valueOf(op.getLimit()), builder.getInt64(isKept)});
  return callRuntime(offsetof(Worker, scatter), onStack(fields));
}

Value *EntryBuilder::statusOf(mlir::Operation &step) {
  SmallVector<Value *> arguments =
      map_to_vector(step.getOperands(), [&](mlir::Value buffer) {
        return addressOf(buffer.getDefiningOp<BufferOp>());
      });
  if (auto call = dyn_cast<CallbackOp>(step))
    return callBack(call, arguments);
  if (auto rows = dyn_cast<ScatterOp>(step))
    return scatter(rows, arguments);
  if (auto copy = dyn_cast<CopyOp>(step)) {
    builder.CreateMemCpy(
        arguments[1], Align(), arguments[0], Align(),
        valueOf(copy.getSource().getDefiningOp<BufferOp>().getBytes()));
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
    if (auto buffer = operand.getDefiningOp<BufferOp>();
        buffer.getPlace() == Place::Prepared &&
        buffer.getParentOp().getPhase() == Phase::Prepare &&
        written.insert(buffer.getPosition().constantTerm()).second)
      return builder.CreateIsNull(
          elementOf(offsetof(Worker, isReady), builder.getInt8Ty(),
                    buffer.getPosition().constantTerm()));
  if (auto launch = dyn_cast<LaunchOp>(step); launch && !launch.getSerial())
    return nullptr;
  return builder.CreateIsNull(field(offsetof(Worker, thread), integer));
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
  BasicBlock *exit = addBlock();
  IRBuilder<>(exit).CreateRetVoid();
  SwitchInst *steps = builder.CreateSwitch(entry->getArg(1), exit);
  builder.SetInsertPoint(addBlock());

  Poly scratch;
  for (mlir::Operation &step : *schedule.getBody()) {
    if (isa<BufferOp>(step))
      continue;
    steps->addCase(builder.getInt64(steps->getNumCases()),
                   builder.GetInsertBlock());
    if (auto launch = dyn_cast<LaunchOp>(step))
      scratch =
          envelope(scratch, *scratchOf(kernels.lookup(launch.getKernel())));
    Value *stops =
        callRuntime(offsetof(Worker, finishStep), statusIf(isDue(step), step));
    BasicBlock *next = addBlock();
    builder.CreateCondBr(builder.CreateIsNull(stops), next, exit);
    builder.SetInsertPoint(next);
  }
  builder.CreateBr(exit);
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
