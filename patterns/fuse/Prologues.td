// Third, a group takes in what is left before it, and computes that as it reads.

include "fuse/Groups.td"

foreach kind = [moveKind, mapKind, spliceKind, loopsKind, scatterKind] # Anchored in
  def MoveBefore_ # kind.name : CopyMoveInto<kind>;

foreach head = [mapKind, spliceKind] in {
  foreach kind = [moveKind, mapKind, spliceKind] in
    def "Before_" # kind.name # "_" # head.name : Absorb<head, kind, mapKind>;
  def "Before_loops_" # head.name : Absorb<head, loopsKind, loopsKind>;
  foreach kind = Anchored # [scatterKind] in
    def "Before_" # kind.name # "_" # head.name : Absorb<head, kind, kind, (isStagedBy $producer, $consumer)>;
}

// A matmul computes a number for each row just before it reads that row, as the scale that quantizes it.
// What is staged anyway needs no pass of its own, so this comes last.
foreach head = [mapKind, loopsKind] in
  let priority = -1 in
  def "RowsBefore_" # head.name : Absorb<head, contractionKind, contractionKind, (isReadByRowsOf $producer, $consumer)>;

// A matmul of a few rows takes its own copy of the norm before it. Threads then need not wait for one of them.
def NormBefore : Rule<
  (where (GroupOf<contractionKind>:$consumer (Group<rowsKind>:$norm)), (hasRowsAtMost 2, $consumer),
         (runEquallyOften $norm, $consumer), (fitTogether $norm, $consumer), (isSmallNormFor $norm, $consumer)),
  (group contractionKind, $norm, $consumer)>;
