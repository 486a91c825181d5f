// The kinds of group that the back end makes, and its guards.

#ifndef UPRAISE_PATTERNS_FUSE_GROUPS_TD
#define UPRAISE_PATTERNS_FUSE_GROUPS_TD

include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
include "mlir/Dialect/Tensor/IR/TensorOps.td"
include "upraise/Rules.td"

// move:        copies, broadcasts, transposes and reshapes; it computes nothing.
// map:         computes each element of its result on its own.
// loops:       a reduction or a pad, with moves and maps around it.
// contraction: a matmul or convolution, with the maps that follow it.
class Group<string kind> : Fragment<(ins), (Up_GroupOp kind, (attr "kernel", absent), etc)>;
class GroupOf<string kind> : Fragment<(ins $input), (Up_GroupOp kind, (attr "kernel", absent), (anyOperand $input))>;

// lib/Compiler/Graph/Guards.h says what each of these means.
class GraphGuard<list<GuardArgument> takes>
    : Guard<"::upraise::compiler::" # NAME, takes, "Graph/Guards.h">;
def isEvaluable : GraphGuard<[aValue]>;
def onlyMoves : GraphGuard<[aValue]>;
def hasReduction : GraphGuard<[aValue]>;
def fitsRegisterTile : GraphGuard<[aValue]>;
def fitTogether : GraphGuard<[aValue, aValue]>;
def readsEachElementOnce : GraphGuard<[aValue, aValue]>;
def isFactorOf : GraphGuard<[aValue, aValue]>;
def onlyReshapes : GraphGuard<[aValue]>;
def hasRowsAtMost : GraphGuard<[anInteger, aValue]>;

// Merges a producer into its consumer, if its work then still runs once.
class Absorb<string producer, string consumer, string merged>
    : Rule<(where (GroupOf<consumer>:$consumer (Group<producer>:$producer)),
                  (isOnlyUsedBy $producer, $consumer), (fitTogether $producer, $consumer),
                  (readsEachElementOnce $consumer, $producer)),
           (group merged, $producer, $consumer)>;

#endif // UPRAISE_PATTERNS_FUSE_GROUPS_TD
