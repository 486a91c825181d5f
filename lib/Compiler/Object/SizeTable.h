// The numbers that depend on a call. Before a run, the runtime puts the inputs'
// sizes into a table, and a function of the library works out the rest.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_SIZETABLE_H
#define UPRAISE_LIB_COMPILER_OBJECT_SIZETABLE_H

#include "IR/Cpu.h"
#include "Runtime/Manifest.h"

#include "llvm/IR/Module.h"

#include <map>

namespace upraise::compiler {

class SizeTable {
public:
  /// The table starts with `symbols`.
  explicit SizeTable(const Symbols &symbols);

  /// Gives `size` an entry, unless it has one or is a natural number.
  runtime::Size place(const Poly &size);
  TensorType describe(TensorAttr tensor);
  int64_t length() const { return int64_t(positions.size()); }

  /// Adds a runtime::SizesFunction that checks the signs of `doubtful`.
  void addFunction(llvm::Module &module, llvm::ArrayRef<Poly> doubtful) const;

private:
  const Symbols &symbols;
  std::map<Poly, int64_t> positions;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_SIZETABLE_H
