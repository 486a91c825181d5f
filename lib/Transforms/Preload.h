// A pass has to name its dialects before it runs, and a rule file that is read
// at run time knows them only by their names.

#ifndef UPRAISE_LIB_TRANSFORMS_PRELOAD_H
#define UPRAISE_LIB_TRANSFORMS_PRELOAD_H

#include "mlir/IR/DialectRegistry.h"

namespace upraise {

/// A context that gets `registry` then loads the dialect `name`, if it has one.
void preloadDialect(mlir::DialectRegistry &registry, llvm::StringRef name);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_PRELOAD_H
