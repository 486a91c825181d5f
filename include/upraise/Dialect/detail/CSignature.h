// How the C function behind a named op sees its tensors.

#ifndef UPRAISE_DIALECT_DETAIL_CSIGNATURE_H
#define UPRAISE_DIALECT_DETAIL_CSIGNATURE_H

#include "upraise/Dialect/Up.h"

#include <map>

namespace upraise::up {

/// On an up.named that a C function computes, as in "f32[Mk],f32[nk]->f32[Mn]".
constexpr llvm::StringLiteral cSignatureAttrName = "c_signature";

struct CSignature {
  /// The letters of each operand, and then those of the result.
  llvm::SmallVector<llvm::StringRef> tensors;
  /// The loops of the op that each letter stands for.
  std::map<char, llvm::SmallVector<unsigned, 2>> loops;
  /// From the loops to each operand, also if the op is elementwise.
  llvm::SmallVector<mlir::AffineMap> maps;

  llvm::SmallVector<unsigned> loopsOf(llvm::StringRef letters) const;

  /// Nothing if the types, the maps or the axes of `op` do not fit it.
  static std::optional<CSignature> of(NamedOp op);
};

} // namespace upraise::up

#endif // UPRAISE_DIALECT_DETAIL_CSIGNATURE_H
