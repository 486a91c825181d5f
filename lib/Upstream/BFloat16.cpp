// Where the code generator sees bf16, it makes a call for each element, uses an
// x86 instruction that flushes subnormals, or aborts. So this moves bf16 as
// i16, computes in f32, and rounds with integer ops.
//
// Needed with LLVM 22.1.

#include "Upstream/Llvm.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace upraise;

/// `element`, or a vector of it if `value` is a vector.
static Type *shapedLike(Value *value, Type *element) {
  return value->getType()->getWithNewType(element);
}

static bool isBFloat16(const Value *value) {
  return value->getType()->getScalarType()->isBFloatTy();
}

/// The type of `value`, with `element` in the place of bf16.
static Type *typeWith(Value *value, Type *element) {
  return isBFloat16(value) ? shapedLike(value, element) : value->getType();
}

/// A bf16 as an i16. Other values stay.
static Value *asBits(IRBuilder<> &builder, Value *value) {
  return builder.CreateBitCast(value, typeWith(value, builder.getInt16Ty()));
}

/// A bf16 as an f32. Other values stay.
static Value *widen(IRBuilder<> &builder, Value *value) {
  if (!isBFloat16(value))
    return value;
  Value *bits = builder.CreateZExt(asBits(builder, value),
                                   shapedLike(value, builder.getInt32Ty()));
  return builder.CreateBitCast(builder.CreateShl(bits, 16),
                               shapedLike(value, builder.getFloatTy()));
}

/// The bf16 in the low half of the i32 `bits`.
static Value *fromLowBits(IRBuilder<> &builder, Value *bits) {
  return builder.CreateBitCast(
      builder.CreateTrunc(bits, shapedLike(bits, builder.getInt16Ty())),
      shapedLike(bits, builder.getBFloatTy()));
}

/// The bf16 nearest to the f32 with the bits `bits`; ties go to even.
static Value *roundBits(IRBuilder<> &builder, Value *bits) {
  auto number = [&](uint64_t x) {
    return ConstantInt::get(bits->getType(), x);
  };
  Value *high = builder.CreateLShr(bits, 16);
  Value *bias = builder.CreateAdd(builder.CreateAnd(high, 1), number(0x7fff));
  Value *rounded = builder.CreateAdd(bits, bias);
  // All ones are a NaN too, and a comparison gives them as they are.
  Value *real =
      builder.CreateBitCast(bits, shapedLike(bits, builder.getFloatTy()));
  Value *ifNan =
      builder.CreateSExt(builder.CreateFCmpUNO(real, real), bits->getType());
  return fromLowBits(builder,
                     builder.CreateLShr(builder.CreateOr(rounded, ifNan), 16));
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

static bool changesOnlySign(const Instruction &op) {
  const auto *call = dyn_cast<IntrinsicInst>(&op);
  return op.getOpcode() == Instruction::FNeg ||
         (call && is_contained({Intrinsic::fabs, Intrinsic::copysign},
                               call->getIntrinsicID()));
}

static bool computes(const Instruction &op) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&op))
    return call->doesNotAccessMemory();
  return isa<UnaryOperator, BinaryOperator, FCmpInst, CastInst>(op) &&
         !isa<BitCastInst>(op);
}

/// The result of `op` with f32 in the place of bf16.
static Value *computeInF32(IRBuilder<> &builder, Instruction &op) {
  Type *type = typeWith(&op, builder.getFloatTy());
  auto *call = dyn_cast<IntrinsicInst>(&op);
  auto operands = map_to_vector(call ? call->args() : op.operands(),
                                [&](Value *x) { return widen(builder, x); });
  if (call)
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  // Going through f32 would round twice.
  if (isa<FPTruncInst>(op))
    return operands[0];
  if (auto *cast = dyn_cast<CastInst>(&op))
    return builder.CreateCast(cast->getOpcode(), operands[0], type);
  if (auto *compare = dyn_cast<FCmpInst>(&op))
    return builder.CreateFCmp(compare->getPredicate(), operands[0],
                              operands[1]);
  return builder.CreateNAryOp(op.getOpcode(), operands);
}

static Value *compute(IRBuilder<> &builder, Instruction &op) {
  Value *wide = computeInF32(builder, op);
  if (!isBFloat16(&op))
    return wide;
  Value *bits = roundToOddF32(builder, wide);
  return changesOnlySign(op)
             ? fromLowBits(builder, builder.CreateLShr(bits, 16))
             : roundBits(builder, bits);
}

static bool moves(const Instruction &op) {
  return isa<LoadInst, StoreInst, IntrinsicInst, PHINode, SelectInst,
             FreezeInst, ShuffleVectorInst, InsertElementInst,
             ExtractElementInst>(op);
}

/// A copy of `op` that moves i16 in the place of bf16.
static Instruction *moveBits(IRBuilder<> &builder, Instruction &op) {
  Type *type = typeWith(&op, builder.getInt16Ty());
  if (auto *call = dyn_cast<IntrinsicInst>(&op)) {
    CallInst *copy =
        builder.CreateIntrinsic(type, call->getIntrinsicID(),
                                map_to_vector(call->args(), [&](Value *x) {
                                  return asBits(builder, x);
                                }));
    copy->setAttributes(call->getAttributes());
    return copy;
  }
  Instruction *copy = builder.Insert(op.clone());
  copy->mutateType(type);
  for (Use &use : copy->operands()) {
    auto *phi = dyn_cast<PHINode>(copy);
    builder.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator()
                               : copy);
    use = asBits(builder, use);
  }
  builder.SetInsertPoint(
      isa<PHINode>(op) ? &*op.getParent()->getFirstInsertionPt() : &op);
  return copy;
}

static bool isDotStep(const Instruction &op) {
  const auto *call = dyn_cast<IntrinsicInst>(&op);
  return call && Intrinsic::isTargetIntrinsic(call->getIntrinsicID());
}

/// Each op now has casts from and to bf16 around it, which cancel.
static void cancelCasts(Function &function) {
  SmallVector<WeakTrackingVH> casts;
  for (Instruction &op : instructions(function))
    if (isa<BitCastInst>(op) && isBFloat16(op.getOperand(0))) {
      if (Value *bits = simplifyInstruction(&op, function.getDataLayout()))
        op.replaceAllUsesWith(bits);
      casts.emplace_back(&op);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(casts);
}

void upstream::expandBFloat16(Module &module) {
  for (Function &function : module) {
    SmallVector<Instruction *> ops;
    for (Instruction &op : instructions(function))
      if ((isBFloat16(&op) || any_of(op.operand_values(), isBFloat16)) &&
          (computes(op) || moves(op)) && !isDotStep(op))
        ops.push_back(&op);
    for (Instruction *op : ops) {
      IRBuilder<> builder(op);
      Value *result =
          computes(*op) ? compute(builder, *op) : moveBits(builder, *op);
      op->replaceAllUsesWith(builder.CreateBitCast(result, op->getType()));
      op->eraseFromParent();
    }
    cancelCasts(function);
  }
}
