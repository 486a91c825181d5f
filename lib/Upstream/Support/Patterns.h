// Takes faulty patterns out of a set that upstream has filled.

#ifndef UPRAISE_LIB_UPSTREAM_SUPPORT_PATTERNS_H
#define UPRAISE_LIB_UPSTREAM_SUPPORT_PATTERNS_H

#include "mlir/IR/PatternMatch.h"

namespace upraise::upstream {

/// Removes the patterns of the class or the template `name`. It is an error if
/// there is none, since the fault may only have been renamed.
mlir::LogicalResult removePatterns(mlir::RewritePatternSet &patterns,
                                   llvm::StringRef name, mlir::Location loc);

} // namespace upraise::upstream

#endif // UPRAISE_LIB_UPSTREAM_SUPPORT_PATTERNS_H
