// The matcher on plain values, compiled once. It needs nothing of Linalg.

#include "upraise/Match/detail/define/Constant.h"
#include "upraise/Match/detail/define/Driver.h"
#include "upraise/Match/detail/define/Patterns.h"
#include "upraise/Match/detail/define/SsaView.h"

using namespace mlir;

namespace upraise::detail {

template LogicalResult apply<ValueRewrite>(ArrayRef<RuleSet<SsaView>>,
                                           Operation *, const DriverOptions &);
template void addPatterns<ValueRewrite>(const PatternSource<SsaView> &,
                                        RewritePatternSet &);
template void
addConversionPatterns<ValueRewrite>(const PatternSource<SsaView> &,
                                    const TypeConverter &, RewritePatternSet &);

} // namespace upraise::detail
