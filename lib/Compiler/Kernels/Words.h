// Puts narrow numbers together into the words of 32 bits that a dot step takes.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_WORDS_H
#define UPRAISE_LIB_COMPILER_KERNELS_WORDS_H

#include "Kernels/Kernel.h"

namespace upraise::compiler {

/// The same bits as i32: a scalar, or a vector if they fill several.
mlir::Value asWords(mlir::ImplicitLocOpBuilder &builder, mlir::Value vector);

/// What to fill `to.words()` with, so that `to` holds `elements` for some
/// indices, which start at a word. If `to` has no words, that is just those.
class WordSource {
public:
  WordSource(Emitter &emit, const StoredTensor &to, Sizes from, Sizes howMany,
             Kernel::Elements elements);

  /// In words.
  Sizes first, counts;
  mlir::Value operator()(Evaluator &evaluator, const Indices &at,
                         int64_t lanes) const;

private:
  mlir::Value fromParts(Evaluator &evaluator, const Indices &at,
                        int64_t lanes) const;

  Emitter &emit;
  const StoredTensor &to;
  Kernel::Elements elements;
  /// Along the words, the index from which on they hold zeros, if they do.
  std::optional<Poly> end;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_WORDS_H
