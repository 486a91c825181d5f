// First, chains of elementwise ops become one, so that no tensor between them is stored.

include "fuse/Groups.td"

foreach kind = [moveKind, mapKind] in
  def MoveInto_ # kind.name : CopyMoveInto<kind>;

// Where two sums meet, one of them is stored. It takes in what narrows it first, so a chain ends there for now.
defvar Once = (readsEachElementOnce $consumer, $producer);
def MapInto_map : Absorb<mapKind, mapKind, mapKind, Once, [(not (narrowsAnAnchor $producer))]>;
def MapInto_move : Absorb<mapKind, moveKind, mapKind, Once, [StoresNoWider]>;
