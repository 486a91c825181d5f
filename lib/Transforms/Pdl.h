#ifndef UPRAISE_LIB_TRANSFORMS_PDL_H
#define UPRAISE_LIB_TRANSFORMS_PDL_H

#include "mlir/IR/PatternMatch.h"

namespace upraise {

/// Adds the patterns of a .pdll file, or of a .mlir file in the PDL dialect.
mlir::LogicalResult loadPdl(llvm::StringRef path,
                            llvm::ArrayRef<std::string> includeDirs,
                            mlir::RewritePatternSet &patterns);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_PDL_H
