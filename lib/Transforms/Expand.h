// What raising has to know of the rules that undo it.

#ifndef UPRAISE_LIB_TRANSFORMS_EXPAND_H
#define UPRAISE_LIB_TRANSFORMS_EXPAND_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Operation.h"

namespace upraise {

void addExpansionDialects(mlir::DialectRegistry &registry);

/// False for a named op that --up-expand would fail on. It tries that on a
/// copy.
bool canExpand(mlir::Operation *op);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_EXPAND_H
