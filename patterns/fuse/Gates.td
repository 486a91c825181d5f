// Finds the generics in which data says which iterations count, so that kernels visit only those.
// lib/Compiler/IR/Gate.h has examples.

include "fuse/Groups.td"
include "mlir/Dialect/Linalg/IR/LinalgOps.td"
include "upraise/Algebra.td"

def isOutputElement : GateGuard<[aValue]>;
def canBeKey : GateGuard<[aValue, aValue]>;
def canBeRange : GateGuard<[aValue, aValue, aValue]>;
def Gated : Hook<"::upraise::compiler::buildGated", "Graph/Gates.h">;

def Counter : Private<(ins $loop), (Arith_IndexCastOp (Linalg_IndexOp:$loop etc))>;
def ChangesOnlyIf : Private<(ins $test),
  (where (GenericOp:$op $_, $_, $_, $_, (yields (select $test, $_, $out))), (not (hasGate $op)), (isOutputElement $out))>;

// out = key == i ? anything : out
def GateByKey : Rule<(where (ChangesOnlyIf (eq $key, (Counter $i))), (canBeKey $key, $i)), (Gated)>;

// out = begin <= i < end ? anything : out
def GateByRange : Rule<
  (where (ChangesOnlyIf (andi (sle $begin, (Counter $i)), (slt (Counter $i), $end))), (canBeRange $begin, $end, $i)),
  (Gated)>;

// x[m] table[key[m]] = the sum over e of (key[m] == e ? x[m] table[e] : nothing). Then no matrix is copied, and the
// table is a factor like any other.
def isLookedUpFor : Guard<"::upraise::compiler::isLookedUpFor", [aValue, aValue], "Graph/Routing.h">;
def Routed : Hook<"::upraise::compiler::buildRouted", "Graph/Routing.h">;
def Multiplying : Private<(ins $x),
  (oneOf (GenericOp (variadic $x, $_), $_, $_, $_), (GenericOp (variadic $_, $x), $_, $_, $_))>;
def RouteRows : Rule<
  (where (Multiplying:$sum $factor), (hasRoles $sum), (not (isWindow $sum)), (isLookedUpFor $factor, $sum)),
  (Routed $factor)>;
