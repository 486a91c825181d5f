// The kinds of group that the back end makes, and its guards.

#ifndef UPRAISE_PATTERNS_FUSE_GROUPS_TD
#define UPRAISE_PATTERNS_FUSE_GROUPS_TD

include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"
include "mlir/Dialect/Tensor/IR/TensorOps.td"
include "upraise/Forms.td"

// move:        copies, broadcasts, transposes, slices, reshapes and widenings; it is cheaper to repeat than to store.
// map:         computes each element of its result on its own.
// splice:      a pad, a concatenation or an insertion.
// loops:       a reduction, with moves and maps around it.
// The others have an anchor, one op with a kernel of its own, and moves and maps around that:
// contraction: a matmul or convolution.
// window:      a depthwise convolution or a pool.
// rows:        a softmax or a norm.
// attention
// lines:       a scan, a sort, a selection or a Fourier transform.
foreach kind = ["move", "map", "splice", "loops", "contraction", "window", "rows", "attention", "lines"] in
  def kind # "Kind" : GroupKind<kind>;
// Complex numbers as pairs, or the reverse. No kernel takes complex numbers, so it joins no other group.
def reinterpretKind : GroupKind<"reinterpret">;
defvar Anchored = [contractionKind, windowKind, rowsKind, attentionKind, linesKind];

// A scatter is an anchor too. No element is ready before its last term, so nothing follows it in its group.
def scatterKind : GroupKind<"scatter">;

class Group<GroupKind kind> : Fragment<(ins), (Up_GroupOp kind, etc)>;
class GroupOf<GroupKind kind> : Fragment<(ins $input), (Up_GroupOp kind, (anyOperand $input))>;

// lib/Compiler/Graph/Guards.h says what each of these means.
class GraphGuard<list<GuardArgument> takes>
    : Guard<"::upraise::compiler::" # NAME, takes, "Graph/Guards.h">;
foreach name = ["isEvaluable", "isMove", "hasReduction", "hasRoles", "isWindow", "hasEncoding", "isFixed",
                "hasContiguousRows", "hasPlainHeads", "onlyReshapes", "hasDotStep", "slidesByOne",
                "widensForOthers", "narrowsAnAnchor", "hasGroupedLevels"] in
  def name : GraphGuard<[aValue]>;
foreach name = ["fitTogether", "runEquallyOften", "readsEachElementOnce", "followsElementwise", "splitsVectorsOf",
                "isStagedBy", "isPackedFor", "isDecodedBy", "isReadByRowsOf", "isSmallNormFor", "hasSizesOf"] in
  def name : GraphGuard<[aValue, aValue]>;
foreach name = ["hasRowsAtMost", "usuallyHasRowsAtMost"] in
  def name : GraphGuard<[anInteger, aValue]>;
foreach name = ["runsAtLeast", "runsAtMost", "usuallyRunsAtLeast"] in
  def name : GraphGuard<[aString, anInteger, aValue]>;

// lib/Compiler/Graph/Gates.h says what each of these means.
class GateGuard<list<GuardArgument> takes> : Guard<"::upraise::compiler::" # NAME, takes, "Graph/Gates.h">;
foreach name = ["hasGate", "isScatter"] in
  def name : GateGuard<[aValue]>;

// The indexings of contractions and windows. narrow/Roles.td finds them, and explains the letters.
defvar Contracting = "{BMKk(H+R)},{BNnKkR}->{BMNnHJ}";
defvar Depthwise = "{MCc(H+R)(h+r)},{CcNRr}->{MCcNHh}";
defvar Pooling = "{Mc(H+R)(h+r)},{Rr}->{McHh}";
def WithRoles : Fragment<(ins), (where (GenericOp:$op etc), (hasRoles $op))>;

// What a max pool starts from.
def Lowest : Fragment<(ins), (oneOf Real<"-inf">, (GenericOp $_, $_, $_, $_, (yields Real<"-inf">)))>;

// Whether $sum is a 3x3 convolution with enough channels and pixels to pay for Winograd's transforms.
defvar SuitsWinograd = [(slidesByOne $sum), (runsAtLeast "R", 3, $sum), (runsAtMost "R", 3, $sum),
                        (runsAtLeast "kn", 16, $sum), (usuallyRunsAtLeast "H", 4, $sum)];

// Merges a producer into its only consumer, if its work then still runs once.
class Absorb<GroupKind producer, GroupKind consumer, GroupKind merged,
             dag once = (readsEachElementOnce $consumer, $producer), list<dag> guards = []>
    : Rule<(where (GroupOf<consumer>:$consumer (Group<producer>:$producer)),
                  (isOnlyUsedBy $producer, $consumer), (runEquallyOften $producer, $consumer),
                  (fitTogether $producer, $consumer), once, guards),
           (group merged, $producer, $consumer)>;

// A narrow tensor is cheaper to store than what is widened from it.
defvar StoresNoWider = (not (widensForOthers $consumer));

// A move costs nothing to repeat, so each consumer takes its own copy.
class CopyMoveInto<GroupKind kind>
    : Rule<(where (GroupOf<kind>:$consumer (Group<moveKind>:$move)),
                  (not (isPackedFor $move, $consumer)), (fitTogether $move, $consumer)),
           (group kind, $move, $consumer)>;

class OneOfThese<list<Op> ops> : Fragment<(ins), (oneOf !foreach(op, ops, (op etc)))>;

#endif // UPRAISE_PATTERNS_FUSE_GROUPS_TD
