#include "Kernels/Decode.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Real toFloat(Emitter &emit, Value integer, bool isUnsigned) {
  Type type = shapedLike(integer, emit.builder.getF32Type());
  if (isUnsigned)
    return {emit.builder, arith::UIToFPOp::create(emit.builder, type, integer)};
  return {emit.builder, arith::SIToFPOp::create(emit.builder, type, integer)};
}

/// Each word has the nibble at `place`.
static Real fromNibbles(const Kernel &kernel, Value words, const Poly &place,
                        bool isUnsigned, int64_t lanes) {
  Emitter &emit = kernel.emit;
  ImplicitLocOpBuilder &builder = emit.builder;
  auto number = [&](const Poly &value) {
    return emit.spread(builder.createOrFold<arith::IndexCastOp>(
                           builder.getI32Type(), emit.index(value)),
                       lanes);
  };
  auto lowest = [&] {
    return arith::ShRUIOp::create(builder, words, number(place * 4));
  };
  if (StringRef lookUp = kernel.target.lookUpOfSixteen();
      !lookUp.empty() && lanes == 16) {
    auto levels = llvm::map_to_vector(llvm::seq(16), [&](int bits) {
      return float(isUnsigned ? bits : llvm::SignExtend32<4>(bits));
    });
    Value table =
        arith::ConstantOp::create(builder, builder.getF32VectorAttr(levels));
    return {builder,
            LLVM::CallIntrinsicOp::create(builder, table.getType(),
                                          builder.getStringAttr(lookUp),
                                          ValueRange{table, lowest()})
                .getResult(0)};
  }
  if (isUnsigned)
    return toFloat(emit, arith::AndIOp::create(builder, lowest(), number(15)),
                   false);
  Value highest = arith::ShLIOp::create(builder, words, number(28 - place * 4));
  return toFloat(emit, arith::ShRSIOp::create(builder, highest, number(28)),
                 false);
}

Real compiler::decode(const Kernel &kernel, const Dequantized &weights,
                      ArrayRef<Index> at, int64_t lanes) {
  Emitter &emit = kernel.emit;
  auto element = [&](OpOperand &operand) {
    return emit.spread(kernel.evaluator().operandElement(
                           operand.get(), weights.map(operand), at, lanes),
                       lanes);
  };
  auto levels = [&] {
    if (weights.bits == 8)
      return toFloat(emit, element(weights.levels()), weights.isUnsigned);
    const StoredTensor &packed = kernel.inputs.at(weights.levels().get());
    Poly place =
        emit.space
            .divide(at[packed.layout.grouped].base, packed.layout.groupSize)
            .second;
    return fromNibbles(kernel,
                       emit.spread(emit.loadWords(packed, at, lanes), lanes),
                       place, weights.isUnsigned, lanes);
  };
  Real real = levels();
  if (weights.zeroPoint)
    real =
        real - toFloat(emit, element(*weights.zeroPoint), weights.isUnsigned);
  return real * Real(emit.builder, element(weights.scale()))
                    .as(emit.builder.getF32Type());
}
