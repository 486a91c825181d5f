// The one place where the shipped raising rules are compiled, which is slow.

#include "RaiseRules.h"
#include "Expand.h"
#include "upraise/Match/Patterns.h"
#include "upraise/Transforms/Passes.h"

#include "RaiseRules.h.inc"

using namespace mlir;
using namespace upraise;

RuleSet<> upraise::shippedRules() { return RuleSet<>::of<RaiseRules>(); }

void upraise::addShippedDialects(DialectRegistry &registry) {
  RaiseRules::getDependentDialects(registry);
}

void upraise::populateRaisePatterns(RewritePatternSet &patterns,
                                    Fidelity fidelity) {
  RuleFilter filter{fidelity};
  filter.canLower = canExpand;
  populatePatterns<RaiseRules>(patterns, filter);
}
