// The canonicalizer takes a generic that copies a row, or the diagonal, for a
// copy of all.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"
#include "Upstream/Support/Patterns.h"

using namespace mlir;
using namespace upraise;

static LogicalResult eraseWholeCopy(linalg::GenericOp op,
                                    PatternRewriter &rewriter) {
  if (op.getNumResults() != 1 || op.getNumDpsInputs() != 1 ||
      op.getInputs()[0].getType() != op.getType(0) ||
      !llvm::hasSingleElement(*op.getBody()) ||
      op.getBody()->back().getOperand(0) != op.getBody()->getArgument(0) ||
      !llvm::all_of(op.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isIdentity(); }))
    return failure();
  rewriter.replaceOp(op, op.getInputs());
  return success();
}

LogicalResult upstream::keepPartialCopies(RewritePatternSet &patterns,
                                          Location loc) {
  patterns.add(eraseWholeCopy);
  return removePatterns(patterns, "EraseIdentityLinalgOp", loc);
}
