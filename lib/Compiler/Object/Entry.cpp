#include "Object/Entry.h"
#include "Object/SizeTable.h"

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
  EntryBuilder(Program &program, SizeTable &table, Module &module)
      : program(program), table(table), module(module),
        builder(module.getContext()), pointer(builder.getPtrTy()),
        integer(builder.getInt64Ty()) {}

  /// `start` names a function that begins at the first call. Without `resume`,
  /// no other is exported.
  runtime::Manifest::Room build(const Schedule &schedule, StringRef start,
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
  Value *addressOf(const Buffer &buffer);
  Value *callBack(const Call &call, ArrayRef<Value *> addresses);
  Value *statusOf(const Call &call);
  Value *statusOnFirstThread(const Call &call);
  void addStart(StringRef name);

  Program &program;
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

Value *EntryBuilder::addressOf(const Buffer &buffer) {
  if (buffer.place == Buffer::Place::Caller)
    return elementOf(offsetof(Worker, tensors), pointer,
                     buffer.position.constantTerm());
  Value *base =
      field(buffer.place == Buffer::Place::Prepared ? offsetof(Worker, prepared)
                                                    : offsetof(Worker, arena),
            pointer);
  return builder.CreatePtrAdd(base, valueOf(buffer.position));
}

Value *EntryBuilder::callBack(const Call &call, ArrayRef<Value *> addresses) {
  auto &callbacks = program.manifest.callbacks;
  Value *number = builder.getInt64(callbacks.size());
  callbacks.push_back({call.function, {}, {}});
  for (const Shape &shape : call.operands)
    callbacks.back().operands.push_back(table.describe(shape));
  for (const Shape &shape : call.results)
    callbacks.back().results.push_back(table.describe(shape));

  Value *data = builder.CreateAlloca(ArrayType::get(pointer, addresses.size()));
  for (auto [i, address] : enumerate(addresses))
    builder.CreateStore(address, builder.CreateConstGEP1_64(pointer, data, i));
  return builder.CreateCall(FunctionType::get(builder.getInt32Ty(),
                                              {pointer, integer, pointer},
                                              false),
                            field(offsetof(Worker, callBack), pointer),
                            {entry->getArg(0), number, data});
}

Value *EntryBuilder::statusOf(const Call &call) {
  SmallVector<Value *> arguments =
      map_to_vector(call.buffers, [&](unsigned id) {
        return addressOf(program.buffers[id]);
      });
  if (call.kind == Call::Kind::Callback)
    return callBack(call, arguments);
  if (call.kind == Call::Kind::Copy) {
    builder.CreateMemCpy(arguments[1], Align(), arguments[0], Align(),
                         valueOf(program.buffers[call.buffers[0]].bytes));
    return builder.getInt32(0);
  }
  arguments.append({field(offsetof(Worker, scratch), pointer),
                    field(offsetof(Worker, sizes), pointer),
                    field(offsetof(Worker, thread), integer),
                    field(offsetof(Worker, threads), integer)});
  return builder.CreateCall(module.getFunction(call.function), arguments);
}

Value *EntryBuilder::statusOnFirstThread(const Call &call) {
  BasicBlock *before = builder.GetInsertBlock(), *first = addBlock(),
             *after = addBlock();
  builder.CreateCondBr(
      builder.CreateIsNull(field(offsetof(Worker, thread), integer)), first,
      after);
  builder.SetInsertPoint(first);
  Value *own = statusOf(call);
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

runtime::Manifest::Room EntryBuilder::build(const Schedule &schedule,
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
  for (const Call &call : schedule.calls) {
    steps->addCase(builder.getInt64(steps->getNumCases()),
                   builder.GetInsertBlock());
    scratch = envelope(scratch, program.scratchBytes.lookup(call.function));
    Value *own = call.kind == Call::Kind::Shared ? statusOf(call)
                                                 : statusOnFirstThread(call);
    Value *stops = builder.CreateCall(
        FunctionType::get(status, {pointer, status}, false),
        field(offsetof(Worker, finishStep), pointer), {entry->getArg(0), own});
    BasicBlock *next = addBlock();
    builder.CreateCondBr(builder.CreateIsNull(stops), next, exit);
    builder.SetInsertPoint(next);
  }
  builder.CreateBr(exit);
  return {table.place(schedule.arenaBytes), table.place(scratch)};
}

static void markKernels(const Program &program, Module &module) {
  for (GlobalValue &global : module.global_values())
    if (!global.isDeclaration())
      global.setLinkage(GlobalValue::InternalLinkage);
  for (StringRef name : program.scratchBytes.keys()) {
    Function *kernel = module.getFunction(name);
    kernel->addFnAttr(Attribute::NoInline);
    kernel->addFnAttr("min-legal-vector-width",
                      std::to_string(program.target.lanes * 32));
    for (Argument &argument : kernel->args())
      if (argument.getType()->isPointerTy())
        argument.addAttr(Attribute::NoAlias);
  }
}

void compiler::addEntryPoints(Program &program, Module &module) {
  markKernels(program, module);
  runtime::Manifest &manifest = program.manifest;
  SizeTable table(program.symbols);
  EntryBuilder entries(program, table, module);
  manifest.toPrepare = entries.build(program.prepare, runtime::prepareSymbol);
  manifest.toRun =
      entries.build(program.run, runtime::runSymbol, runtime::resumeSymbol);
  for (const auto &[role, shape] : program.ports)
    manifest.tensors.push_back({role, table.describe(shape)});
  for (const auto &[expected, actual, message] : program.expectations)
    manifest.expectations.push_back(
        {table.place(expected), table.place(actual), message});
  table.addFunction(module, program.doubtfulSizes);
  manifest.tableLength = table.length();
  manifest.features = program.target.requiredFeatures();

  Constant *text =
      ConstantDataArray::getString(module.getContext(), manifest.str());
  module.insertGlobalVariable(new GlobalVariable(
      text->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage, text,
      runtime::manifestSymbol));
}
