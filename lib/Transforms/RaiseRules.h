// The rules of patterns/raise, compiled.

#ifndef UPRAISE_LIB_TRANSFORMS_RAISERULES_H
#define UPRAISE_LIB_TRANSFORMS_RAISERULES_H

#include "upraise/Match/RuleSet.h"

namespace upraise {

RuleSet<> shippedRules();
void addShippedDialects(mlir::DialectRegistry &registry);

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_RAISERULES_H
