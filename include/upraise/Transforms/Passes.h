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

namespace detail {
/// On a cf.assert that the expected and the actual size are equal: the compiler
/// adds both to its message.
constexpr llvm::StringLiteral showsOperandsAttrName = "up.shows_operands";

/// Raises only the generics that reduce, as to linalg.matmul.
mlir::LogicalResult nameReductions(mlir::Operation *scope);
/// Expands the named ops for which `filter` is true, and leaves groups alone.
mlir::LogicalResult expandOnly(mlir::Operation *scope,
                               std::function<bool(mlir::Operation *)> filter);
void inlineGroups(mlir::Operation *scope);
/// `raise`, with the rules of `files` before the shipped ones.
mlir::LogicalResult raiseWith(llvm::ArrayRef<std::string> files,
                              mlir::Operation *scope, Fidelity fidelity,
                              RuleCounts *counts);
} // namespace detail

} // namespace upraise

#endif // UPRAISE_TRANSFORMS_PASSES_H
