// Workarounds for faults of MLIR. Each has a file that says what the fault is,
// and a test of the same name in test/Upstream that fails once it is mended.

#ifndef UPRAISE_LIB_UPSTREAM_MLIR_H
#define UPRAISE_LIB_UPSTREAM_MLIR_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/Pass.h"

namespace mlir {
class FrozenRewritePatternSet;
} // namespace mlir

namespace upraise::upstream {

// Folding and canonicalization.

/// Moves negative amounts into a slice. Fails if they cannot go there.
mlir::LogicalResult cropBeforePadding(mlir::RewriterBase &rewriter,
                                      mlir::tensor::PadOp pad);
/// Turns arith ops on tensors of a dynamic size into generics.
mlir::LogicalResult giveDynamicOpsLoops(mlir::Operation *scope);
/// Each changes a set that has linalg's canonicalizations, or fails with an
/// error at `loc`.
mlir::LogicalResult keepPartialCopies(mlir::RewritePatternSet &patterns,
                                      mlir::Location loc);
mlir::LogicalResult keepCastingCopies(mlir::RewritePatternSet &patterns,
                                      mlir::Location loc);

// Bufferization.

void generalizeMap(mlir::RewriterBase &rewriter, mlir::linalg::MapOp map);
void keepUnwrittenElements(mlir::linalg::LinalgOp op);
void copyWrittenYields(mlir::LoopLikeOpInterface loop);
/// Replaces `op` if it has several dynamic sizes.
void computeStrides(mlir::memref::ExpandShapeOp op);

// Arithmetic.

std::optional<mlir::TypedAttr> neutralElementOf(mlir::Operation *combiner);
/// Rewrites truncations that name a rounding mode with those to the nearest.
void expandRoundingModes(mlir::Operation *scope);
/// Call it before `op` becomes a polynomial.
void keepSignOfZero(mlir::math::ErfOp op);
/// Whether MLIR's polynomial for `op` will not do.
bool polynomialFlushesSubnormals(mlir::Operation *op);
/// Whether MLIR's conversion of `op` to LLVM will not do.
bool losesDigitsNearZero(mlir::Operation *op);

// TOSA.

/// For IR that was parsed without verification: hides the input's size from
/// transposed convolutions with a dynamic kernel, and then verifies.
mlir::LogicalResult mendAndVerify(mlir::Operation *scope);
std::unique_ptr<mlir::Pass> createMendAndVerifyPass();
/// A partial conversion, in which the ops that are wanted are illegal.
mlir::LogicalResult
convertWithoutFolding(mlir::Operation *scope,
                      llvm::function_ref<bool(mlir::Operation *)> isWanted,
                      const mlir::FrozenRewritePatternSet &patterns);
/// Mends what `convertExtrema` makes of maxima and minima, and of nothing else.
mlir::LogicalResult
startFromInfinities(mlir::Operation *scope,
                    llvm::function_ref<mlir::LogicalResult()> convertExtrema);

/// Hooks of patterns/lower/Tosa.td. Each replaces the op at the builder's
/// insertion point.
mlir::Value buildResize(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);
mlir::Value buildPoolIgnoringNan(mlir::OpBuilder &builder, mlir::Location loc,
                                 mlir::ValueRange,
                                 llvm::ArrayRef<mlir::Attribute>);
mlir::Value buildSaturatingNegate(mlir::OpBuilder &builder, mlir::Location loc,
                                  mlir::ValueRange operands,
                                  llvm::ArrayRef<mlir::Attribute>);
/// The first element that equals the maximum, or else the first.
mlir::Value buildArgMaxIgnoringNan(mlir::OpBuilder &builder, mlir::Location loc,
                                   mlir::ValueRange,
                                   llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::upstream

#endif // UPRAISE_LIB_UPSTREAM_MLIR_H
