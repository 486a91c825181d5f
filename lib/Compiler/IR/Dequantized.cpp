#include "IR/Dequantized.h"
#include "IR/Anchor.h"

using namespace mlir;
using namespace upraise::compiler;

std::optional<Dequantized> Dequantized::of(Operation *op) {
  auto encoding =
      op ? op->getAttrOfType<EncodingAttr>(encodingAttrName) : nullptr;
  if (!encoding || !encoding.getHasScale())
    return std::nullopt;
  auto generic = cast<linalg::GenericOp>(op);
  ValueRange inputs = generic.getInputs();
  Type real = getElementTypeOrSelf(op->getResult(0));
  auto isBytes = [](Value input) {
    return getElementTypeOrSelf(input).isInteger(8);
  };
  if (inputs.size() != 2U + encoding.getHasZeroPoint() ||
      !llvm::all_of(inputs, hasSizes) ||
      !llvm::all_of(inputs.drop_back(), isBytes) ||
      getElementTypeOrSelf(inputs.back()) != real || elementBytes(real) > 4)
    return std::nullopt;
  return Dequantized{generic, encoding.getIsUnsigned(), encoding.getBits(),
                     encoding.getHasZeroPoint() ? &op->getOpOperand(1)
                                                : nullptr};
}
