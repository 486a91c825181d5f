// What raising has to know of the rules that undo it.

#ifndef UPRAISE_LIB_TRANSFORMS_EXPAND_H
#define UPRAISE_LIB_TRANSFORMS_EXPAND_H

#include "upraise/Match/RuleSet.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Operation.h"

namespace upraise {

void addExpansionDialects(mlir::DialectRegistry &registry);

/// False for a named op that --up-expand would fail on. It tries that on a
/// copy. An op that a rule file defines is taken on trust.
bool canExpand(mlir::Operation *op);

/// Leaves `op` with maps that compute nothing. False if it has only such maps.
bool unshareOperands(mlir::Operation *op);

/// Expands the ops for which `filter` is true, by `definitions` or by the
/// shipped ones. It is an error if a named op among them is left.
mlir::LogicalResult expandWith(llvm::ArrayRef<RuleSet<>> definitions,
                               mlir::Operation *scope,
                               std::function<bool(mlir::Operation *)> filter);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_EXPAND_H
