// The passes that run the shipped rules.

#ifndef UPRAISE_TRANSFORMS_PASSES_H
#define UPRAISE_TRANSFORMS_PASSES_H

#include "upraise/Match/Match.h"

#include "mlir/Pass/Pass.h"

#include <map>
#include <string>

namespace upraise {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "upraise/Transforms/Passes.h.inc"

/// How often each rule has fired, by its name.
using RuleCounts = std::map<std::string, unsigned>;

/// What --up-raise does. Adds to `counts`, if given.
mlir::LogicalResult raise(mlir::Operation *scope, Fidelity fidelity,
                          RuleCounts *counts = nullptr);

/// What --up-expand does.
mlir::LogicalResult expand(mlir::Operation *scope);

} // namespace upraise

#endif // UPRAISE_TRANSFORMS_PASSES_H
