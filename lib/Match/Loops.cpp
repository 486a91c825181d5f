// The drivers that may build linalg ops, compiled once.

#include "upraise/Match/detail/define/BodyPattern.h"
#include "upraise/Match/detail/define/Driver.h"
#include "upraise/Match/detail/define/LoopDriver.h"

using namespace mlir;

namespace upraise::detail {

template LogicalResult apply<LoopRewrite>(ArrayRef<RuleSet<SsaView>>,
                                          Operation *, const DriverOptions &);
template LogicalResult apply<LoopRewrite>(ArrayRef<RuleSet<ElementView>>,
                                          Operation *, const DriverOptions &);
template void addPatterns<LoopRewrite>(const PatternSource<SsaView> &,
                                       RewritePatternSet &);
template void addPatterns<LoopRewrite>(const PatternSource<ElementView> &,
                                       RewritePatternSet &);
template void addConversionPatterns<LoopRewrite>(const PatternSource<SsaView> &,
                                                 const TypeConverter &,
                                                 RewritePatternSet &);

} // namespace upraise::detail
