// First, chains of elementwise ops become one, so that no tensor between them is stored.

include "fuse/Groups.td"

foreach kind = ["move", "map"] in
  def MoveInto_ # kind : CopyMoveInto<kind>;

// Where two sums meet, one of them is stored. It takes in what narrows it first, so a chain ends there for now.
defvar Once = (readsEachElementOnce $consumer, $producer);
def MapInto_map : Absorb<"map", "map", "map", Once, [(not (narrowsAnAnchor $producer))]>;
def MapInto_move : Absorb<"map", "move", "map", Once, [StoresNoWider]>;
