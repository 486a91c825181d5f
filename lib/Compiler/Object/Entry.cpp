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
  Value *callBack(CallbackOp call, ArrayRef<Value *> addresses);
  Value *statusOf(mlir::Operation &step);
  Value *statusOnFirstThread(mlir::Operation &step);
  void addStart(StringRef name);

  mlir::SymbolTable kernels;
  runtime::Manifest &manifest;
  SizeTable &table;
  Module &module;
  IRBuilder<> builder;
  Type *pointer, *integer;
  Function *entry = nullptr;
};

} // namespace

Value *EntryBuilder::valueOf(const Poly &size) {
  runtime::Size place = table.place(size);
  return place >= 0 ? builder.getInt64(place)
                    : elementOf(offsetof(Worker, sizes), integer, ~place);
}

Value *EntryBuilder::addressOf(BufferOp buffer) {
  if (buffer.getPlace() == Place::Caller)
    return elementOf(offsetof(Worker, tensors), pointer,
                     buffer.getPosition().constantTerm());
  Value *base =
      field(buffer.getPlace() == Place::Prepared ? offsetof(Worker, prepared)
                                                 : offsetof(Worker, arena),
            pointer);
  return builder.CreatePtrAdd(base, valueOf(buffer.getPosition()));
}

Value *EntryBuilder::callBack(CallbackOp call, ArrayRef<Value *> addresses) {
  auto &callbacks = manifest.callbacks;
  Value *number = builder.getInt64(callbacks.size());
  callbacks.push_back({call.getFunction().str(), {}, {}});
  for (auto tensor : call.getInputs().getAsRange<TensorAttr>())
    callbacks.back().operands.push_back(table.describe(tensor));
  for (auto tensor : call.getOutputs().getAsRange<TensorAttr>())
    callbacks.back().results.push_back(table.describe(tensor));

  Value *data = builder.CreateAlloca(ArrayType::get(pointer, addresses.size()));
  for (auto [i, address] : enumerate(addresses))
    builder.CreateStore(address, builder.CreateConstGEP1_64(pointer, data, i));
  return builder.CreateCall(FunctionType::get(builder.getInt32Ty(),
                                              {pointer, integer, pointer},
                                              false),
                            field(offsetof(Worker, callBack), pointer),
                            {entry->getArg(0), number, data});
}

Value *EntryBuilder::statusOf(mlir::Operation &step) {
  SmallVector<Value *> arguments =
      map_to_vector(step.getOperands(), [&](mlir::Value buffer) {
        return addressOf(buffer.getDefiningOp<BufferOp>());
      });
  if (auto call = dyn_cast<CallbackOp>(step))
    return callBack(call, arguments);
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

Value *EntryBuilder::statusOnFirstThread(mlir::Operation &step) {
  BasicBlock *before = builder.GetInsertBlock(), *first = addBlock(),
             *after = addBlock();
  builder.CreateCondBr(
      builder.CreateIsNull(field(offsetof(Worker, thread), integer)), first,
      after);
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
  Type *status = builder.getInt32Ty();
  for (mlir::Operation &step : *schedule.getBody()) {
    if (isa<BufferOp>(step))
      continue;
    steps->addCase(builder.getInt64(steps->getNumCases()),
                   builder.GetInsertBlock());
    auto launch = dyn_cast<LaunchOp>(step);
    if (launch)
      scratch =
          envelope(scratch, *scratchOf(kernels.lookup(launch.getKernel())));
    Value *own = launch && !launch.getSerial() ? statusOf(step)
                                               : statusOnFirstThread(step);
    Value *stops = builder.CreateCall(
        FunctionType::get(status, {pointer, status}, false),
        field(offsetof(Worker, finishStep), pointer), {entry->getArg(0), own});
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
  manifest.preparedBytes = program.getPrepared();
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

void compiler::addEntryPoints(Program &program, Module &module) {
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
}
