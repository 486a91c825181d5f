#include "Target/DotStep.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

constexpr auto x86 = llvm::Triple::x86_64, arm = llvm::Triple::aarch64;
constexpr Factor s8 = Factor::Signed8, u8 = Factor::Unsigned8,
                 s16 = Factor::Signed16, bf16 = Factor::BFloat16;

// Integer sums must be exact, so vpmaddubsw, which saturates, has no row.
// clang-format off
static constexpr DotStep steps[] = {
    {x86, "avx512vnni", 16, u8, s8, "x86.avx512.vpdpbusd.512", "x86.avx512.vpdpbusd.256"},
    {x86, "avxvnni", 8, u8, s8, "x86.avx512.vpdpbusd.256", "x86.avx512.vpdpbusd.128"},
    {x86, "avx512vnni", 16, s16, s16, "x86.avx512.vpdpwssd.512", "x86.avx512.vpdpwssd.256"},
    {x86, "avxvnni", 8, s16, s16, "x86.avx512.vpdpwssd.256", "x86.avx512.vpdpwssd.128"},
    {x86, "avx512bw", 16, s16, s16, "x86.avx512.pmaddw.d.512", "x86.avx2.pmadd.wd", false},
    {x86, "avx2", 8, s16, s16, "x86.avx2.pmadd.wd", "x86.sse2.pmadd.wd", false},
    {x86, "sse2", 4, s16, s16, "x86.sse2.pmadd.wd", "", false},
    {x86, "avx512bf16", 16, bf16, bf16, "x86.avx512bf16.dpbf16ps.512", "x86.avx512bf16.dpbf16ps.256"},
    {arm, "dotprod", 4, s8, s8, "aarch64.neon.sdot", ""},
    {arm, "bf16", 4, bf16, bf16, "aarch64.neon.bfdot", ""},
};
// clang-format on

ArrayRef<DotStep> DotStep::all() { return steps; }

std::optional<Factor> compiler::factorOf(Type element, bool isUnsigned) {
  if (element.isBF16())
    return bf16;
  if (element.isInteger(8))
    return isUnsigned ? u8 : s8;
  return element.isInteger(16) && !isUnsigned ? std::optional(s16)
                                              : std::nullopt;
}

int64_t DotStep::depth() const { return right == s8 ? 4 : 2; }

Value DotStep::emit(ImplicitLocOpBuilder &builder, Value sum, Value a,
                    Value b) const {
  int64_t count = cast<VectorType>(sum.getType()).getNumElements();
  auto numbers = VectorType::get(
      {count * depth()}, right == bf16 ? Type(builder.getBF16Type())
                                       : builder.getIntegerType(32 / depth()));
  SmallVector<Value> operands(accumulates, sum);
  for (Value words : {a, b})
    operands.push_back(vector::BitCastOp::create(builder, numbers, words));
  Value result =
      LLVM::CallIntrinsicOp::create(
          builder, sum.getType(),
          builder.getStringAttr("llvm." +
                                (count == lanes ? intrinsic : halfIntrinsic)),
          operands)
          .getResult(0);
  return accumulates ? result : arith::AddIOp::create(builder, sum, result);
}
