// All that a rule file needs: the language, and the arith, math and up ops.

#ifndef UPRAISE_RULES_TD
#define UPRAISE_RULES_TD

include "mlir/Dialect/Arith/IR/ArithOps.td"
include "mlir/Dialect/Math/IR/MathOps.td"
include "upraise/Dialect/UpOps.td"
include "upraise/Language.td"

#endif // UPRAISE_RULES_TD
