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

// A matmul computes a number for each row just before it reads that row, as the scale that quantizes it.
// What is staged anyway needs no pass of its own, so this comes last.
foreach head = ["map", "loops"] in
  let priority = -1 in
  def "RowsBefore_" # head : Absorb<head, "contraction", "contraction", (isReadByRowsOf $producer, $consumer)>;
