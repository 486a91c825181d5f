// All that the output of `upraise-tblgen -gen-rewriters` needs, apart from the
// ops that its patterns name. A file that compiles with mlir-tblgen's output
// has that already.

#ifndef UPRAISE_MATCH_DRR_H
#define UPRAISE_MATCH_DRR_H

#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/Support/Debug.h"

#endif // UPRAISE_MATCH_DRR_H
