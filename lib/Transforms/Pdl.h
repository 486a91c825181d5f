// Patterns in PDLL, or in the PDL dialect.

#ifndef UPRAISE_LIB_TRANSFORMS_PDL_H
#define UPRAISE_LIB_TRANSFORMS_PDL_H

#include "mlir/IR/PatternMatch.h"

namespace upraise {

class PdlFile {
public:
  /// Needs no context. `load` reports what goes wrong.
  PdlFile(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs);

  void getDependentDialects(mlir::DialectRegistry &registry) const;
  mlir::LogicalResult load(mlir::RewritePatternSet &patterns) const;

private:
  void read(llvm::StringRef source);
  void compilePdll(llvm::ArrayRef<std::string> includeDirs);
  bool isPdll() const;

  std::string path;
  /// In the PDL dialect.
  std::string text;
  std::string error;
};

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_PDL_H
