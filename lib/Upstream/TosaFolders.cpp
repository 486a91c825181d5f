// TOSA's folders, which a conversion runs, change the values of x + 0, x * 0,
// -(-x) and a clamp to the infinities.
//
// Needed with MLIR 22.1.

#include "Upstream/Mlir.h"

#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace upraise;

LogicalResult
upstream::convertWithoutFolding(Operation *scope,
                                const ConversionTarget &target,
                                const FrozenRewritePatternSet &patterns) {
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(scope, target, patterns, config);
}
