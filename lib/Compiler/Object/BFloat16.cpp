#include "Object/BFloat16.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace upraise;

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
