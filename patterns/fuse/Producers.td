// A group absorbs a producer, so that the tensor between them is never stored.

include "fuse/Groups.td"

// A move costs nothing to repeat, so each consumer takes its own copy.
foreach kind = ["move", "map", "loops"] in
  def MoveInto_ # kind : Rule<
    (where (GroupOf<kind>:$consumer (Group<"move">:$move)), (fitTogether $move, $consumer)),
    (group kind, $move, $consumer)>;

def MapIntoMove : Absorb<"map", "move", "map">;
def MapIntoMap : Absorb<"map", "map", "map">;
def MapIntoLoops : Absorb<"map", "loops", "loops">;
def LoopsIntoMove : Absorb<"loops", "move", "loops">;
def LoopsIntoMap : Absorb<"loops", "map", "loops">;
