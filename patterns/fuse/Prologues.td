// Third, a group takes in what is left before it, and computes that as it reads.

include "fuse/Groups.td"

foreach kind = ["move", "map", "splice", "loops"] # Anchored in
  def MoveBefore_ # kind : CopyMoveInto<kind>;

foreach head = ["map", "splice"] in {
  foreach kind = ["move", "map", "splice"] in
    def "Before_" # kind # "_" # head : Absorb<head, kind, "map">;
  def "Before_loops_" # head : Absorb<head, "loops", "loops">;
  foreach kind = Anchored in
    def "Before_" # kind # "_" # head : Absorb<head, kind, kind, (isStagedBy $producer, $consumer)>;
}
