#include "upraise/Dialect/detail/CSignature.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::up;

static unsigned rankOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getRank() : 0;
}

static SmallVector<AffineMap> mapsOf(NamedOp op) {
  if (ArrayAttr maps = op.getOperandMapsAttr())
    return llvm::to_vector(maps.getAsValueRange<AffineMapAttr>());
  return llvm::map_to_vector(op.getOperandTypes(), [&](Type type) {
    return AffineMap::getMinorIdentityMap(rankOf(op.getType()), rankOf(type),
                                          op.getContext());
  });
}

static bool readTensors(StringRef text, NamedOp op, CSignature &signature) {
  SmallVector<Type> types(op.getOperandTypes());
  types.push_back(op.getType());
  for (Type type : types) {
    text = text.ltrim(",->");
    if (!text.consume_front(llvm::to_string(getElementTypeOrSelf(type)) + "["))
      return false;
    std::tie(signature.tensors.emplace_back(), text) = text.split(']');
  }
  return text.empty();
}

/// A small letter is one dimension, and a capital takes all that are left.
static bool nameDimensions(unsigned rank, CSignature &signature) {
  StringRef letters = signature.tensors.back();
  unsigned small = llvm::count_if(letters, llvm::isLower), next = 0;
  if (small > rank)
    return false;
  for (char letter : letters) {
    unsigned first = next;
    next += llvm::isLower(letter) ? 1 : rank - small;
    llvm::append_range(signature.loops[letter], llvm::seq(first, next));
  }
  return next == rank;
}

/// The axes are the letter that the result lacks, or else its last.
static bool nameAxes(NamedOp op, CSignature &signature) {
  SmallVector<unsigned, 2> axes(op.getAxes().value_or(ArrayRef<int64_t>()));
  StringRef result = signature.tensors.back();
  for (char letter : llvm::join(signature.tensors, "")) {
    if (result.contains(letter))
      continue;
    signature.loops[letter] = axes;
    return !axes.empty() && axes.front() >= rankOf(op.getType()) &&
           (llvm::isUpper(letter) || axes.size() == 1);
  }
  return !op.getAxes() ||
         (!result.empty() && axes == signature.loops[result.back()]);
}

SmallVector<unsigned> CSignature::loopsOf(StringRef letters) const {
  SmallVector<unsigned> all;
  for (char letter : letters)
    all.append(loops.at(letter));
  return all;
}

std::optional<CSignature> CSignature::of(NamedOp op) {
  auto text = op->getAttrOfType<StringAttr>(cSignatureAttrName);
  CSignature signature;
  if (!text || !isa<RankedTensorType>(op.getType()) ||
      !readTensors(text, op, signature) ||
      !nameDimensions(rankOf(op.getType()), signature) ||
      !nameAxes(op, signature))
    return std::nullopt;
  signature.maps = mapsOf(op);
  for (auto [letters, map] : llvm::zip(signature.tensors, signature.maps)) {
    for (char letter : letters)
      if (!signature.loops.count(letter) || letters.count(letter) > 1)
        return std::nullopt;
    for (unsigned loop = 0; loop < map.getNumDims(); ++loop)
      if (map.isFunctionOfDim(loop) &&
          !llvm::is_contained(signature.loopsOf(letters), loop))
        return std::nullopt;
  }
  return signature;
}
