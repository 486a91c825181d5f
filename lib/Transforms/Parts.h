// The parts of the passes that the model compiler runs on their own.

#ifndef UPRAISE_LIB_TRANSFORMS_PARTS_H
#define UPRAISE_LIB_TRANSFORMS_PARTS_H

#include "upraise/Transforms/Passes.h"

namespace upraise {

class GivenRules;

/// On a cf.assert that the expected and the actual size are equal: the compiler
/// adds both to its message.
constexpr llvm::StringLiteral showsOperandsAttrName = "up.shows_operands";

/// Raises only the generics that reduce, as to linalg.matmul.
mlir::LogicalResult nameReductions(mlir::Operation *scope);

/// Expands the named ops for which `filter` is true, and leaves groups alone.
mlir::LogicalResult expandOnly(mlir::Operation *scope,
                               std::function<bool(mlir::Operation *)> filter);

void inlineGroups(mlir::Operation *scope);

/// `raise`, with the `given` rules before the shipped ones. The ops that they
/// define are counted in `defined`, and then expanded, but for the C functions
/// directly in `scope`.
mlir::LogicalResult raiseWith(const GivenRules &given, mlir::Operation *scope,
                              Fidelity fidelity, RuleCounts &fired,
                              RuleCounts &defined);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_PARTS_H
