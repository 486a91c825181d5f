// How the DRR patterns of a rule file take their turn in our driver. Only the
// code for such a file includes this.

#ifndef UPRAISE_MATCH_DETAIL_DRRTURN_H
#define UPRAISE_MATCH_DETAIL_DRRTURN_H

#include "upraise/Match/Drr.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace upraise::detail {

/// Like our driver, it folds nothing.
inline mlir::LogicalResult runDrr(void (*populate)(mlir::RewritePatternSet &),
                                  mlir::Operation *scope, bool &changed) {
  mlir::RewritePatternSet patterns(scope->getContext());
  populate(patterns);
  mlir::GreedyRewriteConfig config;
  config.enableFolding(false)
      .enableConstantCSE(false)
      .setRegionSimplificationLevel(mlir::GreedySimplifyRegionLevel::Disabled)
      .setMaxNumRewrites(1 << 18);
  return mlir::applyPatternsGreedily(scope, std::move(patterns), config,
                                     &changed);
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DRRTURN_H
