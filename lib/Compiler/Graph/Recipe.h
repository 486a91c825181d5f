// Names a tensor that depends on weights alone, so that programs can share it.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_RECIPE_H
#define UPRAISE_LIB_COMPILER_GRAPH_RECIPE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace upraise::compiler {

struct Recipe {
  /// It does not depend on the numbers of the weights.
  std::string name;
  llvm::SmallVector<int64_t> weights;

  /// For what `code` computes from `operands`.
  static Recipe of(const llvm::Twine &code, llvm::ArrayRef<Recipe> operands);
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_RECIPE_H
