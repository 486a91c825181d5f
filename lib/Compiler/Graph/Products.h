// The guards and hooks of patterns/narrow/Roles.td and Products.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_PRODUCTS_H
#define UPRAISE_LIB_COMPILER_GRAPH_PRODUCTS_H

#include "Graph/Guards.h"

namespace upraise::compiler {

/// Whether `maps` are those of `op`, so that a rule has its operands in order.
bool keepsItsMaps(SsaView &, const Term &op, mlir::Attribute maps);
/// Whether all operands are tensors that a kernel can hold in vectors.
bool fitsRegisters(SsaView &, const Term &op);
/// Whether it has more than one place for the window of `op`, given as an
/// indexing. One as large as the image is a plain reduction.
bool hasRoomToSlide(SsaView &, const char *indexing, const Term &op);
/// Whether the zero point and the scale of both factors, which are cpu.widen,
/// are the same for all terms of a sum.
bool sumsAtOneScale(SsaView &, const Term &anchor);
/// Whether a sum has a static number of terms, and no more than `terms`.
bool sumsAtMost(SsaView &, int64_t terms, const Term &anchor);
/// Whether the target has a dot step for bytes, where `op` is.
bool hasByteStep(SsaView &, const Term &op);

/// The root as a generic, with the letters of the given indexing as its roles.
mlir::Value buildWithRoles(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                           llvm::ArrayRef<mlir::Attribute>);
/// For a root that sums products of bytes, less any given zero points: a sum of
/// products of two cpu.widen.
mlir::Value buildOnWidenings(mlir::OpBuilder &, mlir::Location,
                             mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

// The others are for a root with roles, whose factors are both cpu.widen.

/// With their inputs as factors, which its body extends.
mlir::Value buildOnNarrowFloats(mlir::OpBuilder &, mlir::Location,
                                mlir::ValueRange,
                                llvm::ArrayRef<mlir::Attribute>);
/// With a sum of integers, to which it then applies the scales.
mlir::Value buildOnLevels(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                          llvm::ArrayRef<mlir::Attribute>);
/// With the bytes that the target's step takes, and then corrected for the
/// zero points.
mlir::Value buildOnBytes(mlir::OpBuilder &, mlir::Location, mlir::ValueRange,
                         llvm::ArrayRef<mlir::Attribute>);
/// With factors that are widened to 16 bits only.
mlir::Value buildOnHalfWords(mlir::OpBuilder &, mlir::Location,
                             mlir::ValueRange, llvm::ArrayRef<mlir::Attribute>);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_PRODUCTS_H
