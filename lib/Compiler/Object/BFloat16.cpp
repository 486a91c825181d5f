#include "Object/BFloat16.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace upraise;

/// `element`, or a vector of it if `value` is a vector.
static Type *shapedLike(Value *value, Type *element) {
  return value->getType()->getWithNewType(element);
}

/// The bf16 nearest to the f32 with the bits `bits`; ties go to even.
static Value *roundBits(IRBuilder<> &builder, Value *bits) {
  auto number = [&](uint64_t x) {
    return ConstantInt::get(bits->getType(), x);
  };
  Value *high = builder.CreateLShr(bits, 16);
  Value *bias = builder.CreateAdd(builder.CreateAnd(high, 1), number(0x7fff));
  Value *rounded = builder.CreateLShr(builder.CreateAdd(bits, bias), 16);
  Value *isNan = builder.CreateICmpUGT(builder.CreateAnd(bits, 0x7fffffff),
                                       number(0x7f800000));
  Value *result =
      builder.CreateSelect(isNan, builder.CreateOr(high, 0x40), rounded);
  return builder.CreateBitCast(
      builder.CreateTrunc(result, shapedLike(bits, builder.getInt16Ty())),
      shapedLike(bits, builder.getBFloatTy()));
}

/// The bits of `value` as an f32, made odd if that is inexact. A second
/// rounding then gives what a single one would.
static Value *roundToOddF32(IRBuilder<> &builder, Value *value) {
  Type *bits = shapedLike(value, builder.getInt32Ty());
  Value *narrow =
      builder.CreateFPTrunc(value, shapedLike(value, builder.getFloatTy()));
  if (narrow == value)
    return builder.CreateBitCast(value, bits);
  Value *back = builder.CreateFPExt(narrow, value->getType());
  auto magnitude = [&](Value *x) {
    return builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  };
  Value *hasGrown = builder.CreateFCmpOGT(magnitude(back), magnitude(value));
  Value *towardZero = builder.CreateSub(builder.CreateBitCast(narrow, bits),
                                        builder.CreateZExt(hasGrown, bits));
  return builder.CreateOr(
      towardZero, builder.CreateZExt(builder.CreateFCmpONE(back, value), bits));
}

static Value *roundToBFloat16(IRBuilder<> &builder, Value *value) {
  return roundBits(builder, roundToOddF32(builder, value));
}

static bool isBFloat16(const Value *value) {
  return value->getType()->getScalarType()->isBFloatTy();
}

/// Whether `op` does more with a bf16 than move its bits or widen it to f32.
static bool computesInBFloat16(const Instruction &op) {
  if (!isBFloat16(&op) && none_of(op.operand_values(), isBFloat16))
    return false;
  if (const auto *call = dyn_cast<IntrinsicInst>(&op))
    return call->doesNotAccessMemory() &&
           !is_contained({Intrinsic::fabs, Intrinsic::copysign},
                         call->getIntrinsicID());
  if (isa<FPExtInst>(op))
    return !op.getType()->getScalarType()->isFloatTy();
  return isa<BinaryOperator, FCmpInst, CastInst>(op) && !isa<BitCastInst>(op);
}

/// The result of `op` with f32 in the place of bf16.
static Value *computeInF32(IRBuilder<> &builder, Instruction &op) {
  auto wideType = [&](Value *x) {
    return isBFloat16(x) ? shapedLike(x, builder.getFloatTy()) : x->getType();
  };
  auto widen = [&](Value *x) { return builder.CreateFPExt(x, wideType(x)); };
  if (auto *call = dyn_cast<IntrinsicInst>(&op))
    return builder.CreateIntrinsic(wideType(call), call->getIntrinsicID(),
                                   map_to_vector(call->args(), widen));
  Value *first = widen(op.getOperand(0));
  // Going through f32 would round twice.
  if (isa<FPTruncInst>(op))
    return first;
  if (auto *cast = dyn_cast<CastInst>(&op))
    return builder.CreateCast(cast->getOpcode(), first, wideType(cast));
  Value *second = widen(op.getOperand(1));
  if (auto *compare = dyn_cast<FCmpInst>(&op))
    return builder.CreateFCmp(compare->getPredicate(), first, second);
  return builder.CreateNAryOp(op.getOpcode(), {first, second});
}

/// LLVM calls these for what is left, and libgcc lacks them before 13.
static void addHelpers(Module &module) {
  IRBuilder<> builder(module.getContext());
  for (Type *source : {builder.getFloatTy(), builder.getDoubleTy()}) {
    Function *helper = Function::Create(
        FunctionType::get(builder.getBFloatTy(), source, false),
        Function::ExternalLinkage,
        source->isFloatTy() ? "__truncsfbf2" : "__truncdfbf2", module);
    helper->setVisibility(GlobalValue::HiddenVisibility);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", helper));
    builder.CreateRet(roundToBFloat16(builder, helper->getArg(0)));
  }
}

void compiler::expandBFloat16(Module &module) {
  for (Function &function : module)
    for (Instruction &op : make_early_inc_range(instructions(function))) {
      if (!computesInBFloat16(op))
        continue;
      IRBuilder<> builder(&op);
      Value *wide = computeInF32(builder, op);
      op.replaceAllUsesWith(isBFloat16(&op) ? roundToBFloat16(builder, wide)
                                            : wide);
      op.eraseFromParent();
    }
  addHelpers(module);
}
