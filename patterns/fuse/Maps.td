// First, chains of elementwise ops become one, so that no tensor between them is stored.

include "fuse/Groups.td"

foreach kind = ["move", "map"] in {
  def MoveInto_ # kind : CopyMoveInto<kind>;
  def MapInto_ # kind : Absorb<"map", kind, "map">;
}
