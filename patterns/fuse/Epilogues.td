// A contraction takes in what can be applied to its sums in their registers.

include "fuse/Groups.td"

// Bias, batch norm, a residual add, an activation, a split into heads.
def MapAfterContraction : Absorb<"contraction", "map", "contraction">;
def MoveAfterContraction : Absorb<"contraction", "move", "contraction">;

// The initial value: a fill or a broadcast bias. The factors stay in memory.
def MoveIntoContraction : Rule<
  (where (GroupOf<"contraction">:$consumer (Group<"move">:$move)),
         (not (isFactorOf $move, $consumer)), (fitTogether $move, $consumer)),
  (group "contraction", $move, $consumer)>;
