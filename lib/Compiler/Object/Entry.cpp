#include "Object/Entry.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace upraise;
using namespace upraise::compiler;

static void addEntryPoint(StringRef name, ArrayRef<Call> calls,
                          ArrayRef<Buffer> buffers, Module &module) {
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Type *pointer = builder.getPtrTy();
  Function *entry =
      Function::Create(FunctionType::get(builder.getInt32Ty(),
                                         {pointer, pointer, pointer}, false),
                       Function::ExternalLinkage, name, module);
  // It is one long list of calls, and optimizing it only takes time.
  entry->addFnAttr(Attribute::OptimizeNone);
  entry->addFnAttr(Attribute::NoInline);
  builder.SetInsertPoint(BasicBlock::Create(context, "", entry));
  auto addressOf = [&](unsigned id) -> Value * {
    const Buffer &buffer = buffers[id];
    if (buffer.place == Buffer::Place::Caller)
      return builder.CreateLoad(
          pointer, builder.CreateConstGEP1_64(pointer, entry->getArg(0),
                                              buffer.position));
    Value *base =
        entry->getArg(buffer.place == Buffer::Place::Prepared ? 1 : 2);
    return builder.CreatePtrAdd(base, builder.getInt64(buffer.position));
  };

  for (const Call &call : calls) {
    SmallVector<Value *> addresses = map_to_vector(call.buffers, addressOf);
    if (call.kernel.empty()) {
      builder.CreateMemCpy(addresses[1], Align(), addresses[0], Align(),
                           buffers[call.buffers[0]].bytes);
      continue;
    }
    Value *status =
        builder.CreateCall(module.getFunction(call.kernel), addresses);
    BasicBlock *failed = BasicBlock::Create(context, "", entry);
    BasicBlock *next = BasicBlock::Create(context, "", entry);
    builder.CreateCondBr(builder.CreateIsNull(status), next, failed);
    IRBuilder<>(failed).CreateRet(status);
    builder.SetInsertPoint(next);
  }
  builder.CreateRet(builder.getInt32(0));
}

void compiler::addEntryPoints(const Program &program, Module &module) {
  for (GlobalValue &global : module.global_values())
    if (!global.isDeclaration())
      global.setLinkage(GlobalValue::InternalLinkage);
  for (const auto *calls : {&program.prepareCalls, &program.runCalls}) {
    for (const Call &call : *calls) {
      Function *kernel = module.getFunction(call.kernel);
      if (!kernel)
        continue;
      kernel->addFnAttr(Attribute::NoInline);
      kernel->addFnAttr("min-legal-vector-width",
                        std::to_string(program.target.lanes * 32));
      for (Argument &buffer : kernel->args())
        buffer.addAttr(Attribute::NoAlias);
    }
  }
  addEntryPoint(runtime::prepareSymbol, program.prepareCalls, program.buffers,
                module);
  addEntryPoint(runtime::runSymbol, program.runCalls, program.buffers, module);

  Constant *text =
      ConstantDataArray::getString(module.getContext(), program.manifest.str());
  module.insertGlobalVariable(new GlobalVariable(
      text->getType(), /*isConstant=*/true, GlobalValue::ExternalLinkage, text,
      runtime::manifestSymbol));
}

/// The bf16 nearest to the f32 with the bits `bits`; ties go to even.
static Value *roundToBFloat16(IRBuilder<> &builder, Value *bits) {
  Value *high = builder.CreateLShr(bits, 16);
  Value *bias =
      builder.CreateAdd(builder.CreateAnd(high, 1), builder.getInt32(0x7fff));
  Value *rounded = builder.CreateLShr(builder.CreateAdd(bits, bias), 16);
  Value *isNan = builder.CreateICmpUGT(builder.CreateAnd(bits, 0x7fffffff),
                                       builder.getInt32(0x7f800000));
  Value *result =
      builder.CreateSelect(isNan, builder.CreateOr(high, 0x40), rounded);
  return builder.CreateBitCast(
      builder.CreateTrunc(result, builder.getInt16Ty()), builder.getBFloatTy());
}

/// The bits of `value` as an f32, made odd if that is inexact. A second
/// rounding then gives what a single one would.
static Value *roundToOddF32(IRBuilder<> &builder, Value *value) {
  Value *narrow = builder.CreateFPTrunc(value, builder.getFloatTy());
  Value *back = builder.CreateFPExt(narrow, value->getType());
  auto magnitude = [&](Value *x) {
    return builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  };
  auto asBit = [&](Value *x) {
    return builder.CreateZExt(x, builder.getInt32Ty());
  };
  Value *towardZero = builder.CreateSub(
      builder.CreateBitCast(narrow, builder.getInt32Ty()),
      asBit(builder.CreateFCmpOGT(magnitude(back), magnitude(value))));
  return builder.CreateOr(towardZero,
                          asBit(builder.CreateFCmpONE(back, value)));
}

void compiler::addBFloat16Helpers(Module &module) {
  IRBuilder<> builder(module.getContext());
  for (Type *source : {builder.getFloatTy(), builder.getDoubleTy()}) {
    Function *helper = Function::Create(
        FunctionType::get(builder.getBFloatTy(), source, false),
        Function::ExternalLinkage,
        source->isFloatTy() ? "__truncsfbf2" : "__truncdfbf2", module);
    helper->setVisibility(GlobalValue::HiddenVisibility);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", helper));
    Value *value = helper->getArg(0);
    builder.CreateRet(roundToBFloat16(
        builder, source->isFloatTy()
                     ? builder.CreateBitCast(value, builder.getInt32Ty())
                     : roundToOddF32(builder, value)));
  }
}
