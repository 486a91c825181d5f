// Index arithmetic that is idle once the sizes are known.

include "mlir/Dialect/Linalg/IR/LinalgOps.td"
include "upraise/Algebra.td"

def runsUpTo : Guard<"::upraise::compiler::runsUpTo", [aValue, aValue], "Graph/Resolve.h">;

// (n == 1 ? 0 : i) = i for 0 <= i < n: how front ends broadcast a dynamic size.
def IdleBroadcast : Rule<
  (where (select (eq $n, 1), 0, (Linalg_IndexOp:$i etc)), (runsUpTo $i, $n)),
  (same $i)>;
