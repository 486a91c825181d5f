// Generated rules as patterns for MLIR's own drivers.

#ifndef UPRAISE_MATCH_PATTERNS_H
#define UPRAISE_MATCH_PATTERNS_H

#include "upraise/Match/RuleSet.h"

#include "mlir/Transforms/DialectConversion.h"

namespace upraise {
namespace detail {

/// What each pattern of a rule set is made from.
template <typename View>
struct PatternSource {
  RuleSet<View> set;
  llvm::ArrayRef<const char *> roots;
  const RuleFilter &filter;
  mlir::PatternBenefit benefit;
};

template <typename Rewrite, typename View>
void addPatterns(const PatternSource<View> &source,
                 mlir::RewritePatternSet &patterns);

template <typename Rewrite>
void addConversionPatterns(const PatternSource<SsaView> &source,
                           const mlir::TypeConverter &converter,
                           mlir::RewritePatternSet &patterns);

} // namespace detail

/// Adds `Rules` to `patterns`, for the greedy, the walk or a conversion driver.
/// In a conversion, they match values, and do not look into other linalg ops.
template <typename Rules, typename View = ElementView>
void populatePatterns(mlir::RewritePatternSet &patterns,
                      const RuleFilter &filter = {},
                      mlir::PatternBenefit benefit = 1) {
  detail::addPatterns<detail::RewriteFor<Rules, View>, View>(
      {RuleSet<View>::template of<Rules>(), Rules::rootOps, filter, benefit},
      patterns);
  if constexpr (detail::hasDrr<Rules>)
    Rules::populateDrr(patterns);
}

/// Adds `Rules` for a dialect conversion. They match the original ops, and
/// their results are built from converted values, with converted types.
template <typename Rules>
void populateConversionPatterns(const mlir::TypeConverter &converter,
                                mlir::RewritePatternSet &patterns,
                                const RuleFilter &filter = {},
                                mlir::PatternBenefit benefit = 1) {
  detail::addConversionPatterns<detail::RewriteFor<Rules, SsaView>>(
      {RuleSet<SsaView>::of<Rules>(), Rules::rootOps, filter, benefit},
      converter, patterns);
  if constexpr (detail::hasDrr<Rules>)
    Rules::populateDrr(patterns);
}

} // namespace upraise

#ifdef UPRAISE_INCLUDES_CORE
#include "upraise/Match/detail/define/Patterns.h"
#endif
#ifdef UPRAISE_INCLUDES_LINALG
#include "upraise/Match/detail/define/BodyPattern.h"
#endif

#endif // UPRAISE_MATCH_PATTERNS_H
