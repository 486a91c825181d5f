#include "Upstream/Support/Patterns.h"

using namespace mlir;
using namespace upraise;

LogicalResult upstream::removePatterns(RewritePatternSet &patterns,
                                       StringRef name, Location loc) {
  auto &all = patterns.getNativePatterns();
  size_t before = all.size();
  llvm::erase_if(all, [&](const std::unique_ptr<RewritePattern> &pattern) {
    StringRef qualified = pattern->getDebugName().split('<').first;
    return qualified.consume_back(name) &&
           (qualified.empty() || qualified.ends_with("::"));
  });
  if (all.size() == before)
    return emitError(loc, "this MLIR has no pattern called '")
           << name << "', which Upraise has to switch off";
  return success();
}
