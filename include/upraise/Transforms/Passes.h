// The passes that run the shipped rules.

#ifndef UPRAISE_TRANSFORMS_PASSES_H
#define UPRAISE_TRANSFORMS_PASSES_H

#include "upraise/Match/Fidelity.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

#include <map>
#include <string>

namespace upraise {

enum class TransposeConvLowering { Direct, Decompose, Fastest };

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

/// The same rules, for MLIR's greedy driver.
void populateRaisePatterns(mlir::RewritePatternSet &patterns,
                           Fidelity fidelity = Fidelity::Rounding);
void populateExpandPatterns(mlir::RewritePatternSet &patterns);

/// Adds the `up` dialect, and the ops transform.apply_patterns.up.*.
void registerDialectAndExtensions(mlir::DialectRegistry &registry);

} // namespace upraise

#endif // UPRAISE_TRANSFORMS_PASSES_H
